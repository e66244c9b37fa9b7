'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { runScoped } = require('..');
const { Repo, unixTest } = require('./support');

const CONFIG = 'blast-radius.config.json';
const config = (...tools) => JSON.stringify({ tools });
const script = (code) => ['node', '-e', `const fs = require('fs'), files = process.argv.slice(1); ${code}`, '--'];
const empty = (...names) => Object.fromEntries(names.map((name) => [name, name.endsWith('package.json') ? '{}' : '']));
const scoped = (repo, options) => runScoped([], { cwd: repo.root, output: 'capture', ...options });

function project(committed, changed) {
  const repo = Repo.create();
  repo.commit(committed);
  return repo.write(changed);
}

/** A tool that prints its name, its folder and its arguments. */
const spy = (name, keys) => ({
  name,
  command: script(`console.log('call', JSON.stringify(['${name}', process.cwd(), files]))`),
  ...keys,
});

/** Each call of a spy as "name in folder: arguments", sorted. */
function calls(repo, ...args) {
  const { status, stdout, stderr } = repo.cli(args.length > 0 ? args : ['run']);
  if (status !== 0) throw new Error(`Exit ${status}: ${stderr}`);
  const folder = (cwd) => path.relative(fs.realpathSync(repo.root), cwd) || '.';
  return [...stdout.matchAll(/call (\[.*\])/g)]
    .map((match) => JSON.parse(match[1]))
    .map(([name, cwd, files]) => [`${name} in ${folder(cwd)}:`, ...files].join(' ').replaceAll('\\', '/'))
    .sort();
}

describe('root and passFiles', () => {
  const packages = {
    'package.json': '{}',
    'web/package.json': '{}',
    'web/plugin/package.json': '{}',
    'idle/package.json': '{}',
    'idle/a.js': '',
    'api/pyproject.toml': '',
  };
  const root = ['package.json'];

  test.each([
    [
      'each nearest folder gets its own files',
      { root },
      ['a.js', 'web/a.js', 'web/src/b.js', 'web/plugin/c.js', 'website/d.js'],
      ['t in .: a.js website/d.js', 't in web/plugin: c.js', 't in web: a.js src/b.js'],
    ],
    [
      'any of several markers counts',
      { root: ['package.json', 'pyproject.toml'] },
      ['api/a.py', 'web/a.js'],
      ['t in api: a.py', 't in web: a.js'],
    ],
    ['a new marker counts', { root, globs: ['*.js'] }, ['new/package.json', 'new/a.js'], ['t in new: a.js']],
    ['globs start at the configuration', { root, globs: ['web/src/*'] }, ['web/src/a', 'web/b'], ['t in web: src/a']],
    ['names are made safe in their folder', { root }, ['web/-a.js', 'web/@b.js'], ['t in web: ./-a.js ./@b.js']],
    ['passFiles: false runs once, with no names', { passFiles: false }, ['a.js', 'web/a.js'], ['t in .:']],
    ['and once in each root', { root, passFiles: false }, ['web/a', 'web/b', 'a'], ['t in .:', 't in web:']],
    ['and not at all without a match', { passFiles: false, globs: ['*.py'] }, ['a.js'], []],
  ])('%s', (_, keys, changed, expected) => {
    expect(calls(project({ ...packages, [CONFIG]: config(spy('t', keys)) }, empty(...changed)))).toEqual(expected);
  });

  test('passFiles: false runs once however long the list is', () => {
    const names = Array.from({ length: 700 }, (_, index) => `${'n'.repeat(180)}${index}`);
    expect(calls(project({ [CONFIG]: config(spy('t', { passFiles: false })) }, empty(...names)))).toEqual(['t in .:']);
  });

  test('a file under no marker is checked in the folder of the configuration', () => {
    const repo = project({ [CONFIG]: config(spy('t', { root })), 'web/package.json': '{}' }, empty('loose.js'));
    expect(calls(repo)).toEqual(['t in .: loose.js']);
  });

  test('one failing folder fails the run, and the others still run', async () => {
    const command = script("console.log('saw', ...files); process.exitCode = Number(files.includes('bad.js'))");
    const repo = project(
      { ...packages, [CONFIG]: config({ name: 't', command, root }) },
      empty('idle/bad.js', 'web/good.js'),
    );
    const { exitCode, files, tools } = await scoped(repo);
    expect([exitCode, files]).toEqual([1, ['idle/bad.js', 'web/good.js']]);
    expect(tools.map((tool) => tool.output).join('')).toMatch(/saw bad\.js[^]*saw good\.js/);
  });

  unixTest("a package's own node_modules/.bin comes first", () => {
    const bins = { 'node_modules/.bin/own': 'outer', 'web/node_modules/.bin/own': 'inner' };
    const repo = project(
      { ...packages, '.gitignore': 'node_modules', [CONFIG]: config({ name: 't', command: ['own'], root }) },
      empty('web/a.js'),
    );
    for (const [file, word] of Object.entries(bins)) {
      repo.write({ [file]: `#!/bin/sh\necho ${word} "$@"` });
      fs.chmodSync(repo.path(file), 0o755);
    }
    expect(repo.cli(['run']).stdout).toContain('inner a.js');
  });

  test.each([[{ root: 5 }], [{ passFiles: 'no' }], [{ failOnOutput: 1 }]])('the mistake in %j is named', (keys) => {
    const { status, stderr } = project({ [CONFIG]: config(spy('t', keys)) }, empty('a.js')).cli(['run']);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`tools[0].${Object.keys(keys)[0]}`)]);
    expect(stderr).not.toContain('known key');
  });
});

describe('failOnOutput', () => {
  test.each([
    [true, "console.log('a.go')", 1],
    [true, '', 0],
    [true, 'process.exitCode = 3', 1],
    [false, "console.log('a.go')", 0],
  ])('%s with the tool %j exits %i, wherever the output goes', async (failOnOutput, code, exitCode) => {
    const command = script(`fs.appendFileSync('.git/runs', 'x'); ${code}`);
    const repo = project({ [CONFIG]: config({ name: 't', command, failOnOutput }) }, empty('a.go'));
    const { status, stdout } = repo.cli(['run']);
    expect([status, stdout.includes('a.go')]).toEqual([exitCode, code.includes('a.go')]);
    for (const output of ['ignore', 'capture']) {
      expect(await scoped(repo, { output })).toMatchObject({
        exitCode,
        tools: [{ outcome: exitCode ? 'failed' : 'passed' }],
      });
    }
    expect(repo.read('.git/runs')).toBe('xxx');
  });
});

describe('a nested configuration', () => {
  const nested = { [`web/${CONFIG}`]: config(spy('web')), [`api/${CONFIG}`]: config(spy('api')) };
  const changed = empty('api/a.js', 'web/src/a.js', 'website/a.js');

  test.each([
    ['governs its own folder only', ['-C', 'web', 'run'], ['web in web: src/a.js']],
    ['also from deeper down', ['-C', 'web/src', 'run'], ['web in web: src/a.js']],
    ['is found from the root', ['run'], ['api in api: a.js', 'web in web: src/a.js']],
    ['has its tool found by name from the root', ['run', 'web'], ['web in web: src/a.js']],
  ])('%s', (_, args, expected) => {
    expect(calls(project(nested, changed), ...args)).toEqual(expected);
  });

  test("takes its folder's files from the configuration above it", () => {
    expect(calls(project({ ...nested, [CONFIG]: config(spy('top')) }, changed))).toEqual([
      'api in api: a.js',
      'top in .: website/a.js',
      'web in web: src/a.js',
    ]);
  });

  test('has globs that start at its folder', () => {
    const repo = project({ [`web/${CONFIG}`]: config(spy('web', { globs: ['src/*.js'] })) }, changed);
    expect(calls(repo.write(empty('src/a.js', 'web/b.js')))).toEqual(['web in web: src/a.js']);
  });

  test('in an ignored folder is not run', () => {
    const repo = project(
      { '.gitignore': 'node_modules', [CONFIG]: config(spy('top')) },
      { [`node_modules/dep/${CONFIG}`]: config(spy('dep')), 'a.js': '' },
    );
    expect(calls(repo)).toEqual(['top in .: a.js']);
  });

  test('with a mistake is named', () => {
    expect(project({ ...nested, [`web/${CONFIG}`]: '{ "tool": [] }' }, changed).cli(['run'])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/web.blast-radius\.config\.json/),
    });
  });
});

describe('side by side', () => {
  /** Prints a line, waits until the other has done so too, and prints a second. Alone, it fails. */
  const meets = (name, other) => ({
    name,
    command: script(`console.log('${name} 1'); fs.writeFileSync('.git/${name}', ''); setTimeout(process.exit, 5000, 1);
      setInterval(() => { if (fs.existsSync('.git/${other}')) { console.log('${name} 2'); process.exit() } }, 20)`),
  });
  const pair = () => project({ [CONFIG]: config(meets('left', 'right'), meets('right', 'left')) }, empty('a.js'));

  test('tools that only check run at once, with their output kept apart', () => {
    const { status, stdout } = pair().cli(['run']);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/left 1\n.*left 2\n/)]);
    expect(stdout).toMatch(/right 1\n.*right 2\n/);
  });

  test('the results keep the order of the configuration', async () => {
    expect((await scoped(pair())).tools).toMatchObject([
      { name: 'left', output: 'left 1\nleft 2\n' },
      { name: 'right', output: 'right 1\nright 2\n' },
    ]);
  });

  test('tools that repair run one after another', async () => {
    const appends = (name, delay) => ({
      name,
      command: script(''),
      fix: script(
        `const old = fs.readFileSync('a.js'); setTimeout(fs.writeFileSync, ${delay}, 'a.js', old + '${name}')`,
      ),
    });
    const repo = project({ [CONFIG]: config(appends('1', 300), appends('2', 0)) }, empty('a.js'));
    expect([(await scoped(repo, { fix: true })).exitCode, repo.read('a.js')]).toEqual([0, '12']);
  });

  test('a stray is still noticed, once', async () => {
    const strays = { name: 'strays', command: script("fs.writeFileSync('new', '')") };
    expect(await scoped(project({ [CONFIG]: config(spy('t'), strays) }, empty('a.js')))).toMatchObject({
      exitCode: 1,
      strays: [{ path: 'new' }],
    });
  });
});

describe('capture', () => {
  const saying = (code) => project({ [CONFIG]: config({ name: 't', command: script(code) }) }, empty('a.js'));
  const BOTH = "console.log('out é'); console.error('err'); process.exitCode = 1";

  test.each([
    ['the API', (repo) => scoped(repo)],
    ['--json', (repo) => JSON.parse(repo.cli(['run', '--json']).stdout)],
  ])('%s returns both streams', async (_, run) => {
    const { exitCode, tools } = await run(saying(BOTH));
    expect([exitCode, tools[0].output.split('\n').sort(), tools[0].outputTruncated]).toEqual([
      1,
      ['', 'err', 'out é'],
      false,
    ]);
  });

  test('captured text is not printed as well', () => {
    const call = `require(${JSON.stringify(require.resolve('..'))}).runScoped([], { output: 'capture' })
      .then(({ tools }) => fs.writeFileSync('captured', tools[0].output))`;
    const repo = saying(BOTH);
    expect(repo.node(['-e', call])).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(repo.read('captured')).toContain('out é');
  });

  test('a flood is capped, and the tool runs to its end', async () => {
    const { exitCode, tools } = await scoped(saying("process.stdout.write('€'.repeat(1e7))"));
    const [{ output, outputTruncated }] = tools;
    expect([exitCode, outputTruncated, output.includes('€€€'), output.length < 5e6]).toEqual([0, true, true, true]);
  });

  test('bytes that are not UTF-8 do not lose the rest', async () => {
    const { tools } = await scoped(saying('process.stdout.write(Buffer.from([97, 255, 98]))'));
    expect(tools[0].output).toMatch(/^a.b$/);
  });
});
