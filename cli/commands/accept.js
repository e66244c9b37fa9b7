'use strict';
const { acceptItem } = require('../../index');
const { printable } = require('../terminal');

/** @type {import('../main').Command} */
module.exports = {
  usage: 'accept <path>',
  summary: 'Record HEAD as the baseline of an item or plan',
  operands: [1, 1],
  flags: {},
  examples: ['accept docs/requirements/REQ-7', 'accept plan.md'],

  run(call) {
    const result = acceptItem(call.operands[0], { cwd: call.cwd });
    call.print(result, () => `Recorded ${result.commit.slice(0, 7)} as the baseline in ${printable(result.file)}.`);
    return 0;
  },
};
