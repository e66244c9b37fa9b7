'use strict';
// Starts the commands that the Rust core planned. Node does this, so that the tools share the
// caller's event loop, environment and output.
const { spawn } = require('node:child_process');
const path = require('node:path');
const { codedError } = require('./errors');
const native = require('./native');

/**
 * @typedef {object} ProcessOptions
 * @property {'inherit' | 'stderr' | 'ignore'} [output] Where the tool's output goes. Default: `inherit`.
 * @property {Record<string, string | undefined>} [env] Default: `process.env`.
 * @property {AbortSignal} [signal] Stops the run. A reason such as `'SIGINT'` is sent to the tool; by default, `SIGTERM`.
 */

/**
 * @typedef {object} ToolResult
 * @property {string} name
 * @property {'passed' | 'failed' | 'skipped' | 'planned' | 'interrupted'} outcome Strays make it `failed`.
 * @property {string} cwd
 * @property {string[]} files Relative to the repository's root.
 * @property {string[][]} commands One for each batch.
 * @property {number[]} exitCodes One for each batch that ran.
 * @property {import('./binding').Stray[]} strays
 */

/**
 * @typedef {object} RunResult
 * @property {number} exitCode 0; 1 if a batch failed or a tool strayed; 128 plus the signal's number if interrupted.
 * @property {string[]} files Of all the tools.
 * @property {import('./binding').Stray[]} strays Of all the tools.
 * @property {ToolResult[]} tools
 * @property {string | null} base
 * @property {import('./binding').Note[]} notes
 */

/** @type {Record<string, import('node:child_process').StdioOptions>} */
const STDIO = { inherit: 'inherit', stderr: ['inherit', 2, 2], ignore: 'ignore' };

/**
 * Runs a tool on the changed files, which are appended to `argv` or put at `{files}`. With an empty
 * `argv`, runs `options.tools` or the tools in `blast-radius.config.json`.
 *
 * ```ts
 * const { exitCode } = await runScoped(['eslint', '--fix'], { globs: ['*.js'] });
 * ```
 * @param {readonly string[]} [argv]
 * @param {(import('./binding').ChangedOptions & import('./binding').ToolOptions & ProcessOptions) | null} [options]
 * @returns {Promise<RunResult>}
 */
async function runScoped(argv = [], options) {
  const { output = 'inherit', env = process.env, signal, dryRun, revertStrays } = options ?? {};
  if (!Object.hasOwn(STDIO, output))
    throw codedError('INVALID_ARGUMENT', `options.output is "${output}".`, 'Pass inherit, stderr or ignore.');
  const pathKey = Object.keys(env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  const script = path.join(__dirname, 'psscriptanalyzer.ps1');
  const plan = native.planRun(argv, options, [env[pathKey] ?? '', process.execPath, script]);

  /** @type {ToolResult[]} */
  const tools = [];
  for (const [index, step] of plan.steps.entries()) {
    /** @type {ToolResult} */
    const tool = { ...step, outcome: step.files.length > 0 ? 'planned' : 'skipped', exitCodes: [], strays: [] };
    tools.push(tool);
    if (dryRun || tool.outcome === 'skipped') continue;
    native.watchStep(plan.handle, index);
    const settings = { cwd: step.cwd, stdio: STDIO[output], env: { ...env, [pathKey]: plan.pathVariable } };
    for (const command of step.commands) {
      if (!signal?.aborted) tool.exitCodes.push(await start(command, settings, signal));
    }
    tool.strays = native.findStrays(plan.handle, index, Boolean(revertStrays));
    const hasFailed = tool.strays.length > 0 || tool.exitCodes.some((code) => code !== 0);
    tool.outcome = signal?.aborted ? 'interrupted' : hasFailed ? 'failed' : 'passed';
  }
  return {
    exitCode: signal?.aborted
      ? signalExitCode(signalOf(signal))
      : Number(tools.some((tool) => tool.outcome === 'failed')),
    files: tools.length === 1 ? tools[0].files : [...new Set(tools.flatMap((tool) => tool.files))].sort(),
    strays: tools.flatMap((tool) => tool.strays),
    tools,
    base: plan.base,
    notes: plan.notes,
  };
}

/**
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} settings
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<number>} The exit code.
 */
function start([program, ...args], settings, signal) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, settings);
    const forward = () => signal && child.kill(signalOf(signal));
    signal?.addEventListener('abort', forward);
    child.once('error', (error) => {
      reject(
        codedError(
          'TOOL_NOT_STARTED',
          `Cannot start ${program}: ${error.message}.`,
          'Check that it and its interpreter are installed.',
        ),
      );
    });
    child.once('close', (code, killedBy) => {
      signal?.removeEventListener('abort', forward);
      resolve(code ?? signalExitCode(killedBy ?? 'SIGTERM'));
    });
  });
}

/**
 * @param {AbortSignal} signal
 * @returns {NodeJS.Signals}
 */
const signalOf = ({ reason }) => (Object.hasOwn(require('node:os').constants.signals, reason) ? reason : 'SIGTERM');

/** @param {NodeJS.Signals} name */
const signalExitCode = (name) => 128 + require('node:os').constants.signals[name];

module.exports = { runScoped };
