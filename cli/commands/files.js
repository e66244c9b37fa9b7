'use strict';

/** @type {import('../main').Command} */
module.exports = {
  usage: 'files <document>',
  summary: 'Show the paths that a plan lists or refers to, and those skipped',
  operands: [1, 1],
  flags: { format: { value: 'text|markdown', help: 'How to write the result' } },
  examples: ['files docs/requirements/REQ-7/impact-analysis.md'],

  run: (call) => call.show('readPlan', [call.operands[0], { cwd: call.cwd }]),
};
