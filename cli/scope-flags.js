'use strict';
// What `changed` and `run` share.

/** @type {Record<string, import('./main').Flag>} */
const FLAGS = {
  glob: { value: 'glob', multiple: true, help: 'Only files that match; repeat for more, and start with ! to exclude' },
  base: { value: 'branch', help: "Compare with this branch (default: the remote's HEAD, then main or master)" },
  staged: { help: 'Only staged files' },
  dependents: { help: 'Also the files that import a changed one; exits 2 if they cannot be known in time' },
  'max-impact-time': { value: 'ms', help: 'How long their import graph may take (default 30000)' },
  include: { value: 'sources', help: 'Any of unstaged, staged, untracked and branch, separated by commas' },
};

/**
 * @param {import('./call').Call} call
 * @returns {import('../index').ChangedOptions}
 */
function changedOptions(call) {
  const sources = [...(call.has('staged') ? ['staged'] : []), ...(call.text('include')?.split(',') ?? [])];
  const include = /** @type {import('../index').ChangedOptions['include']} */ (
    sources.map((source) => source.trim().toLowerCase())
  );
  return {
    cwd: call.cwd,
    base: call.text('base'),
    globs: call.list('glob'),
    dependents: call.has('dependents'),
    maxImpactTimeMs: call.wholeNumber('max-impact-time'),
    include: sources.length > 0 ? include : undefined,
  };
}

module.exports = { FLAGS, changedOptions };
