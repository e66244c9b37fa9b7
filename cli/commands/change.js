'use strict';
const { codedError } = require('../../js/errors');

async function standardInput() {
  if (process.stdin.isTTY) throw codedError('USAGE', 'No request was given.', 'Name a JSON file, or pipe one in.');
  return { bytes: (await require('node:stream/consumers').buffer(process.stdin)).toString('latin1') };
}

/** @type {import('../main').Command} */
module.exports = {
  usage: 'change [request.json]',
  summary: 'Preview or apply the search-and-replace edits of a JSON request',
  operands: [0, 1],
  flags: {
    apply: { help: 'Write the files. Without it nothing is written, whatever the request says' },
    impact: { help: 'Also show what imports the edited files' },
  },
  examples: [
    'change request.json --apply',
    `change --json <<< '{"targetPath": "a.js", "edits": [{"targetString": "old", "replacementString": "new"}]}'`,
  ],
  exits: '0 if every edit matched, 1 if not, 2 for a malformed request',

  async run(call) {
    const [file = '-'] = call.operands;
    const input = file === '-' ? await standardInput() : { file };
    const options = { cwd: call.cwd, apply: call.has('apply'), impact: call.has('impact') };
    return call.show('changeFromInput', [input, options], { writes: options.apply });
  },
};
