'use strict';

/** @type {import('../main').Command} */
module.exports = {
  usage: 'vendor <folder>',
  summary: 'Write or upgrade a copy of this package that loads with no node_modules',
  operands: [1, 1],
  flags: { 'drop-in-only': { help: 'Only the two drop-in functions, which are a fraction of the size' } },
  examples: ['vendor .claude/hooks/lib/blast-radius --drop-in-only'],

  run(call) {
    const options = { cwd: call.cwd, dropInOnly: call.has('drop-in-only') };
    const host = require('../../js/binding').INSTALLATION_HOST;
    return call.show('vendor', [call.operands[0], options], { host, writes: true });
  },
};
