'use strict';
const { FLAGS, changedOptions } = require('../scope-flags');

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

  run: (call) => call.show('changedFiles', [{ ...changedOptions(call), includeDeleted: call.has('deleted') }]),
};
