'use strict';
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const { checkBlastRadiusStaleness } = require('..');
const { seededRandom } = require('../bench/measure');
const { Folder, ROOT, Repo, analysis, unixTest, testUnlessWine } = require('./support');

const check = (cwd, hash, ...files) =>
  checkBlastRadiusStaleness({ codebase_hash: hash }, 'now', analysis(...files), null, { cwd });

/** A fallback has no overlap either, so it gives its reason instead. */
function overlap(...args) {
  const { fallbackReason, overlappingFiles } = check(...args);
  return fallbackReason ?? overlappingFiles;
}

/** A script that prints the overlap of `a.js` from wherever it runs. */
const script = (hash, options = {}) =>
  `const r = require(${JSON.stringify(ROOT)}).checkBlastRadiusStaleness({ codebase_hash: '${hash}' }, 'now', ${JSON.stringify(analysis('a.js'))}, null, ${JSON.stringify(options)});
   console.log(r.fallbackReason ?? r.overlappingFiles.join());`;

function twoCommits(...initFlags) {
  const repo = Repo.create(...initFlags);
  const base = repo.commit({ 'a.js': '1', 'src/b.js': '1' });
  repo.commit({ 'a.js': '2', 'src/b.js': '2' });
  return { repo, base };
}

test('a file that was renamed away overlaps under its old name, whatever the configuration', () => {
  const repo = Repo.create();
  const base = repo.commit({ 'a.js': 'text\n'.repeat(20) });
  repo.commit({ 'a.js': null, 'b.js': 'text\n'.repeat(20) });
  repo.git('config', 'diff.renames', 'copies');
  expect(check(repo.root, base.slice(0, 7), 'a.js')).toMatchObject({ overlappingFiles: ['a.js'], changedFileCount: 2 });
});

unixTest('names with accents, quotes and brackets match', () => {
  const names = ['app/[id]/page.tsx', 'docs/café.md', 'docs/it\'s "so".md'];
  const repo = Repo.create();
  const base = repo.commit();
  repo.commit(Object.fromEntries([...names, 'app/i/page.tsx'].map((name) => [name, '1'])));
  expect(overlap(repo.root, base, ...names)).toEqual(names);
});

describe.each([[[]], [['--object-format=sha256']]])('what an entry means, with git init %j', (flags) => {
  const repo = Repo.create(...flags);
  const files = [
    'package.json',
    'pkg/a/package.json',
    'pkg/a/hooks/gate.cjs',
    'pkg/b/x.js',
    'README.md',
    'pkg/b/README.md',
  ];
  const base = repo.commit(Object.fromEntries(files.map((file) => [file, '1'])));
  repo.commit(Object.fromEntries(files.slice(1).map((file) => [file, '2'])));

  test.each([
    ['', 'package.json', []],
    ['pkg/a', 'package.json', ['pkg/a/package.json']],
    ['pkg/a', 'README.md', ['README.md']],
    ['pkg/b', 'README.md', ['pkg/b/README.md']],
    ['', 'gate.cjs', ['pkg/a/hooks/gate.cjs']],
    ['', 'ate.cjs', []],
    ['', 'hooks/', ['pkg/a/hooks/gate.cjs']],
    ['', '*.md', ['README.md']],
    ['', 'hooks/*.cjs', ['pkg/a/hooks/gate.cjs']],
    ['pkg/a', '../b/x.js', ['pkg/b/x.js']],
    ['', repo.path('pkg/b/x.js'), ['pkg/b/x.js']],
  ])('from "%s", %s', (cwd, entry, expected) => {
    expect(overlap(repo.path(cwd), base, entry)).toEqual(expected);
  });
});

test('a hash that is not hexadecimal never reaches git', () => {
  const { repo } = twoCommits();
  for (const hash of [
    'abc; touch x',
    '--output=x',
    'HEAD',
    'HEAD~1',
    'main',
    'deadbeef',
    repo.git('rev-parse', 'HEAD:a.js'),
  ]) {
    expect(check(repo.root, hash, 'a.js').fallbackReason).toBe('git-diff-failed');
  }
  expect(fs.existsSync(repo.path('x'))).toBe(false);
});

test('a branch named like a hash is not that hash', () => {
  const { repo } = twoCommits();
  repo.git('branch', 'deadbeef');
  expect(check(repo.root, 'deadbeef', 'a.js').fallbackReason).toBe('git-diff-failed');
});

test('an all-digit hash stored as a number works', () => {
  const repo = Repo.create();
  repo.commit({ 'a.js': '1' });
  let base = '';
  for (let attempt = 0; !/^[1-9]\d{6}/.test(base); attempt++)
    base = repo.git('commit-tree', 'HEAD^{tree}', '-m', `${attempt}`);
  repo.commit({ 'a.js': '2' });
  expect(overlap(repo.root, Number(base.slice(0, 7)), 'a.js')).toEqual(['a.js']);
});

/** Commits a tree given as `mode id<TAB>path` lines, without a working tree. */
function commitIndex(repo, lines) {
  repo.git('read-tree', '--empty');
  execFileSync('git', ['update-index', '--index-info'], { cwd: repo.root, input: lines.join('\n') });
  const commit = repo.git('commit-tree', repo.git('write-tree'), '-m', 'Change');
  repo.git('update-ref', 'HEAD', commit);
  return commit;
}

test.each([[[]], [['--object-format=sha256']]])(
  'more than a megabyte of changed names works, with git init %j',
  (flags) => {
    const { repo, base } = twoCommits(...flags);
    const blob = repo.git('rev-parse', 'HEAD:a.js');
    commitIndex(
      repo,
      Array.from({ length: 12_000 }, (_, index) => `100644 ${blob}\tgenerated/${'n'.repeat(90)}${index}.js`),
    );
    expect(check(repo.root, base, 'a.js')).toMatchObject({ overlappingFiles: ['a.js'], changedFileCount: 12_002 });
  },
);

test('the changed set is that of git on random histories', () => {
  const { repo } = twoCommits();
  const random = seededRandom(11);
  const pick = (values) => values[random(values.length)];
  const blobs = ['HEAD:a.js', 'HEAD~:a.js'].map((name) => repo.git('rev-parse', name));
  const links = ['HEAD', 'HEAD~'].map((name) => `160000 ${repo.git('rev-parse', name)}`);
  // These names sort differently as files and as folders, and any of them may be either.
  const path = () =>
    `top/${Array.from({ length: 1 + random(3) }, () => pick(['a', 'a.b', 'a-b', 'a0', 'é'])).join('/')}`;
  const entry = () =>
    `${random(6) ? `${pick(['100644', '100755', '120000'])} ${pick(blobs)}` : pick(links)}\t${path()}`;
  const [history, lines] = [[], Array.from({ length: 20 }, entry)];
  repo.git('config', 'diff.ignoreSubmodules', 'all');
  for (let step = 0; step < 40; step++) {
    for (let edits = random(5); edits >= 0; edits--) lines[random(lines.length)] = entry();
    history.push(commitIndex(repo, lines));
    if (step === 20) repo.git('repack', '-a');
    const base = pick(history);
    const expected = repo
      .git('diff', '--no-renames', '--name-only', '--ignore-submodules=none', '-z', base, 'HEAD')
      .split('\0')
      .filter(Boolean);
    expect(check(repo.root, base, 'top/')).toMatchObject({
      overlappingFiles: expected,
      changedFileCount: expected.length,
      fallbackReason: null,
    });
  }
});

test('a file listed inside a submodule that moved overlaps as the submodule', () => {
  const { repo, base } = twoCommits();
  const before = commitIndex(repo, [`160000 ${base}\tvendor/lib`]);
  commitIndex(repo, [`160000 ${before}\tvendor/lib`]);
  expect(overlap(repo.root, before, 'vendor/lib/a.js')).toEqual(['vendor/lib']);
});

test('a commit or a repack between two calls is seen', () => {
  const { repo, base } = twoCommits();
  expect(overlap(repo.root, base, 'c.js')).toEqual([]);
  repo.commit({ 'c.js': '1' });
  expect(overlap(repo.root, base, 'c.js')).toEqual(['c.js']);
  repo.git('gc', '--prune=now');
  expect(overlap(repo.root, base, 'c.js')).toEqual(['c.js']);
});

describe('with no git on PATH, objects are read', () => {
  function withNamedDeltas(repo) {
    const names = Array.from({ length: 60 }, (_, number) => [`src/file-${number}.js`, '']);
    repo.commit(Object.fromEntries(names));
    for (let step = 0; step < 5; step++) repo.commit({ 'src/b.js': `${step}` });
    repo.git('-c', 'repack.useDeltaBaseOffset=false', 'repack', '-adf');
    return repo;
  }

  function sharedClone(repo) {
    repo.git('clone', '--shared', '.', 'copy');
    return new Repo(repo.path('copy'));
  }

  test.each([
    ['loose', (repo) => repo],
    ['from deltas that name their base, as a fetch leaves them', withNamedDeltas],
    ['from the repository that a clone borrows from', sharedClone],
  ])('%s', (_, prepare) => {
    const { repo, base } = twoCommits();
    const { stdout } = prepare(repo).node(['--eval', script(base.slice(0, 7))], { env: { PATH: '', Path: '' } });
    expect(stdout.trim()).toBe('a.js');
  });

  test.each([[false], [true]])('through an annotated tag (packed: %s)', (isPacked) => {
    const { repo, base } = twoCommits();
    repo.git('tag', '--message', 'First', 'first', base);
    if (isPacked) repo.git('gc');
    const { stdout } = repo.node(['--eval', script(repo.git('rev-parse', 'first'))], { env: { PATH: '', Path: '' } });
    expect(stdout.trim()).toBe('a.js');
  });
});

test('a loose object that is corrupt gives a fallback', () => {
  const { repo, base } = twoCommits();
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  const file = `.git/objects/${tree.slice(0, 2)}/${tree.slice(2)}`;
  const start = repo.read(file, null).subarray(0, 30);
  repo.write({ [file]: null }).write({ [file]: start });
  expect(overlap(repo.root, base, 'a.js')).toBe('git-diff-failed');
});

testUnlessWine('a linked worktree has its own HEAD, also inside its hooks', () => {
  const { repo, base } = twoCommits();
  const linked = new Repo();
  repo.git('worktree', 'add', '--detach', linked.root, base);
  expect(overlap(linked.root, base, 'a.js')).toEqual([]);

  const out = new Folder().write({
    'check.js': script(base, { cwd: 'src' }),
    'other.js': script(base, { cwd: repo.root }),
  });
  repo.hook(
    'post-commit',
    `node '${out.path('check.js')}' > '${out.path('own')}'; node '${out.path('other.js')}' > '${out.path('other')}'`,
  );
  linked.commit({ 'src/a.js': '1' });
  expect([out.read('own'), out.read('other')]).toEqual(['src/a.js\n', 'a.js\n']);
});

test('a repository known only through GIT_DIR works', () => {
  const { repo, base } = twoCommits();
  expect(new Folder().node(['-e', script(base)], { env: { GIT_DIR: repo.path('.git') } }).stdout).toBe('a.js\n');
});

test('worker threads work side by side', async () => {
  const { repo, base } = twoCommits();
  const run = async () =>
    String((await once(new Worker(script(base, { cwd: repo.root }), { eval: true, stdout: true }).stdout, 'data'))[0]);
  expect(await Promise.all([run(), run(), run()])).toEqual(Array(3).fill('a.js\n'));
});

describe('where libgit2 cannot answer', () => {
  // This needs git 2.45, which REQUIRE_TOOLS does not demand.
  const hasReftable = spawnSync('git', ['init', '--ref-format=reftable', new Folder().root]).status === 0;
  (hasReftable ? test : test.skip)('reftable', () => {
    const { repo, base } = twoCommits('--ref-format=reftable');
    expect(overlap(repo.root, base.slice(0, 7), 'b.js')).toEqual(['src/b.js']);
  });

  test('a treeless clone', () => {
    const { repo, base } = twoCommits();
    repo.git('config', 'uploadpack.allowFilter', 'true');
    expect(overlap(repo.clone('--filter=tree:0').root, base, 'b.js')).toEqual(['src/b.js']);
  });

  test('replace refs, loose and packed', () => {
    const { repo, base } = twoCommits();
    repo.git('replace', base, repo.git('commit-tree', 'HEAD^{tree}', '-m', 'Same as HEAD'));
    expect(check(repo.root, base, 'a.js').severity).toBe('none');
    repo.git('pack-refs', '--all');
    expect(check(repo.root, base, 'a.js').severity).toBe('none');
  });

  unixTest('a git that hangs is given up on, and an ordinary repository never needs one', () => {
    const bin = new Folder();
    fs.writeFileSync(bin.path('git'), '#!/bin/sh\nexec sleep 50\n', { mode: 0o755 });
    const answer = ({ repo, base }) =>
      repo.node(['-e', script(base)], { env: { PATH: `${bin.root}:${process.env.PATH}` }, timeout: 30_000 }).stdout;
    expect(answer(twoCommits())).toBe('a.js\n');
    expect(answer(twoCommits('--object-format=sha256'))).toBe('git-diff-failed\n');
  });
});
