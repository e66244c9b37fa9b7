'use strict';
const native = require('../../js/native');
const { FLAGS, checkOptions, failingSeverities } = require('../staleness-flags');
const { progress, warn } = require('../terminal');

/** @type {import('../main').Command} */
module.exports = {
  usage: 'scan [folder]',
  summary: 'Check every item beneath a folder, worst first',
  operands: [0, 1],
  flags: {
    glob: { value: 'glob', multiple: true, help: 'Check the plans that match, instead of item folders' },
    ...FLAGS,
  },
  examples: ['scan docs/requirements', 'scan --glob "docs/plans/*.md" --fail-on info'],
  exits: '0 for none and info, 1 for any warning or fallback, 2 for a broken item, no item at all, or an error',

  run(call) {
    const [folder = '.'] = call.operands;
    const failing = failingSeverities(call);
    const result = native.scanItems(folder, {
      ...checkOptions(call),
      glob: call.list('glob'),
      onProgress: progress('Checking'),
    });
    const isEmpty = result.items.length === 0;
    call.print(result, () => (isEmpty ? '' : native.formatScan(result.items, call.style)));
    if (isEmpty) {
      warn(
        `No items in ${folder}, so nothing was checked. An item has a meta.json or an impact-analysis.md; for other plans, pass a --glob that matches them.`,
      );
    }
    if (isEmpty || result.summary.errors > 0) return 2;
    return Number(result.items.some((item) => 'severity' in item && failing.includes(item.severity)));
  },
};
