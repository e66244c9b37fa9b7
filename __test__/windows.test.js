'use strict';
// What Windows does differently. A test that means something on any system runs on all.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { VERSION, analyzeImpact, change, checkBlastRadiusStaleness, checkItem, planStatus, vendor } = require('..');
const { binaryNames, currentPlatform } = require('../js/platforms');
const { Folder, Repo, analysis, windowsTest } = require('./support');

/** A repository whose plan lists the path that `spell` gives, and in which src/a.js has changed since. */
function planned(spell) {
  const repo = Repo.create();
  const base = repo.commit({ 'src/a.js': 'a(1);\n', 'plans/plan.md': analysis(spell(repo.root)) });
  repo.commit({ 'src/a.js': 'a(2);\n' });
  return { repo, base };
}

const SPELLINGS = [
  ['backslashes', (root) => `${root}\\src\\a.js`],
  ['slashes', (root) => `${root.replaceAll('\\', '/')}/src/a.js`],
  ['lower case', (root) => `${root.toLowerCase()}\\src\\a.js`],
  ['the verbatim prefix', (root) => `\\\\?\\${root}\\src\\a.js`],
  ["Git Bash's drive", (root) => `/${root[0].toLowerCase()}${root.slice(2).replaceAll('\\', '/')}/src/a.js`],
];

describe('a path with a drive', () => {
  windowsTest.each(SPELLINGS)('means its file, written with %s', (_, spell) => {
    const { repo, base } = planned(spell);
    const cwd = repo.root;
    expect(checkItem('plans/plan.md', { cwd })).toMatchObject({ overlappingFiles: ['src/a.js'], notes: [] });
    expect(
      checkBlastRadiusStaleness({ codebase_hash: base }, 'now', repo.read('plans/plan.md'), null, { cwd }),
    ).toMatchObject({
      overlappingFiles: ['src/a.js'],
    });
  });

  test('means its file in a clone elsewhere whose folder has the same name', () => {
    const { repo } = planned((root) => `Q:\\work\\${path.basename(root)}\\src\\a.js`);
    expect(checkItem('plans/plan.md', { cwd: repo.root }).overlappingFiles).toEqual(['src/a.js']);
  });

  test.each([
    ['is not there', () => 'Q:\\other\\y.js'],
    ['is there', () => new Folder().write({ 'y.js': '' }).path('y.js')],
  ])('outside the repository gets a note and no error, when the file %s', async (_, spell) => {
    const { repo } = planned(spell);
    const [plan] = (await planStatus({ cwd: repo.root })).plans;
    for (const { notes } of [plan, checkItem('plans/plan.md', { cwd: repo.root })]) {
      expect(notes.map(({ code }) => code)).toEqual(['outside-repository']);
    }
  });

  windowsTest.each([
    ['in lower case', (root) => root.toLowerCase()],
    ['with the verbatim prefix', (root) => `\\\\?\\${root}`],
  ])('as cwd, %s, gives paths with slashes', async (_, spell) => {
    const repo = Repo.create();
    repo.commit({ 'src/a.js': '', 'src/deep/b.js': "require('../a');\n" });
    const { dependents } = await analyzeImpact(['src\\a.js'], { cwd: spell(repo.root) });
    expect(dependents).toMatchObject([{ path: 'src/deep/b.js', via: 'src/a.js' }]);
  });
});

describe('an edit', () => {
  const create = (targetPath) => ({ action: 'create', targetPath, content: 'new\n' });
  const apply = (folder, request) => change({ cwd: folder.root, dryRun: false, ...request });

  test.each(['rules.json.', 'rules.json ', 'rules.json::$DATA', 'hooks. /run.js'])(
    'cannot reach a protected name as %j',
    async (name) => {
      const folder = new Folder();
      const request = { edits: [create(name)], protect: ['rules.json', 'hooks'] };
      await expect(apply(folder, request)).rejects.toMatchObject({ code: 'PROTECTED_FILE' });
      expect(fs.readdirSync(folder.root)).toEqual([]);
    },
  );

  test('cannot reach .git with a final dot', async () => {
    const { edits } = await apply(new Folder(), { edits: [create('.git./config')] });
    expect(edits[0].code).toBe('INSIDE_GIT');
  });

  windowsTest.each(['a.js.', 'nul', 'aux.js', 'a.js:stream'])('does not create %j', async (name) => {
    const folder = new Folder();
    const { edits } = await apply(folder, { edits: [create(name)] });
    expect([edits[0].code, fs.readdirSync(folder.root)]).toEqual(['INVALID_ARGUMENT', []]);
  });

  const move = { action: 'move', targetPath: 'Case.js', to: 'case.js' };
  const reword = (targetPath) => ({ targetPath, targetString: 'old', replacementString: 'new' });
  test.each([
    ['a move', [move], 'old\n'],
    ['a move, then an edit', [move, reword('case.js')], 'new\n'],
    ['an edit, then a move', [reword('Case.js'), move], 'new\n'],
    ['a deletion and a new file', [{ action: 'delete', targetPath: 'Case.js' }, create('case.js')], 'new\n'],
  ])('changes the letter case of a name by %s', async (_, edits, content) => {
    const folder = new Folder().write({ 'Case.js': 'old\n' });
    const { applied, diff } = await apply(folder, { edits });
    expect([applied, fs.readdirSync(folder.root), folder.read('case.js')]).toEqual([true, ['case.js'], content]);
    expect(diff).toContain('case.js');
  });

  windowsTest('that changes only the letter case of a folder is refused', async () => {
    const folder = new Folder().write({ 'Src/a.js': '' });
    const { applied, edits } = await apply(folder, {
      edits: [{ action: 'move', targetPath: 'Src/a.js', to: 'src/a.js' }],
    });
    expect([applied, edits[0].remedy]).toEqual([false, expect.stringContaining('git mv')]);
  });

  test('works on a path of more than 260 characters', async () => {
    const name = `${'a-long-folder-name/'.repeat(16)}a.js`;
    const folder = new Folder().write({ [name]: 'old\n' });
    const { applied, edits } = await apply(folder, { edits: [reword(name)] });
    expect([applied, edits[0].path, folder.read(name)]).toEqual([true, name, 'new\n']);
  });

  windowsTest('waits for a program that holds the file open', async () => {
    const folder = new Folder().write({ 'a.js': 'old\n' });
    const handle = fs.openSync(folder.path('a.js'), 'r');
    setTimeout(() => fs.closeSync(handle), 300);
    expect([(await apply(folder, { edits: [reword('a.js')] })).applied, folder.read('a.js')]).toEqual([true, 'new\n']);
  });
});

test('vendor replaces a binary that a running process has loaded', async () => {
  const folder = new Folder();
  const options = { cwd: folder.root, dropInOnly: true };
  vendor('lib', options);
  const binary = folder.path(`lib/${VERSION}/${binaryNames(currentPlatform())[1]}`);
  const { size } = fs.statSync(binary);
  fs.appendFileSync(binary, 'another build');
  const script = "require('./lib'); console.log('loaded'); process.stdin.resume()";
  const user = spawn(process.execPath, ['--eval', script], { cwd: folder.root });
  try {
    await once(user.stdout, 'data');
    expect([vendor('lib', options).changed, fs.statSync(binary).size]).toEqual([true, size]);
  } finally {
    user.stdin.end();
    await once(user, 'close');
  }
  vendor('lib', options);
  expect(fs.readdirSync(path.dirname(binary)).filter((name) => name.endsWith('.node'))).toEqual([
    path.basename(binary),
  ]);
});
