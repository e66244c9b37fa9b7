'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { checkBlastRadiusStaleness, checkItem, scanItems } = require('..');
const { Folder, Repo, analysis, unixTest, testUnlessWine } = require('./support');

const PLAN = 'plans/cart.md';
const codes = (result) => result.notes.map((note) => note.code);
const seen = (result) => [result.overlappingFiles, codes(result)];
const unprivilegedTest = process.getuid?.() === 0 ? test.skip : unixTest;

/** Every git command runs a day after the one before, since dates decide these baselines. */
class History extends Repo {
  now = Date.UTC(2025, 0, 1) / 1000;
  author = 'Ada';

  static with(files = {}) {
    const repo = new History(Repo.create().root);
    repo.base = repo.commit({ 'a.js': 'a', 'b.js': 'b', 'c.js': 'c', ...files });
    return repo;
  }

  git(...args) {
    const date = `${(this.now += 24 * 3600)} +0000`;
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, GIT_AUTHOR_NAME: this.author };
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe', env }).trim();
  }

  /** Makes the commits on a new branch, and returns to main. */
  branch(name, ...commits) {
    this.git('switch', '--create', name);
    const last = commits.map((files) => this.commit(files)).at(-1);
    this.git('switch', 'main');
    return last;
  }

  /** Gives a file the present time of this history. */
  touch(file) {
    fs.utimesSync(file, this.now + 60, this.now + 60);
  }

  link(file, target) {
    fs.rmSync(this.path(file), { force: true });
    fs.symlinkSync(target, this.path(file));
    return this;
  }

  check(path = PLAN, options = {}) {
    return checkItem(path, { cwd: this.root, ...options });
  }
}

describe('a committed plan without a hash', () => {
  test.each(['Ada', 'Grace'])('sees what %s committed beneath it in a rebase, but not its own branch', (author) => {
    const repo = History.with();
    repo.branch('work', { 'b.js': 'prepared' }, { [PLAN]: analysis('a.js', 'b.js', 'c.js') });
    repo.author = author;
    repo.commit({ 'a.js': 'edited' });
    repo.git('rebase', 'main', 'work');
    expect(repo.check()).toMatchObject({
      overlappingFiles: ['a.js'],
      baseline: { commit: repo.base, source: 'document-commit' },
      notes: [],
    });
    repo.commit({ 'b.js': 'edited later' });
    expect(repo.check().overlappingFiles).toEqual(['a.js', 'b.js']);
  });

  test('is not made stale by amending its commit', () => {
    const repo = History.with();
    repo.commit({ 'a.js': 'edited' });
    repo.commit({ [PLAN]: analysis('a.js') });
    repo.git('commit', '--amend', '--message', 'Reworded');
    expect(seen(repo.check())).toEqual([[], []]);
  });

  const SQUASHES = ['--no-edit', '--message=Plan the cart (#12)', '--message=Merged PR 12: Plan the cart'];
  test.each(SQUASHES)('gets a note in a squash committed with %s', (flag) => {
    const repo = History.with();
    repo.branch('work', { [PLAN]: analysis('a.js') });
    repo.commit({ 'a.js': 'edited' });
    repo.git('merge', '--squash', 'work');
    repo.git('commit', flag);
    expect(codes(repo.check())).toEqual(['possible-squash']);
  });

  test('sees what main did while it was on a merged branch', () => {
    const repo = History.with();
    const written = repo.branch('work', { [PLAN]: analysis('a.js', 'b.js') });
    repo.commit({ 'a.js': 'edited' });
    repo.git('merge', '--no-edit', 'work');
    expect(repo.check()).toMatchObject({ overlappingFiles: ['a.js'], baseline: { commit: written } });
  });

  test('may first arrive in a merge commit', () => {
    const repo = History.with();
    repo.branch('work', { 'b.js': 'edited' });
    repo.git('merge', '--no-ff', '--no-commit', 'work');
    const merge = repo.commit({ [PLAN]: analysis('a.js', 'b.js') });
    repo.commit({ 'a.js': 'edited' });
    expect(repo.check()).toMatchObject({ overlappingFiles: ['a.js'], baseline: { commit: merge } });
  });

  test('dates each entry from the commit that first listed it', () => {
    const repo = History.with();
    const written = repo.commit({ [PLAN]: analysis('a.js') });
    repo.commit({ 'a.js': 'edited', 'b.js': 'edited' });
    const expected = { overlappingFiles: ['a.js'], baseline: { commit: written } };
    expect(repo.write({ [PLAN]: analysis('a.js', 'b.js') }).check()).toMatchObject(expected);
    repo.commit();
    expect(repo.check()).toMatchObject(expected);
    repo.commit({ 'b.js': 'edited again' });
    expect(repo.check().overlappingFiles).toEqual(['a.js', 'b.js']);
  });
});

test.each([
  ['untracked', (repo) => repo.path(PLAN)],
  ['ignored', (repo) => repo.path('private/cart.md')],
  ['outside the repository', () => new Folder().path('cart.md')],
])('a plan that is %s dates from its modification time', (_, place) => {
  const repo = History.with({ '.gitignore': 'private\n', 'plans/README.md': '' });
  const known = repo.commit({ 'private/.keep': '', 'b.js': 'edited before' });
  const file = place(repo);
  fs.writeFileSync(file, analysis('a.js', 'b.js'));
  repo.touch(file);
  repo.write({ 'a.js': 'edited' }).git('commit', '--all', '--message', 'Edit a');
  expect(repo.check(file)).toMatchObject({
    overlappingFiles: ['a.js'],
    commitsBehind: 1,
    baseline: { commit: known, source: 'modification-time' },
  });
  repo.touch(file);
  expect(seen(repo.check(file))).toEqual([[], []]);
});

test('an untracked plan sees older commits that were pulled after it was written', () => {
  const repo = History.with();
  repo.branch('upstream', { 'a.js': 'edited' });
  repo.write({ [PLAN]: analysis('a.js') }).touch(repo.path(PLAN));
  repo.git('merge', '--ff-only', 'upstream');
  expect(repo.check()).toMatchObject({ overlappingFiles: ['a.js'], baseline: { commit: repo.base } });
});

describe('a recorded commit', () => {
  test.each([
    '---\ngit_commit: HASH\n---',
    '---\nbase_commit: "HASH"\n---',
    '---\nlast_mapped_commit: HASH\n---',
    "---\nbaseline_commit: 'HASH' # set by the build\n---",
    '---\nbaseline_revision: HASH\n---',
    '- **Planned at**: commit `HASH`, 2025-01-02',
    '---\ntitle: Never closed\ncodebase_hash: HASH',
    '+++\ncodebase_hash = "HASH"',
  ])('is read from %j', (header) => {
    const repo = History.with();
    repo.commit({ 'a.js': 'edited' });
    repo.commit({ [PLAN]: `${header.replace('HASH', repo.base.slice(0, 10))}\n\n${analysis('a.js')}` });
    expect(repo.check()).toMatchObject({ overlappingFiles: ['a.js'], baseline: { commit: repo.base, source: 'meta' } });
  });

  test.each([
    ['NO_VCS', () => 'NO_VCS'],
    ['the start of the work', (hash) => hash],
  ])('does not hide what changed since the plan was written when it is %s', (_, value) => {
    const repo = History.with();
    const written = repo.commit({ [PLAN]: analysis('a.js') });
    const start = repo.commit({ 'a.js': 'edited' });
    repo.commit({ [PLAN]: `---\nbaseline_commit: ${value(start)}\n---\n${analysis('a.js')}` });
    expect(repo.check()).toMatchObject({
      severity: 'info',
      overlappingFiles: ['a.js'],
      baseline: { commit: written, source: 'document-commit' },
      notes: [],
    });
  });
});

test.each(['```js', '~~~', '<!-- later'])('an unclosed %s hides nothing', (opening) => {
  const repo = History.with({ [PLAN]: `${analysis('a.js')}\n${opening}\n\n## New Files\n\n- \`b.js\`\n` });
  repo.commit({ 'b.js': 'edited' });
  const result = repo.check();
  expect(seen(result)).toEqual([['b.js'], ['unclosed-fence']]);
  expect(result.notes[0].cause).toContain('line 9');
});

describe('a symbolic link', () => {
  const files = { 'AGENTS.md': 'rules', 'OTHER.md': 'other', 'v1/x.js': '1', 'v1/y.js': '1', 'v2/x.js': '2' };
  unixTest.each([
    ['the file behind it', 'CLAUDE.md', (repo) => repo.write({ 'AGENTS.md': 'edited' }), 'AGENTS.md'],
    ['a file beneath it', 'lib/x.js', (repo) => repo.write({ 'v1/x.js': 'new', 'v1/y.js': 'new' }), 'v1/x.js'],
    ['its target', 'CLAUDE.md', (repo) => repo.link('CLAUDE.md', 'OTHER.md'), 'CLAUDE.md'],
  ])('shows a change to %s, in the drop-in too', (_, entry, change, path) => {
    const repo = History.with(files).link('CLAUDE.md', 'AGENTS.md').link('lib', 'v1');
    const written = repo.commit({ [PLAN]: analysis(entry) });
    expect(seen(repo.check())).toEqual([[], []]);
    change(repo);
    expect(repo.check().overlaps).toMatchObject([{ path, entry, uncommitted: true }]);
    const head = repo.commit();
    expect(seen(repo.check())).toEqual([[path], []]);
    const dropIn = checkBlastRadiusStaleness({ codebase_hash: written }, head, analysis(entry), null, {
      cwd: repo.root,
    });
    expect(dropIn.overlappingFiles).toEqual([path]);
  });

  unixTest('above a listed file overlaps when a commit retargets it', () => {
    const repo = History.with(files).link('lib', 'v1');
    repo.commit({ [PLAN]: analysis('lib/x.js') });
    repo.link('lib', 'v2').commit();
    expect(seen(repo.check())).toEqual([['lib'], []]);
  });

  unixTest('that leaves the repository is a blind spot', () => {
    const repo = History.with().link('shared', new Folder().write({ 'x.js': 'x' }).root);
    repo.commit({ [PLAN]: analysis('shared/x.js') });
    expect(repo.check().notes).toMatchObject([{ code: 'blind-spot', cause: expect.stringContaining('shared/x.js') }]);
  });
});

describe('what git status does not show', () => {
  test('an ignored file is a blind spot, once it exists', () => {
    const repo = History.with({ '.gitignore': 'local.json\n', [PLAN]: analysis('a.js', 'local.json') });
    expect(repo.check().notes).toEqual([]);
    expect(repo.write({ 'local.json': '{}' }).check().notes).toMatchObject([
      { code: 'blind-spot', cause: expect.stringMatching(/ignored.*local\.json/) },
    ]);
  });

  test.each(['--assume-unchanged', '--skip-worktree'])('edits are seen despite %s', (flag) => {
    const repo = History.with({ [PLAN]: analysis('a.js', 'b.js', 'c.js') });
    repo.git('update-index', flag, 'a.js', 'b.js', 'c.js');
    repo.write({ 'a.js': 'edited', 'b.js': null });
    expect(repo.check().overlaps).toMatchObject([
      { path: 'a.js', status: 'modified', uncommitted: true },
      { path: 'b.js', status: 'deleted', uncommitted: true },
    ]);
    expect(repo.check(PLAN, { includeUncommitted: false }).overlaps).toEqual([]);
  });

  test('a file outside a sparse checkout is not deleted', () => {
    const repo = History.with({ 'far/x.js': 'x', [PLAN]: analysis('far/x.js') });
    repo.git('sparse-checkout', 'set', 'plans');
    expect(seen(repo.check())).toEqual([[], []]);
  });

  testUnlessWine('an edit inside a submodule is seen, if it is to a listed file', () => {
    const repo = History.with();
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', History.with().root, 'lib');
    repo.commit({ [PLAN]: analysis('lib/a.js') });
    expect(seen(repo.write({ 'lib/b.js': 'edited' }).check())).toEqual([[], []]);
    expect(seen(repo.write({ 'lib/a.js': 'edited' }).check())).toEqual([['lib/a.js'], []]);
  });

  unprivilegedTest('a file in an unreadable folder is a blind spot', () => {
    const repo = History.with({ 'locked/x.js': 'x', [PLAN]: analysis('locked/x.js') });
    fs.chmodSync(repo.write({ 'locked/x.js': 'edited' }).path('locked'), 0);
    try {
      expect(repo.check().notes).toContainEqual(
        expect.objectContaining({ code: 'blind-spot', cause: expect.stringMatching(/unreadable.*locked\/x\.js/) }),
      );
    } finally {
      fs.chmodSync(repo.path('locked'), 0o755);
    }
  });
});

test('a file restored to its baseline is no overlap: on disk, staged or committed', () => {
  const repo = History.with({ [PLAN]: analysis('a.js', 'b.js', 'c.js', 'new.js') });
  repo.commit({ 'a.js': 'edited', 'b.js': null, 'c.js': 'edited', 'new.js': 'new' });
  expect(repo.write({ 'a.js': 'a', 'b.js': 'b', 'new.js': null }).check().overlappingFiles).toEqual(['c.js']);
  repo.git('add', '--all');
  expect(repo.check().overlappingFiles).toEqual(['c.js']);
  repo.commit();
  expect(repo.check().overlappingFiles).toEqual(['c.js']);
});

test('a scan of plans without hashes gives what a check of each gives', () => {
  const numbers = [...Array(12).keys()];
  const source = (number) => `src/${number}.js`;
  const repo = History.with(Object.fromEntries(numbers.map((number) => [source(number), `old ${number}\n`])));
  // Plan n lists the files n and n + 1. File n is edited just before it, and so after plan n - 1.
  for (const number of numbers) {
    const edit = { [source(number)]: `new ${number}\n` };
    const plan = { [`plans/${number}.md`]: analysis(source(number), source(number + 1)) };
    if (number % 3) {
      [edit, plan].forEach((files) => repo.commit(files));
      continue;
    }
    repo.branch(`work-${number}`, edit, plan);
    repo.commit({ 'a.js': `meanwhile ${number}` });
    if (number === 6) {
      repo.git('rebase', 'main', 'work-6');
      repo.git('switch', 'main');
    }
    repo.git('merge', '--no-edit', `work-${number}`);
  }
  repo.commit({ 'plans/1.md': null, 'plans/done/1.md': repo.read('plans/1.md') });
  repo.commit({ 'plans/3.md': null, 'plans/three.md': repo.read('plans/3.md') });
  repo.commit({ 'plans/4.md': analysis(source(4), source(5), 'a.js') });
  repo.write({ 'plans/untracked.md': analysis('a.js', 'b.js'), 'b.js': 'edited' });

  const renamed = { 1: 'done/1', 3: 'three' };
  const expected = numbers.map((n) => [`plans/${renamed[n] ?? n}.md`, n < 11 ? [source(n + 1)] : []]);
  for (const explain of [false, true]) {
    const { items } = scanItems('.', { cwd: repo.root, explain });
    expect(Object.fromEntries(items.map((item) => [item.path, item.overlappingFiles]))).toEqual({
      ...Object.fromEntries(expected),
      'plans/untracked.md': ['b.js'],
    });
    for (const item of items) expect(item).toEqual({ ...repo.check(item.path, { explain }), path: item.path });
  }
});
