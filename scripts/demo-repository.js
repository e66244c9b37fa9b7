'use strict';
// A small real repository, with an item for each severity.
const fs = require('node:fs');
const path = require('node:path');
const { capture, isolatedGitEnvironment, scratchFolder } = require('./shell');

/** The files that each item lists, in the order none, info, warning, fallback. */
const ITEMS = {
  'docs/REQ-1-logging': ['src/log.js'],
  'docs/REQ-2-search': ['src/search.js', 'src/cart.js'],
  'docs/REQ-3-checkout': ['src/cart.js', 'src/prices.js', 'src/tax.js', 'src/receipt.js'],
  'docs/REQ-4-theme': [],
};

/** @param {string[]} files */
function analysis(files) {
  if (files.length === 0) return '# Impact Analysis\n\nTo be written.\n';
  const rows = files.map((file) => `| \`${file}\` | Modify |\n`);
  return `# Impact Analysis\n\n## Tier 1: Direct Changes\n\n| File | Change |\n|---|---|\n${rows.join('')}`;
}

/** @param {string} root An empty folder. */
function startRepository(root) {
  /** @param {string[]} args */
  const git = (...args) => capture('git', args, { cwd: root, env: isolatedGitEnvironment() });
  /** @type {(file: string, text: string) => void} */
  const append = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.appendFileSync(path.join(root, file), text);
  };
  /** @param {string} message */
  const commit = (message) => git('add', '--all') + git('commit', '--message', message);

  git('init', '--initial-branch=main');
  return { git, append, commit };
}

/** @param {string} [root] An empty folder. */
function createDemoRepository(root = scratchFolder('demo')) {
  const { git, append, commit } = startRepository(root);
  for (const file of new Set(Object.values(ITEMS).flat())) append(file, `exports.name = '${file}';\n`);
  commit('Start the shop');
  const meta = `{ "codebase_hash": "${git('rev-parse', '--short', 'HEAD')}" }\n`;
  for (const [item, files] of Object.entries(ITEMS)) {
    append(`${item}/meta.json`, meta);
    append(`${item}/impact-analysis.md`, analysis(files));
  }
  commit('Analyze four items');
  for (const file of ['src/cart.js', 'src/prices.js', 'src/tax.js']) append(file, 'exports.discount = 0.1;\n');
  git('mv', 'src/receipt.js', 'src/invoice.js');
  commit('Add discounts and invoices');
  return { root, items: Object.keys(ITEMS) };
}

module.exports = { createDemoRepository };
