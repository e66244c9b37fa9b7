'use strict';
const native = require('../../js/native');
const { FLAGS, checkOptions, failingSeverities } = require('../staleness-flags');
const { ask } = require('../terminal');

/** @type {Record<string, number>} */
const MENU_EXITS = { p: 0, q: 3, a: 4 };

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

  async run(call) {
    const [path] = call.operands;
    const failing = failingSeverities(call);
    const result = native.checkItem(path, checkOptions(call));
    call.print(result, () => native.formatCheck(result, { ...call.style, name: path }));
    const hasMenu = result.severity === 'warning' || result.severity === 'fallback';
    const answer = hasMenu && call.has('prompt') ? await ask('Choose [P/Q/A]: ', Object.keys(MENU_EXITS)) : undefined;
    return answer ? MENU_EXITS[answer] : Number(failing.includes(result.severity));
  },
};
