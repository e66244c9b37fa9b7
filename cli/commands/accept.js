'use strict';

/** @type {import('../main').Command} */
module.exports = {
  usage: 'accept <path>',
  summary: 'Record HEAD as the baseline of an item or plan',
  operands: [1, 1],
  flags: { short: { help: 'Record the hash as git rev-parse --short HEAD prints it, which iSDLC needs' } },
  examples: ['accept docs/requirements/REQ-7', 'accept plan.md'],

  run: (call) =>
    call.show('acceptItem', [call.operands[0], { cwd: call.cwd, short: call.has('short') }], { writes: true }),
};
