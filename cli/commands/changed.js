'use strict';
const { changedFiles } = require('../../index');
const { FLAGS, changedOptions } = require('../scope-flags');
const { printable, warnOfNotes } = require('../terminal');

/** @type {import('../main').Command} */
module.exports = {
  usage: 'changed',
  summary: "List the changed files, relative to the repository's root",
  operands: [0, 0],
  flags: {
    ...FLAGS,
    deleted: { help: 'Also list deleted files' },
    null: { short: 'z', help: 'End each name with NUL, and escape nothing' },
  },
  examples: ['changed --glob "*.md"', 'changed --base origin/develop --json', 'changed --staged -z'],

  run(call) {
    const result = changedFiles({ ...changedOptions(call), includeDeleted: call.has('deleted') });
    if (!call.json) warnOfNotes(result.notes);
    if (call.has('null') && !call.json) process.stdout.write(result.files.map(({ path }) => `${path}\0`).join(''));
    else call.print(result, () => result.files.map(({ path }) => printable(path)).join('\n'));
    return 0;
  },
};
