'use strict';
// Whole processes with a tool that does nothing, beside lint-staged, lefthook and jest-changed-files.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, capture, isolatedGitEnvironment } = require('../scripts/shell');
const { inTurn, reportRatio } = require('./measure');
const { ownHome } = require('./peers');
const { generateRepository, git } = require('./repositories');

const COMMAND = path.join(ROOT, 'cli/main.js');
const LINT_STAGED = path.join(__dirname, 'node_modules/lint-staged/bin/lint-staged.js');
const LEFTHOOK = path.join(__dirname, 'node_modules/lefthook/bin/index.js');
const LEFTHOOK_CONFIG = { 'pre-commit': { commands: { nothing: { glob: '*.js', run: 'true {staged_files}' } } } };
const JEST_CHANGED_FILES = `require(${JSON.stringify(path.join(__dirname, 'node_modules/jest-changed-files'))})
  .getChangedFilesForRoots(['.'], { changedSince: 'main' })
  .then(({ changedFiles }) => console.log([...changedFiles].join('\\n')))`;

/**
 * @param {number} staged
 * @param {number} rounds
 * @param {import('./measure').Marks} marks Against lint-staged.
 */
async function compare(staged, rounds, marks) {
  const { root, paths } = generateRepository({ files: Math.max(4000, staged), commits: 10, lines: 2, checkout: true });
  fs.writeFileSync(path.join(root, '.git/lint-staged.json'), '{ "*.js": "true" }');
  const lefthookConfig = path.join(root, '.git/lefthook.json');
  fs.writeFileSync(lefthookConfig, JSON.stringify(LEFTHOOK_CONFIG));
  for (const file of paths.slice(0, staged)) fs.appendFileSync(path.join(root, file), '// edited\n');
  // Git rereads every file that is as new as the index, which would slow both sides alike.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  git(root, ['add', '--all']);
  const env = { ...isolatedGitEnvironment(), ...ownHome(), LEFTHOOK: '1', LEFTHOOK_CONFIG: lefthookConfig };
  /** @param {string[]} args */
  const node =
    (...args) =>
    () =>
      capture(process.execPath, args, { cwd: root, env });
  const ours = node(COMMAND, 'run', '--staged', '--glob', '*.js', '--', 'true');
  const peer = node(LINT_STAGED, '--quiet', '--config', '.git/lint-staged.json', '--cwd', '.');
  reportRatio(`run, ${staged} staged (lint-staged)`, await inTurn(rounds, ours, peer), marks);
  const lefthook = node(LEFTHOOK, 'run', 'pre-commit', '--no-auto-install', '--colors', 'off');
  // It also succeeds when it skips the command.
  assert.match(lefthook(), /1 passed/);
  reportRatio(`run, ${staged} staged (lefthook)`, await inTurn(21, ours, lefthook), { floor: 0.75, goal: 1 });
  reportRatio(
    `changed, ${staged} staged (jest-changed-files)`,
    await inTurn(9, node(COMMAND, 'changed'), node('-e', JEST_CHANGED_FILES)),
    { floor: 1, goal: 1 },
  );
}

module.exports = async () => {
  await compare(10, 41, { floor: 2.5, goal: 3 });
  await compare(20_000, 3, { floor: 8, goal: 8 });
};
