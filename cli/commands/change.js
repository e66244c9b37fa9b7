'use strict';
const { codedError, messageOf } = require('../../js/errors');
const native = require('../../js/native');

/**
 * @param {import('../call').Call} call
 * @returns {Promise<import('../../index').ChangeRequest>}
 */
async function readRequest(call) {
  const [file = '-'] = call.operands;
  if (file === '-' && process.stdin.isTTY)
    throw codedError('USAGE', 'No request was given.', 'Name a JSON file, or pipe one in.');
  const text =
    file === '-'
      ? native.decodeText(await require('node:stream/consumers').buffer(process.stdin))
      : native.readTextFile(call.path(file));
  try {
    return Object(JSON.parse(text));
  } catch (error) {
    throw codedError(
      'INVALID_JSON',
      `The request is not valid JSON: ${messageOf(error)}.`,
      'See "blast-radius change --help".',
    );
  }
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
    const request = await readRequest(call);
    const cwd = typeof request.cwd === 'string' ? call.path(request.cwd) : (request.cwd ?? call.cwd);
    const response = await native.change({
      ...request,
      cwd,
      dryRun: !call.has('apply'),
      includeImpact: call.has('impact') || request.includeImpact,
    });
    // Piped without colour, the diff stays exact for `git apply`.
    const isForReading = process.stdout.isTTY || call.style.color;
    call.print(response, () =>
      isForReading ? native.formatDiff(response.diff, call.style) : response.diff.slice(0, -1),
    );
    const style = { color: call.colorFor(process.stderr) };
    const impact = response.impact
      ? `${native.formatImpact({ ...response.impact, guidance: [] }, false, style)}\n`
      : '';
    if (!call.json) process.stderr.write(`${impact}${native.formatChange(response, style)}\n`);
    return Number(response.edits.some((edit) => edit.outcome !== 'matched'));
  },
};
