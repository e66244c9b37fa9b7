'use strict';
// Starts one command, and on a signal ends it with all that it started.
const { spawn, spawnSync } = require('node:child_process');
const { codedError } = require('./errors');

const IS_WINDOWS = process.platform === 'win32';
/** How long a tool may take to obey a signal. */
const GRACE_MS = 5000;
/** How long what it started may outlive it after a signal, or keep its output open. */
const LINGER_MS = 300;

/**
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} settings
 * @param {object} control
 * @param {import('./tool-output').ToolOutput} control.output
 * @param {AbortSignal | undefined} control.signal
 * @param {Set<() => void>} control.killers While the tool runs, it holds a function that kills it at once.
 * @returns {Promise<number>} The exit code.
 */
async function startTool([program, ...args], settings, { output, signal, killers }) {
  let stop = () => {};
  let kill = () => {};
  /** @type {NodeJS.Timeout[]} */
  const timers = [];
  try {
    // A group of its own lets a signal reach its children. Without a signal it stays in the terminal's.
    const child = spawn(program, args, { ...settings, detached: Boolean(signal) && !IS_WINDOWS });
    child.stdout?.on('data', (chunk) => output.add('stdout', chunk));
    child.stderr?.on('data', (chunk) => output.add('stderr', chunk));
    stop = () => {
      if (signal) signalAll(child.pid, signalOf(signal));
      timers.push(setTimeout(signalAll, GRACE_MS, child.pid, 'SIGKILL'));
    };
    signal?.addEventListener('abort', stop);
    kill = () => void (signalAll(child.pid, 'SIGKILL') || child.kill('SIGKILL'));
    killers.add(kill);
    // A daemon that the tool leaves behind would keep the pipes open for ever.
    const closePipes = () => setImmediate(() => [child.stdout, child.stderr].forEach((pipe) => pipe?.destroy()));
    child.once('exit', () => timers.push(setTimeout(closePipes, LINGER_MS)));
    /** @type {number} */
    const exitCode = await new Promise((resolve, reject) => {
      child.once('error', reject);
      child.once('close', (code, killedBy) => resolve(code ?? signalExitCode(killedBy ?? 'SIGTERM')));
    });
    if (signal?.aborted && !IS_WINDOWS && signalAll(child.pid, 0)) {
      await new Promise((resolve) => setTimeout(resolve, LINGER_MS));
      signalAll(child.pid, 'SIGKILL');
    }
    return exitCode;
  } catch (error) {
    const cause = `Cannot start ${program}: ${/** @type {Error} */ (error).message}.`;
    throw codedError('TOOL_NOT_STARTED', cause, 'Check that it and its interpreter are installed.');
  } finally {
    signal?.removeEventListener('abort', stop);
    killers.delete(kill);
    timers.forEach(clearTimeout);
  }
}

/**
 * @param {number | undefined} leader
 * @param {NodeJS.Signals | 0} name
 * @returns {boolean} Whether any process was there.
 */
function signalAll(leader, name) {
  if (leader === undefined) return false;
  try {
    if (!IS_WINDOWS) return process.kill(-leader, name);
    // By its name alone, Windows would look in the project's folder first.
    const taskkill = `${process.env.SystemRoot ?? 'C:\\Windows'}\\System32\\taskkill.exe`;
    const { status } = spawnSync(taskkill, ['/pid', String(leader), '/t', '/f'], {
      stdio: 'ignore',
      timeout: GRACE_MS,
      windowsHide: true,
    });
    // A policy may forbid taskkill. The tool itself can still be ended.
    return status === 0 || process.kill(leader, 'SIGKILL');
  } catch {
    return false;
  }
}

/**
 * @param {AbortSignal} signal
 * @returns {NodeJS.Signals}
 */
const signalOf = ({ reason }) => (Object.hasOwn(require('node:os').constants.signals, reason) ? reason : 'SIGTERM');

/** @param {NodeJS.Signals} name */
const signalExitCode = (name) => 128 + require('node:os').constants.signals[name];

module.exports = { signalExitCode, signalOf, startTool };
