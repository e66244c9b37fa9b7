'use strict';
const { FLAGS, checkOptions } = require('../staleness-flags');

/** @type {import('../main').Command} */
module.exports = {
  usage: 'check <path>',
  summary: 'Check whether the files that an item or plan lists have changed',
  operands: [1, 1],
  flags: { ...FLAGS, prompt: { help: 'On a terminal, ask the menu and exit 0, 3 or 4 for P, Q or A' } },
  examples: [
    'check docs/requirements/REQ-7',
    'check plan.md --since main --explain',
    'check plan.md --format markdown',
  ],
  exits: '0 for none and info, 1 for warning and fallback, 2 on error',

  run: (call) => call.show('checkItem', [call.operands[0], checkOptions(call)]),
};
