'use strict';
// The peer: the staleness check in plain JavaScript on execSync, as in the design that we replace.
const { execSync } = require('node:child_process');

/** @param {string} markdown */
function listedFiles(markdown) {
  const section = markdown.split(/^#{2,3} /m).find((part) => part.startsWith('Directly Affected Files')) ?? '';
  return new Set([...section.matchAll(/^\|\s*`([^`]+)`\s*\|/gm)].map((row) => row[1]));
}

/**
 * @param {{ codebase_hash: string }} meta
 * @param {string} currentHash
 * @param {string} analysis
 * @param {null} [_changedFiles]
 * @param {{ cwd?: string }} [options]
 */
function checkBlastRadiusStaleness(meta, currentHash, analysis, _changedFiles, { cwd } = {}) {
  const listed = listedFiles(analysis);
  const output = execSync(`git diff --name-only ${meta.codebase_hash}..HEAD`, {
    cwd,
    stdio: 'pipe',
    maxBuffer: 1 << 28,
  });
  const changed = output.toString().split('\n').filter(Boolean);
  return {
    currentHash,
    changedFileCount: changed.length,
    overlappingFiles: changed.filter((path) => listed.has(path)),
  };
}

module.exports = { checkBlastRadiusStaleness };
