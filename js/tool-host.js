'use strict';
// Starts the commands of a scoped run. Node does this, so that the tools share the caller's event
// loop, environment and output.
const { codedError } = require('./errors');

/** @type {Record<string, import('node:child_process').StdioOptions>} */
const STDIO = { inherit: 'inherit', stderr: ['inherit', 2, 2], ignore: 'ignore' };

/**
 * @param {import('../index').ProcessOptions} options
 * @returns {import('./binding').Host}
 */
function toolHost({ output, env: given, signal }) {
  const env = given ?? process.env;
  const pathKey = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return {
    /** @returns {import('./protocol').Environment} */
    environment: () => ({
      pathVariable: env[pathKey] ?? '',
      node: process.execPath,
      powershellScript: require('node:path').join(__dirname, 'psscriptanalyzer.ps1'),
    }),
    start: ({ command, cwd, pathVariable }) =>
      start(command, { cwd, stdio: STDIO[output ?? 'inherit'], env: { ...env, [pathKey]: pathVariable } }, signal),
    interruption: () => (signal?.aborted ? signalExitCode(signalOf(signal)) : null),
  };
}

/**
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} settings
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<number>} The exit code.
 */
async function start([program, ...args], settings, signal) {
  if (signal?.aborted) return signalExitCode(signalOf(signal));
  let forward = () => {};
  try {
    return await new Promise((resolve, reject) => {
      const child = require('node:child_process').spawn(program, args, settings);
      forward = () => void (signal && child.kill(signalOf(signal)));
      signal?.addEventListener('abort', forward);
      child.once('error', reject);
      child.once('close', (code, killedBy) => resolve(code ?? signalExitCode(killedBy ?? 'SIGTERM')));
    });
  } catch (error) {
    const cause = `Cannot start ${program}: ${/** @type {Error} */ (error).message}.`;
    throw codedError('TOOL_NOT_STARTED', cause, 'Check that it and its interpreter are installed.');
  } finally {
    signal?.removeEventListener('abort', forward);
  }
}

/**
 * @param {AbortSignal} signal
 * @returns {NodeJS.Signals}
 */
const signalOf = ({ reason }) => (Object.hasOwn(require('node:os').constants.signals, reason) ? reason : 'SIGTERM');

/** @param {NodeJS.Signals} name */
const signalExitCode = (name) => 128 + require('node:os').constants.signals[name];

module.exports = { toolHost };
