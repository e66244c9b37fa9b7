'use strict';
const native = require('../../js/native');
const { runScoped } = require('../../js/run-scoped');
const { FLAGS, changedOptions } = require('../scope-flags');
const { warnOfNotes } = require('../terminal');

/** A signal that passes the first Ctrl-C on to the tool. A second one ends this process as usual. */
function interruption() {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => controller.abort(name));
  return controller.signal;
}

/** @type {import('../main').Command} */
module.exports = {
  usage: 'run [preset...] [-- <tool> [arguments]]',
  summary: 'Run a tool, presets or the configured tools on the changed files',
  operands: [0, Infinity],
  flags: {
    ...FLAGS,
    fix: { help: 'Let presets (markdownlint, prettier, psscriptanalyzer) repair, not only check' },
    all: { help: 'Every file in the repository, for clean-ups and CI' },
    'dry-run': { help: 'Show the commands and start none' },
    'revert-strays': { help: 'Restore clean files that the tool changed outside its list' },
  },
  examples: [
    'run markdownlint --fix',
    'run --glob "*.js" -- eslint --max-warnings 0',
    'run -- tool --input {files} --strict',
    'run',
  ],
  exits: '0 if all passed or nothing changed, 1 if a tool failed or changed other files, 2 on error',

  async run(call) {
    const split = call.operands.length - call.literalOperands;
    const [names, argv] = [call.operands.slice(0, split), call.operands.slice(split)];
    const dryRun = call.has('dry-run');
    const result = await runScoped(argv, {
      ...changedOptions(call),
      tools: names.length > 0 ? names : undefined,
      fix: call.has('fix'),
      all: call.has('all'),
      dryRun,
      revertStrays: call.has('revert-strays'),
      output: call.json ? 'stderr' : 'inherit',
      signal: interruption(),
    });
    const tools = dryRun ? result.tools : result.tools.map((tool) => ({ ...tool, commands: [] }));
    const [summary, commands] = native.formatRun(tools, { color: call.colorFor(process.stderr) });
    call.print(result, () => commands);
    warnOfNotes(result.notes);
    // Standard output belongs to the tool.
    process.stderr.write(`${summary}\n`);
    return result.exitCode;
  },
};
