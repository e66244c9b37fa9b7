'use strict';
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { runScoped } = require('..');
const { CLI, Folder, ROOT, Repo, isInstalled, unixTest } = require('./support');

const ECHO = ['node', '-e', 'console.log(JSON.stringify(process.argv.slice(1)))', '--'];
const script = (code) => ['node', '-e', `const fs = require('fs'); ${code}`, '--'];
const batches = ({ stdout }) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const withTools = { env: { PATH: `${path.join(ROOT, 'node_modules/.bin')}${path.delimiter}${process.env.PATH}` } };

function project(committed, changed) {
  const repo = Repo.create();
  repo.commit(committed);
  return repo.write(changed);
}

describe('running', () => {
  unixTest('each name arrives whole, at the end or at {files}', () => {
    const names = ['$(touch x).md', '-rf', 'a b.md', 'é\n"q".md'];
    const repo = project({}, Object.fromEntries(names.map((name) => [name, ''])));
    expect(batches(repo.cli(['run', '--', ...ECHO]))).toEqual([names.with(1, './-rf')]);
    expect(batches(repo.cli(['run', '--glob', 'a *', '--', ...ECHO, '{files}', '--last']))).toEqual([
      ['a b.md', '--last'],
    ]);
  });

  test('from a subfolder the tool runs there, with names that it can open', () => {
    const repo = project({}, { 'a/x.md': '', 'ab/y.md': '' });
    expect(batches(repo.cli(['-C', 'a', 'run', '--', ...ECHO]))).toEqual([['x.md', '../ab/y.md']]);
  });

  test('a long list is batched, and one failing batch fails the run', () => {
    const names = Array.from({ length: 2500 }, (_, index) => `${'n'.repeat(100)}${1000 + index}.md`);
    const repo = project({}, Object.fromEntries(names.map((name) => [name, ''])));
    const result = repo.cli([
      'run',
      '--',
      ...script(`${ECHO[2]}; if (process.argv[1].includes('1000')) process.exitCode = 7`),
    ]);
    expect(batches(result).length).toBeGreaterThan(1);
    expect([batches(result).flat(), result.status]).toEqual([names, 1]);
  });

  test('with nothing changed no tool starts, unless that is for want of a base', () => {
    const repo = project({ 'a.md': '' }, {});
    expect(repo.cli(['run', '--', 'not-installed'])).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('not started: no changed file is for it'),
    });
    repo.git('branch', '--move', 'topic');
    repo.write({ 'junk.txt': '' });
    expect(repo.cli(['run', '--glob', '*.md', '--', ...ECHO])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/--base.*--all/),
    });
    expect(batches(repo.cli(['run', '--all', '--', ...ECHO]))).toEqual([['a.md', 'junk.txt']]);
  });

  test('a dry run shows the commands, and a missing tool is an error', async () => {
    const repo = project({}, { 'a b.md': '' });
    expect(repo.cli(['run', '--dry-run', '--', 'absent', '-x'])).toMatchObject({
      status: 0,
      stdout: "absent -x 'a b.md'\n",
    });
    await expect(runScoped(['absent'], { cwd: repo.root })).rejects.toMatchObject({ code: 'TOOL_NOT_FOUND' });
    await expect(runScoped('node', { cwd: repo.root })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  });

  unixTest('tools are found in node_modules/.bin, and links are left out', () => {
    const repo = project(
      { '.gitignore': 'node_modules' },
      { 'node_modules/.bin/own': '#!/bin/sh\necho "$@"', 'sub/a.md': '' },
    );
    fs.chmodSync(repo.path('node_modules/.bin/own'), 0o755);
    fs.symlinkSync('../.gitignore', repo.path('sub/link.md'));
    expect(repo.cli(['-C', 'sub', 'run', '--', 'own'])).toMatchObject({
      stdout: 'a.md\n',
      stderr: expect.stringContaining('link.md'),
    });
  });

  unixTest('output streams live, and Ctrl-C reaches the tool', async () => {
    const tool = script(
      "process.on('SIGINT', () => { console.log('stopped'); process.exit(0) }); console.log('up'); setTimeout(() => {}, 50000)",
    );
    const child = spawn(process.execPath, [CLI, 'run', '--', ...tool], { cwd: project({}, { 'a.md': '' }).root });
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    const [[said], [status]] = await Promise.all([once(child.stdout, 'data'), once(child, 'exit')]);
    expect([String(said), status]).toEqual(['stopped\n', 130]);
  });
});

describe('strays', () => {
  const tool = script(
    "for (const f of ['a.md', 'clean.txt', 'dirty.txt', 'new.txt']) fs.writeFileSync(f, 'tool'); fs.rmSync('gone.txt'); fs.writeFileSync('same.txt', 'mine')",
  );
  async function run(options) {
    const repo = project(
      { 'clean.txt': 'old', 'dirty.txt': 'old', 'gone.txt': 'old' },
      { 'a.md': '', 'dirty.txt': 'mine', 'same.txt': 'mine' },
    );
    const index = repo.read('.git/index', 'hex');
    const result = await runScoped(tool, { cwd: repo.root, globs: ['*.md'], ...options });
    expect([result.exitCode, repo.read('.git/index', 'hex')]).toEqual([1, index]);
    return { repo, strays: result.strays };
  }

  test('are reported, even in a file that was already edited', async () => {
    const { repo, strays } = await run();
    expect(strays.map((stray) => `${stray.status} ${stray.path}`)).toEqual([
      'modified clean.txt',
      'modified dirty.txt',
      'deleted gone.txt',
      'added new.txt',
    ]);
    expect(repo.read('clean.txt')).toBe('tool');
  });

  test('are reverted on request where they were clean, and the copy is kept', async () => {
    const { repo, strays } = await run({ revertStrays: true });
    expect(strays.map((stray) => stray.reverted)).toEqual([true, false, true, true]);
    expect(['clean.txt', 'dirty.txt', 'gone.txt', 'a.md'].map((file) => repo.read(file))).toEqual([
      'old',
      'tool',
      'old',
      'tool',
    ]);
    expect(fs.existsSync(repo.path('new.txt'))).toBe(false);
    expect([strays[0], strays[3]].map((stray) => fs.readFileSync(stray.backup, 'utf8'))).toEqual(['tool', 'tool']);
  });

  test('a file that the tool only stopped ignoring is never removed', async () => {
    const repo = project({ '.gitignore': '.env' }, { 'a.md': '', '.env': 'secret' });
    fs.utimesSync(repo.path('.env'), 1, 1);
    const { strays } = await runScoped(script("fs.writeFileSync('.gitignore', '')"), {
      cwd: repo.root,
      revertStrays: true,
    });
    expect(strays).toContainEqual(expect.objectContaining({ path: '.gitignore', reverted: true }));
    expect([repo.read('.env'), repo.read('.gitignore')]).toEqual(['secret', '.env']);
  });
});

describe('presets', () => {
  const BAD = '#  Title\n\n\n\ntext   \n';
  const bystanders = Object.fromEntries(
    ['i.md', 'd.md', ...Array.from({ length: 51 }, (_, index) => `docs/${index}.md`)].map((name) => [name, BAD]),
  );

  test.each([
    ['markdownlint', '[id].md'],
    ['markdownlint', '!{i,d} #é.md'],
    ['prettier', '[id].md'],
    ['prettier', '!{i,d} #é.md'],
  ])('the real %s checks and repairs %s, and none of 53 bystanders', (preset, name) => {
    const repo = project({ ...bystanders, '.markdownlint-cli2.jsonc': '{ "globs": ["**/*.md"] }' }, { [name]: BAD });
    const { status, stdout, stderr } = repo.cli(['run', preset], withTools);
    expect([status, repo.read(name)]).toEqual([1, BAD]);
    // On Windows prettier colours a pipe too.
    expect(stripVTControlCharacters(stdout + stderr)).toContain(preset === 'prettier' ? `[warn] ${name}` : `${name}:1`);
    expect([repo.cli(['run', preset, '--fix'], withTools).status, repo.read(name)]).toEqual([0, '# Title\n\ntext\n']);
    expect(repo.git('diff', '--name-only')).toBe('');
  });

  (isInstalled('pwsh', '-Version') ? test : test.skip)(
    'the real pwsh hands each name to the analyzer literally',
    () => {
      // A stand-in for PSScriptAnalyzer that resolves -Path as it does, and reports what it was given.
      const standIn = `function Invoke-ScriptAnalyzer($Path, [switch]$Fix) {
      $file = (Resolve-Path $Path).Path
      if ($Fix) { [IO.File]::WriteAllText($file, 'repaired') }
      else { [pscustomobject]@{ ScriptPath = Split-Path -Leaf $file; Line = 1 } } }`;
      const env = { PSModulePath: new Folder().write({ 'PSScriptAnalyzer/PSScriptAnalyzer.psm1': standIn }).root };
      const names = ["$(exit 9); it's.ps1", '-Fix.PS1', '[id].psm1', 'a b,é.psd1'];
      const repo = project({ 'i.psm1': '' }, Object.fromEntries([...names, 'other.md'].map((name) => [name, ''])));
      const { status, stdout } = repo.cli(['run', 'psscriptanalyzer'], { env });
      expect([
        status,
        stdout
          .trim()
          .split(/\r?\n/)
          .map((line) => line.split(':1:')[0]),
      ]).toEqual([1, names]);
      expect(repo.cli(['run', 'psscriptanalyzer', '--fix'], { env }).status).toBe(0);
      expect([...names, 'i.psm1'].map((name) => repo.read(name))).toEqual([...names.map(() => 'repaired'), '']);
    },
  );
});

describe('blast-radius.config.json', () => {
  const configured = (config) =>
    project(
      { 'blast-radius.config.json': typeof config === 'string' ? config : JSON.stringify(config) },
      { 'sub/a.md': '# A\n', 'b.js': '' },
    );

  test('a bare run runs every tool, and ends with a summary', () => {
    const tools = [
      { name: 'fails', command: script('process.exit(3)'), globs: ['*.js'] },
      'markdownlint',
      { name: 'idle', command: 'absent --x', globs: '*.py' },
    ];
    const { status, stderr } = configured({ base: 'main', tools }).cli(['-C', 'sub', 'run'], withTools);
    expect(stderr).toMatch(/fails: failed on 1 file\nmarkdownlint: passed \(given 1 file\)\nidle: not started.*\n$/);
    expect(status).toBe(1);
  });

  test.each([
    [{ tool: [] }, 'tool is not a known key'],
    [{ base: 5 }, 'base is'],
    [{ version: 2 }, 'version is'],
    [{ tools: ['pretier'] }, 'tools[0] is "pretier"'],
    [{ tools: ['prettier', { name: 'x' }] }, 'tools[1].command is missing'],
    [{ tools: [{ name: 'x', command: 'a && b' }] }, 'tools[0].command has'],
    [{ tools: [{ name: 'x', command: ['a'], globs: ['*.{js'] }] }, 'tools[0].globs is'],
    ['{\n"tools": [,]}', 'line 2'],
    [{}, 'No tool'],
  ])('the mistake in %j is named', (config, message) => {
    expect(configured(config).cli(['run'])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
