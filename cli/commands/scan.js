'use strict';
const { FLAGS, checkOptions } = require('../staleness-flags');
const { progress } = require('../terminal');

/** @type {import('../main').Command} */
module.exports = {
  usage: 'scan [folder]',
  summary: 'Check every plan beneath a folder, worst first',
  operands: [0, 1],
  flags: {
    glob: { value: 'glob', multiple: true, help: 'Check the plans that match, instead of those that are found' },
    ...FLAGS,
  },
  examples: ['scan docs/requirements', 'scan --glob "docs/plans/*.md" --fail-on info'],
  exits: '0 for none and info, 1 for any warning or fallback, 2 for a broken item, no item at all, or an error',

  run(call) {
    const report = progress('Checking');
    const options = { ...checkOptions(call), glob: call.list('glob') };
    return call.show('scanItems', [call.operands[0], options], {
      host: { progress: ({ done, total }) => report(done, total) },
    });
  },
};
