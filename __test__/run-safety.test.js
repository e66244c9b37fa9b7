'use strict';
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const { changedFiles, runScoped } = require('..');
const { CLI, Repo, unixTest } = require('./support');

const json = JSON.stringify;
const script = (code) => ['node', '-e', `const fs = require('fs'), files = process.argv.slice(1); ${code}`, '--'];
const PASS = script('');
const scoped = (repo, argv, options) => runScoped(argv, { cwd: repo.root, output: 'ignore', ...options });

function project(committed, changed = {}) {
  const repo = Repo.create();
  repo.commit(committed);
  return repo.write(changed);
}

/** On the branch `topic`, which changed a.js. */
function onTopic() {
  const repo = project({ 'a.js': 'old', 'b.js': 'old' });
  repo.git('switch', '--create', 'topic');
  repo.commit({ 'a.js': 'topic' });
  return repo;
}

describe('never green without checking', () => {
  function singleBranch() {
    const origin = onTopic();
    origin.git('switch', 'main');
    return origin.clone('--depth=1', '--branch=topic');
  }
  function aloneThen(...flags) {
    const repo = onTopic().clone('--single-branch');
    repo.git('switch', ...flags);
    return repo;
  }
  function conflicted() {
    const repo = onTopic();
    repo.git('switch', 'main');
    repo.commit({ 'a.js': 'main' });
    repo.git('switch', 'topic');
    expect(() => repo.git('merge', 'main')).toThrow();
    return repo;
  }
  function sparse() {
    const repo = onTopic();
    repo.commit({ 'out/c.js': '' });
    repo.git('sparse-checkout', 'set', 'in');
    return repo;
  }
  function notUnicode() {
    const repo = onTopic();
    fs.writeFileSync(Buffer.concat([Buffer.from(repo.path('x')), Buffer.from([0xff]), Buffer.from('.js')]), '');
    return repo;
  }

  test.each([
    ['a single-branch clone', 'NO_BASE', singleBranch],
    ['the same with an untracked file', 'NO_BASE', () => singleBranch().write({ 'build.js': '' })],
    ['the same with an edited file', 'NO_BASE', () => singleBranch().write({ 'b.js': 'new' })],
    ['origin/HEAD on the current branch', 'NO_BASE', () => onTopic().clone('--single-branch')],
    ['the same, detached', 'NO_BASE', () => aloneThen('--detach')],
    ['the same on a branch of another name', 'NO_BASE', () => aloneThen('--create', 'build')],
    ['only a conflicted file', 'CONFLICTED', conflicted],
    ['a conflicted file among others', 'CONFLICTED', () => conflicted().write({ 'b.js': 'new' })],
    ['a changed file outside a sparse checkout', 'NOT_CHECKED_OUT', sparse],
    ...(process.platform === 'linux' ? [['a name that is not Unicode', 'UNREADABLE_NAME', notUnicode]] : []),
  ])('%s exits 2 with %s', async (_, code, create) => {
    const repo = create();
    expect(repo.cli(['run', '--', ...PASS])).toMatchObject({ status: 2, stderr: expect.stringContaining(code) });
    await expect(scoped(repo, PASS)).rejects.toMatchObject({ code });
  });

  const localOnly = () => {
    const repo = project({ 'a.js': '' }, { 'b.js': '' });
    repo.git('branch', '--move', 'work');
    return repo;
  };
  const onDefault = () => project({ 'a.js': '' }).clone().write({ 'b.js': '' });
  function staged() {
    const repo = singleBranch().write({ 'b.js': 'new' });
    repo.git('add', 'b.js');
    return repo;
  }
  function remoteOnly() {
    const origin = onTopic();
    origin.git('branch', 'develop');
    origin.git('switch', 'main');
    const repo = origin.clone();
    repo.git('switch', '--detach', 'origin/develop');
    repo.commit({ 'b.js': 'new' });
    return repo;
  }
  function tagged(name) {
    const repo = onTopic();
    repo.git('branch', 'develop', 'main');
    repo.git('tag', name);
    return repo;
  }

  test.each([
    ['a repository with no remote and no main', localOnly, {}, ['b.js']],
    ['a clone on main itself', onDefault, {}, ['b.js']],
    ['--all without a base', singleBranch, { all: true }, ['a.js', 'b.js']],
    ['--staged without a base', staged, { include: ['staged'] }, ['b.js']],
    ['origin/main when origin/HEAD is the current branch', () => onTopic().clone(), {}, ['a.js']],
    ['a named base that only the remote has', remoteOnly, { base: 'develop' }, ['b.js']],
    ['a named base that is also a tag', () => tagged('develop'), { base: 'develop' }, ['a.js']],
    ['a default base that is also a tag', () => tagged('main'), {}, ['a.js']],
    ['a conflict outside the globs', () => conflicted().write({ 'a.md': '' }), { globs: ['*.md'] }, ['a.md']],
    ['an absent file outside the globs', sparse, { globs: ['a.js'] }, ['a.js']],
  ])('%s works', async (_, create, options, files) => {
    expect(await scoped(create(), PASS, options)).toMatchObject({ exitCode: 0, files });
  });
});

describe('--dependents widens rather than misses', () => {
  const [CORE, APP, SITE, OTHER] = ['core', 'app', 'site', 'other'].map((name) => `${name}/a.test.js`);
  const edges = [{ changed: ['db/*.sql', 'docs/api.md'], selects: ['other/*.test.js'] }];
  const workspace = {
    'blast-radius.config.json': json({ dependents: edges }),
    'package.json': json({ workspaces: ['*'] }),
    'core/package.json': json({ name: 'core' }),
    'app/package.json': json({ name: 'app', dependencies: { core: '*' } }),
    'site/package.json': json({ name: 'site', devDependencies: { app: 'workspace:*', shared: '*' } }),
    'other/package.json': json({ name: 'other' }),
    'db/package.json': json({ name: 'db' }),
    'core/jest.config.js': "module.exports = { setupFilesAfterEnv: ['<rootDir>/boot.js'] };",
    'core/boot.js': "require('./clock');",
    'core/clock.js': '',
    'other/tsconfig.json': json({ extends: '../settings/strict' }),
    'settings/strict.json': '{}',
    'shared/package.json': json({ name: 'shared' }),
    'other/test/fixtures/users.js': '',
    'core/src/a.js': '',
    [CORE]: "require('./src/a');",
    [APP]: '',
    [SITE]: '',
    [OTHER]: "require('./test/fixtures/users');",
  };
  function select(files, change, globs) {
    const { files: found, notes } = changedFiles({ cwd: project(files, change).root, dependents: true, globs });
    return [found.map((file) => file.path), notes.some((note) => note.code === 'widened')];
  }
  /** A change that is more than cosmetic. */
  function touch(files, file) {
    if (file.endsWith('.json')) return { [file]: JSON.stringify({ ...JSON.parse(files[file] || '{}'), edited: 1 }) };
    return { [file]: `${files[file] ?? ''}\nedited = 1\n` };
  }

  test.each([
    ['manage.py', 'os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n'],
    ['pytest.ini', '[pytest]\nDJANGO_SETTINGS_MODULE = shop.settings\n'],
    ['pyproject.toml', '[tool.pytest.ini_options]\naddopts = "--ds=shop.settings"\n'],
  ])('a Django view selects the tests that reach it by URL, with the settings in %s', (name, text) => {
    const files = {
      [name]: text,
      'shop/settings.py': 'ROOT_URLCONF = "shop.urls"\n',
      'shop/urls.py': 'from shop import views\n',
      'shop/views.py': '',
      'tools/report.py': '',
      'tests/test_pages.py': 'from django.test import Client\n',
    };
    expect(select(files, touch(files, 'shop/views.py'), ['test_*.py'])).toEqual([['tests/test_pages.py'], true]);
    expect(select(files, touch(files, 'tools/report.py'), ['test_*.py'])).toEqual([[], false]);
  });

  test.each([
    ['core/package.json', [APP, CORE, SITE], true],
    ['app/package.json', [APP, SITE], true],
    ['package-lock.json', [APP, CORE, OTHER, SITE], true],
    ['other/yarn.lock', [OTHER], true],
    ['core/tsconfig.json', [APP, CORE, SITE], true],
    ['other/vitest.config.ts', [OTHER], true],
    ['core/jest.config.js', [APP, CORE, SITE], true],
    ['core/boot.js', [APP, CORE, SITE], true],
    ['core/clock.js', [APP, CORE, SITE], true],
    ['core/src/native.c', [APP, CORE, SITE], true],
    ['core/src/rates.csv', [APP, CORE, SITE], true],
    ['settings/strict.json', [OTHER], true],
    ['shared/base.json', [SITE], true],
    ['other/requirements/dev.txt', [OTHER], true],
    ['other/test/fixtures/page.md', [OTHER], true],
    ['other/test/fixtures/input.js', [OTHER], true],
    ['other/test/fixtures/users.js', [OTHER], false],
    ['core/src/a.js', [CORE], false],
    ['core/README.md', [], false],
    ['core/src/logo.png', [], false],
    ['db/schema.sql', [OTHER], true],
    ['docs/api.md', [OTHER], false],
  ])('%s selects %j', (file, tests, widened) => {
    expect(select(workspace, touch(workspace, file), ['*.test.js'])).toEqual([tests, widened]);
  });

  test('a file too complex to read is selected, since it may be an importer', () => {
    const files = { 'a.js': '', 'a.test.js': `require('./a');\n${'('.repeat(100_000)}1${')'.repeat(100_000)}` };
    expect(select(files, touch(files, 'a.js'), ['*.test.js'])).toEqual([['a.test.js'], false]);
  });

  test.each([
    [[], ['not-analysed']],
    [[{ changed: ['seeds'], selects: ['src'] }], []],
  ])('far from code, data with the edges %j has the notes %j', (dependents, codes) => {
    const repo = project({ 'blast-radius.config.json': json({ dependents }), 'src/a.js': '' }, { 'seeds/a.csv': '' });
    expect(changedFiles({ cwd: repo.root, dependents: true }).notes.map(({ code }) => code)).toEqual(codes);
  });

  test('a deleted data file widens too', () => {
    const files = { ...workspace, 'other/rates.csv': '' };
    expect(select(files, { 'other/rates.csv': null }, ['*.test.js'])).toEqual([[OTHER], true]);
  });

  test.each([
    ['pyproject.toml', 'test_a.py', (name, needs) => `[project]\nname = "${name}"\ndependencies = ${json(needs)}\n`],
    [
      'Cargo.toml',
      'src/lib.rs',
      (name, needs) =>
        `[package]\nname = "${name}"\n[dependencies]\n${needs.map((to) => `${to} = { path = "../${to}" }\n`)}`,
    ],
    ['go.mod', 'a_test.go', (name, needs) => `module x/${name}\n${needs.map((to) => `require x/${to} v0.0.0\n`)}`],
  ])('%s selects its package and those that depend on it', (manifest, source, text) => {
    const files = {};
    for (const [name, needs] of Object.entries({ core: [], app: ['core'], other: [] })) {
      files[`${name}/${manifest}`] = text(name, needs);
      files[`${name}/${source}`] = source.endsWith('.go') ? 'package a\n' : '';
    }
    expect(select(files, touch(files, `core/${manifest}`), ['*.{py,rs,go}'])).toEqual([
      [`app/${source}`, `core/${source}`],
      true,
    ]);
  });
});

describe('commit hooks', () => {
  const fix = script("for (const f of files) fs.writeFileSync(f, fs.readFileSync(f, 'utf8').replace(/ +$/gm, ''))");
  const config = json({ tools: [{ name: 'trim', command: PASS, fix, globs: ['*.txt'] }] });
  function staged(files) {
    const repo = project({ 'blast-radius.config.json': config, 'a.txt': 'old\n', 'b.txt': 'old\n' }, files);
    repo.git('add', '--all');
    return repo;
  }
  function commit(repo, flags, ...args) {
    repo.hook('pre-commit', `exec "${process.execPath}" "${CLI}" run --staged --fix ${flags}`);
    const options = { cwd: repo.root, encoding: 'utf8' };
    const { status, stderr } = spawnSync('git', ['commit', '--message', 'Try', ...args], options);
    expect(repo.git('stash', 'list')).toBe('');
    return { committed: status === 0, stderr };
  }
  // `repo.git` would trim the spaces that matter here.
  const blob = (repo, name) => spawnSync('git', ['show', name], { cwd: repo.root, encoding: 'utf8' }).stdout;

  unixTest('a repair stops the commit and says what to stage', () => {
    const repo = staged({ 'a.txt': 'new  \n' });
    expect(commit(repo, '')).toEqual({ committed: false, stderr: expect.stringMatching(/git add.*a\.txt/) });
    expect([repo.read('a.txt'), blob(repo, ':a.txt')]).toEqual(['new\n', 'new  \n']);
    repo.git('add', 'a.txt');
    expect([commit(repo, '').committed, blob(repo, 'HEAD:a.txt')]).toEqual([true, 'new\n']);
  });

  unixTest('trying again without staging the repair does not commit the unrepaired text', () => {
    const repo = staged({ 'a.txt': 'new  \n' });
    const stopped = { committed: false, stderr: expect.stringMatching(/git add.*a\.txt|a\.txt.*git add/) };
    expect([commit(repo, ''), commit(repo, '')]).toEqual([stopped, stopped]);
  });

  unixTest.each([[[]], [['--all']], [['a.txt']]])('--restage commits the repair under git commit %j', (args) => {
    const repo = staged({}).write({ 'a.txt': 'new  \n' });
    if (args.length === 0) repo.git('add', 'a.txt');
    expect([commit(repo, '--restage', ...args).committed, blob(repo, 'HEAD:a.txt')]).toEqual([true, 'new\n']);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('a staged file that has left the working tree is an error, if it is for the tool', async () => {
    const repo = staged({ 'a.txt': 'new  \n' }).write({ 'a.txt': null });
    await expect(scoped(repo, PASS, { include: ['staged'] })).rejects.toMatchObject({
      code: 'PARTLY_STAGED',
      message: expect.stringContaining('a.txt'),
    });
    expect(await scoped(repo, PASS, { include: ['staged'], globs: ['*.md'] })).toMatchObject({
      exitCode: 0,
      files: [],
    });
  });

  unixTest('--restage stages nothing else, and takes names literally', () => {
    const repo = staged({ '[ab].txt': 'new  \n' }).write({ 'b.txt': 'mine  \n', 'c.txt': 'mine  \n' });
    expect(commit(repo, '--restage').committed).toBe(true);
    expect(repo.git('show', '--name-only', '--format=')).toBe('[ab].txt');
    expect([blob(repo, 'HEAD:[ab].txt'), repo.read('b.txt')]).toEqual(['new\n', 'mine  \n']);
  });

  unixTest('--restage commits the repair of a partly staged file, and leaves its other edits', () => {
    const repo = staged({ 'a.txt': 'new  \n' }).write({ 'a.txt': 'new  \nlater \n' });
    expect(commit(repo, '--restage').committed).toBe(true);
    expect([blob(repo, 'HEAD:a.txt'), repo.read('a.txt')]).toEqual(['new\n', 'new\nlater \n']);
  });

  test('--restage without --staged refuses a partly staged file', async () => {
    const repo = staged({ 'a.txt': 'new  \n' }).write({ 'a.txt': 'new  \nlater\n' });
    await expect(scoped(repo, [], { fix: true, restage: true })).rejects.toMatchObject({ code: 'PARTLY_STAGED' });
    expect([blob(repo, ':a.txt'), repo.read('a.txt')]).toEqual(['new  \n', 'new  \nlater\n']);
  });

  unixTest.each([[[]], [['--all']], [['a.txt']]])('git add in a tool stays out of git commit %j', (args) => {
    const scratch = `const { execSync } = require('child_process'), cwd = fs.mkdtempSync(process.env.TEST_SCRATCH + '/s');
      fs.writeFileSync(cwd + '/fixture', ''); execSync('git init -q && git add fixture', { cwd });
      console.log(Object.keys(process.env).filter((name) => /^GIT_(DIR|INDEX_FILE|PREFIX)$/.test(name)).length + ' variables')`;
    const repo = project({ 'blast-radius.config.json': json({ tools: [{ name: 'test', command: script(scratch) }] }) });
    repo.write({ 'a.txt': 'new\n' }).git('add', 'a.txt');
    expect(commit(repo, '', ...args)).toEqual({ committed: true, stderr: expect.stringContaining('0 variables') });
    expect(repo.git('show', '--name-only', '--format=')).toBe('a.txt');
  });

  test.each([
    [{}, { exitCode: 1, unstaged: ['a.txt'], restaged: [] }, 'new  \n'],
    [{ restage: true }, { exitCode: 0, unstaged: [], restaged: ['a.txt'] }, 'new\n'],
    [
      { restage: true, dryRun: true },
      { exitCode: 0, unstaged: [], restaged: [], tools: [{ outcome: 'planned' }] },
      'new  \n',
    ],
  ])('the API with %j gives %j', async (options, result, text) => {
    const repo = staged({ 'a.txt': 'new  \n', 'b.txt': 'fine\n' });
    expect(await scoped(repo, [], { include: ['staged'], fix: true, ...options })).toMatchObject(result);
    expect(blob(repo, ':a.txt')).toBe(text);
  });

  test('a stray is never staged', async () => {
    const repo = staged({ 'a.txt': 'new\n' });
    const tool = script("fs.writeFileSync('b.txt', 'tool'); fs.writeFileSync('c.txt', 'tool')");
    expect(await scoped(repo, tool, { include: ['staged'], restage: true })).toMatchObject({
      exitCode: 1,
      restaged: [],
      strays: [{ path: 'b.txt' }, { path: 'c.txt' }],
    });
    expect(repo.git('diff', '--cached', '--name-only')).toBe('a.txt');
  });

  test('without --staged a repair passes', async () => {
    const repo = staged({ 'a.txt': 'new  \n' });
    expect([(await scoped(repo, [], { fix: true })).exitCode, repo.read('a.txt')]).toEqual([0, 'new\n']);
  });
});

test('a name that starts with @ gets ./', () => {
  const repo = project({}, { '@types/a.ts': '', 'b/@c.ts': '' });
  const given = (...flags) => repo.cli([...flags, 'run', '--', ...script("console.log(files.join(' '))")]).stdout;
  expect([given(), given('-C', 'b')]).toEqual(['./@types/a.ts b/@c.ts\n', '../@types/a.ts ./@c.ts\n']);
});

describe('a signal ends the children of the tool too', () => {
  // The child writes a stray as soon as it is told that the run is over.
  const child = `const fs = require('fs'); fs.writeFileSync('.git/started', ''); setTimeout(process.exit, 20000);
    setInterval(() => { if (fs.existsSync('.git/over')) { fs.writeFileSync('late', ''); process.exit() } }, 10)`;
  const tool = script(`require('child_process').spawn('node', ['-e', ${json(child)}], { stdio: 'ignore' })`);
  async function survives(repo, stop) {
    for (let tries = 0; tries < 1000 && !fs.existsSync(repo.path('.git/started')); tries++) await sleep(20);
    expect(repo.read('.git/started')).toBe('');
    await stop();
    repo.write({ '.git/over': '' });
    await sleep(300);
    return fs.existsSync(repo.path('late'));
  }

  unixTest.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ])('%s exits %i', async (signal, status) => {
    const repo = project({}, { 'a.js': '' });
    const run = spawn(process.execPath, [CLI, 'run', '--', ...tool], { cwd: repo.root, stdio: 'ignore' });
    const exit = once(run, 'exit');
    expect([await survives(repo, () => run.kill(signal) && exit), await exit]).toEqual([false, [status, null]]);
  });

  test('and so does the signal option', async () => {
    const [repo, controller] = [project({}, { 'a.js': '' }), new AbortController()];
    const run = scoped(repo, tool, { signal: controller.signal });
    const stop = () => {
      controller.abort();
      return run;
    };
    expect([await survives(repo, stop), (await run).tools[0].outcome]).toEqual([false, 'interrupted']);
  });
});

describe('--revert-strays never removes a file without a copy', () => {
  test.each([
    ['a new file', "fs.writeFileSync('new', 'precious')", 'new', true],
    ['a file that was moved', "fs.renameSync('mine', 'moved')", 'moved', false],
    ['a file in place of a folder', "fs.rmSync('b', { recursive: true }); fs.renameSync('mine', 'b')", 'b', false],
    ['a folder in place of a file', "fs.rmSync('d'); fs.mkdirSync('d'); fs.renameSync('mine', 'd/e')", 'd/e', false],
  ])('%s', async (_, code, file, isReverted) => {
    const repo = project({ 'b/c': 'old', d: 'old' }, { 'a.js': '', mine: 'precious' });
    fs.utimesSync(repo.path('mine'), 1, 1);
    const { exitCode, strays } = await scoped(repo, script(code), { globs: ['a.js'], revertStrays: true });
    const { reverted, backup } = strays.find((stray) => stray.path === file);
    expect([reverted, backup]).toEqual([isReverted, isReverted ? expect.any(String) : null]);
    expect([exitCode, fs.readFileSync(backup ?? repo.path(file), 'utf8')]).toEqual([1, 'precious']);
    if (!reverted) expect(repo.read(file)).toBe('precious');
  });

  test('a file stays when no copy can be made', async () => {
    const repo = project({}, { 'a.js': '', '.git/blast-radius/strays': 'not a folder' });
    const run = scoped(repo, script("fs.writeFileSync('new', 'precious')"), { revertStrays: true });
    await expect(run).rejects.toMatchObject({ message: expect.stringMatching(/^Cannot write .*strays/) });
    expect(repo.read('new')).toBe('precious');
  });
});

const KEEPS_SIZE_AND_TIME = [
  'an edit that keeps size and time',
  "const was = fs.statSync('d/b.txt'); fs.writeFileSync('d/b.txt', 'new'); fs.utimesSync('d/b.txt', was.atime, was.mtime)",
  'd/b.txt',
];

test.each([
  // Git for Windows cannot see this edit, so it could not be committed either.
  ...(process.platform === 'win32' ? [] : [KEEPS_SIZE_AND_TIME]),
  ['a file in an empty folder', "fs.writeFileSync('empty/c.txt', '')", 'empty/c.txt'],
  ['a tracked file in an ignored folder', "fs.writeFileSync('out/kept.txt', 'longer')", 'out/kept.txt'],
  ['a deletion', "fs.rmSync('d/b.txt')", 'd/b.txt'],
])('a stray is seen in a tree that was at rest: %s', async (_, code, stray) => {
  const repo = Repo.create();
  repo.commit({ 'a.js': '', 'd/b.txt': 'old', 'out/kept.txt': '' });
  repo.commit({ '.gitignore': 'out\n' });
  require('node:fs').mkdirSync(repo.write({ 'a.js': 'edited' }).path('empty'));
  // Git compares times by the second.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  const { stdout } = repo.cli(['run', '--json', '--glob', '*.js', '--', process.execPath, '-e', code]);
  expect(JSON.parse(stdout).strays).toMatchObject([{ path: stray }]);
});
