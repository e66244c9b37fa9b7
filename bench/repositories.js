'use strict';
// Generates packed repositories with git fast-import, the same on every run.
const { capture, isolatedGitEnvironment, scratchFolder } = require('../scripts/shell');
const { seededRandom } = require('./measure');

/**
 * @param {string} cwd
 * @param {string[]} args
 * @param {string} [input]
 */
const git = (cwd, args, input) => capture('git', args, { cwd, input, env: isolatedGitEnvironment() });

/**
 * @typedef {object} Shape
 * @property {number} files
 * @property {number} commits
 * @property {number} lines In each file.
 * @property {boolean} [churn] Each commit also adds, deletes or renames files.
 * @property {boolean} [checkout]
 */

/** @param {Shape} shape */
function generateRepository({ files, commits, lines, churn = false, checkout = false }) {
  const root = scratchFolder('bench');
  const random = seededRandom(files + commits);
  const fanOut = Math.ceil(Math.cbrt(files / 20));
  let serial = 0;
  const newPath = () => `pkg${random(fanOut)}/mod${random(fanOut)}/part${random(fanOut)}/file${serial++}.js`;
  const line = () => `export const value${random(1e6)} = compute(${random(1e9)}, '${random(1e9).toString(36)}');\n`;
  const newText = () => Array.from({ length: lines }, line).join('');
  const tree = Array.from({ length: files }, () => ({ path: newPath(), text: newText() }));
  /** @param {{ path: string, text: string }} file */
  const write = ({ path, text }) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;
  /** @param {{ path: string, text: string }} file */
  const edit = (file) => write(Object.assign(file, { text: file.text + line() }));
  const remove = () => tree.splice(random(tree.length), 1)[0];
  /** @param {string} text */
  const add = (text) => edit(tree[tree.push({ path: newPath(), text }) - 1]);

  const stream = [];
  for (let commit = 0; commit <= commits; commit++) {
    stream.push(
      `commit refs/heads/main\ncommitter bench <bench@example.invalid> ${1.7e9 + commit} +0000\ndata 7\nChange\n`,
    );
    if (commit === 0) stream.push(tree.map(write).join(''));
    for (let file = 0; file < 5; file++) stream.push(edit(tree[random(tree.length)]));
    if (!churn) continue;
    const moved = remove();
    stream.push(`D ${moved.path}\n`, add(moved.text), `D ${remove().path}\n`, add(newText()));
  }
  git(root, ['init', '--initial-branch=main']);
  git(root, ['fast-import', '--quiet'], stream.join(''));
  git(root, ['repack', '-a', '-d', '-f', '-q']);
  git(root, ['pack-refs', '--all']);
  if (checkout) git(root, ['reset', '--hard', '--quiet']);
  return { root, paths: tree.map((file) => file.path) };
}

module.exports = { generateRepository, git };
