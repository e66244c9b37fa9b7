'use strict';
const os = require('node:os');
const path = require('node:path');
const { Folder, ROOT, Repo, isInstalled } = require('./support');

const env = {
  PATH: `${path.join(ROOT, 'node_modules/.bin')}${path.delimiter}${process.env.PATH}`,
  // HOME is a scratch folder here, in which rustup would find no toolchain.
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? path.join(os.userInfo().homedir, '.rustup'),
  RUSTUP_AUTO_INSTALL: '0',
};
const MISSING = {
  ruff: !isInstalled('ruff', '--version'),
  gofmt: !isInstalled('gofmt'),
  rustfmt: !isInstalled('rustfmt', '-V', { env }),
};
const testWith = (preset) => (MISSING[preset.replace('-format', '')] ? test.skip : test);

const json = JSON.stringify;
const all = (names, text) => Object.fromEntries(names.map((name) => [name, text]));
const eslintConfig = (...ignores) => `module.exports = ${json([{ ignores }, { rules: { 'prefer-const': 'error' } }])};`;
const crate = (edition) => `[package]\nname = "shop"\nversion = "0.1.0"\n${edition}\n`;
const run = (repo, ...args) => repo.cli(['run', ...args], { env });
/** The exit code and all the output, since a tool that never started fails too. */
function report(repo, ...args) {
  const { status, stdout, stderr } = run(repo, ...args);
  return [status, require('node:util').stripVTControlCharacters(stdout + stderr)];
}

function project(committed, changed) {
  const repo = Repo.create();
  repo.commit(committed);
  return repo.write(changed);
}

const TOOLS = {
  markdownlint: { type: 'md', bad: '#  Title\n', good: '# Title\n' },
  prettier: { type: 'js', bad: 'a  =  1\n', good: 'a = 1;\n' },
  eslint: {
    type: 'js',
    bad: 'let a = 1;\n',
    good: 'const a = 1;\n',
    setUp: { 'eslint.config.js': eslintConfig('unused') },
  },
  ruff: { type: 'py', bad: 'import os\n', good: '', setUp: { 'ruff.toml': '[lint]\nselect = ["F401"]\n' } },
  'ruff-format': { type: 'py', bad: 'a  =  1\n', good: 'a = 1\n' },
  gofmt: { type: 'go', bad: 'package  a\n', good: 'package a\n', setUp: { 'go.mod': 'module shop\n' } },
  rustfmt: { type: 'rs', bad: 'fn  f(){}\n', good: 'fn f() {}\n', setUp: { 'Cargo.toml': crate('edition = "2021"') } },
};

/** What each tool says of its bad text, and of one that it cannot parse. */
const DIAGNOSTICS = {
  markdownlint: [/MD019/],
  prettier: [/\[warn\] .*a b\.js/, /a\.js: SyntaxError/],
  eslint: [/prefer-const/, /Parsing error/],
  ruff: [/F401/, /invalid-syntax|SyntaxError/],
  'ruff-format': [/would (be )?reformat/i, /Failed to parse|invalid-syntax/],
  gofmt: [/^src.a b\.go$/m, /expected 'package'/],
  rustfmt: [/\+fn f\(\) \{\}/, /unclosed delimiter/],
};

describe.each(Object.entries(TOOLS))('the real %s', (preset, { type, bad, good, setUp }) => {
  const [finding, syntaxError] = DIAGNOSTICS[preset];

  testWith(preset)('checks, then repairs, the changed files and no others', () => {
    const names = ['src/a b', '[id]', '@at', '-dash', '(group)/{a,i}'].map((name) => `${name}.${type}`);
    const repo = project({ ...setUp, [`i.${type}`]: bad }, { ...all(names, bad), 'notes.unknown': '(  (' });
    const texts = () => names.map((name) => repo.read(name));
    expect([...report(repo, preset), texts()]).toEqual([1, expect.stringMatching(finding), names.map(() => bad)]);
    expect([run(repo, preset, '--fix').status, texts()]).toEqual([0, names.map(() => good)]);
    expect([run(repo, preset).status, repo.git('diff', '--name-only')]).toEqual([0, '']);
  });

  if (preset === 'markdownlint') return;
  testWith(preset)('fails on a file that it cannot parse, also with --fix', () => {
    const repo = project({ ...setUp }, { [`a.${type}`]: 'a b (\n' });
    const failure = [1, expect.stringMatching(syntaxError)];
    expect([report(repo, preset), report(repo, preset, '--fix')]).toEqual([failure, failure]);
    expect(repo.read(`a.${type}`)).toBe('a b (\n');
  });
});

describe("a preset skips what the project's own run would skip", () => {
  const markdownlint = (options) => ({ '.markdownlint-cli2.jsonc': json(options) });
  const web = { 'package.json': '{}', 'web/package.json': '{}' };
  const ruff = (text) => `${text}\n[lint]\nselect = ["F401"]\n`;

  // The preset, the rule, the files that state it, a file to skip, and one to repair.
  for (const [preset, rule, files, skipped, repaired] of [
    ['markdownlint', 'ignores', markdownlint({ ignores: ['vendor'] }), 'vendor/lib/[id].md', 'docs/a.md'],
    ['markdownlint', 'ignores in YAML', { '.markdownlint-cli2.yaml': 'ignores: [vendor]\n' }, 'vendor/a.md', 'a.md'],
    ['markdownlint', 'gitignore', { ...markdownlint({ gitignore: true }), '.gitignore': 'gen\n' }, 'gen/a.md', 'a.md'],
    [
      'markdownlint',
      'a named ignore file',
      { ...markdownlint({ gitignore: '.x' }), '.x': 'gen\n' },
      'gen/a.md',
      'a.md',
    ],
    ['markdownlint', 'a negation in globs', markdownlint({ globs: ['**/*.md', '!vendor'] }), 'vendor/a.md', 'a.md'],
    ['prettier', "a package's .prettierignore", { ...web, 'web/.prettierignore': 'gen\n' }, 'web/gen/a.js', 'gen/a.js'],
    [
      'prettier',
      "the root's .prettierignore, in a package with its own",
      { ...web, '.prettierignore': 'web/old.js\n', 'web/.prettierignore': 'gen\n' },
      'web/old.js',
      'web/a.js',
    ],
    ['prettier', '.gitignore', { ...web, '.gitignore': 'gen\n', 'web/.prettierignore': 'x\n' }, 'gen/a.js', 'web/a.js'],
    ['eslint', 'ignores', { 'eslint.config.js': eslintConfig('vendor') }, 'vendor/a.js', 'a.js'],
    ['eslint', "a package's ignores", { ...web, 'web/eslint.config.js': eslintConfig('gen') }, 'web/gen/a.js', 'a.js'],
    ['ruff', 'extend-exclude', { 'ruff.toml': ruff('extend-exclude = ["vendor"]') }, 'vendor/a.py', 'a.py'],
    ['ruff', "a package's exclude", { 'api/ruff.toml': ruff('exclude = ["gen"]') }, 'api/gen/a.py', 'gen/a.py'],
    ['ruff-format', 'exclude', { 'ruff.toml': 'exclude = ["gen"]' }, 'gen/a.py', 'a.py'],
    ['prettier', "a package's .gitignore", { ...web, 'web/.gitignore': 'gen\n' }, 'web/gen/a.js', 'web/a.js'],
    ['rustfmt', 'a vendored crate', { 'vendor/b/.cargo-checksum.json': '{}' }, 'vendor/b/src/lib.rs', 'src/lib.rs'],
    [
      'rustfmt',
      'a folder of tests that is no module',
      { 'tests/common/mod.rs': '' },
      'tests/ui/a.rs',
      'tests/common/a.rs',
    ],
    ['rustfmt', 'a module under skip', { 'src/lib.rs': '#[rustfmt::skip]\nmod made;\n' }, 'src/made/a.rs', 'src/a.rs'],
    ['gofmt', 'vendor', {}, 'vendor/example.invalid/lib/a.go', 'a.go'],
    ['gofmt', 'testdata', {}, 'parser/testdata/a.go', 'parser/a.go'],
  ]) {
    testWith(preset)(`${preset}: ${rule}`, () => {
      const { bad, good, setUp } = TOOLS[preset];
      const repo = project({ ...setUp, ...files }, { [skipped]: bad });
      repo.git('add', '--force', skipped);
      expect(run(repo, preset).status).toBe(0);
      repo.write({ [repaired]: bad });
      expect([run(repo, preset, '--fix').status, repo.read(skipped), repo.read(repaired)]).toEqual([0, bad, good]);
    });
  }
});

test('prettier checks a tracked file that a .gitignore outside any package names', () => {
  const repo = project({ 'lib/.gitignore': '*.js\n' }, { 'lib/a.js': TOOLS.prettier.bad });
  repo.git('add', '--force', 'lib/a.js');
  expect(report(repo, 'prettier')).toEqual([1, expect.stringMatching(/\[warn\] lib.a\.js/)]);
});

test("a configured repair replaces the preset's own", () => {
  const tools = [{ name: 'prettier', fix: 'prettier --write --no-semi' }];
  const repo = project({ 'blast-radius.config.json': json({ tools }) }, { 'a.js': TOOLS.prettier.bad });
  expect([run(repo, '--fix').status, repo.read('a.js')]).toEqual([0, 'a = 1\n']);
});

test('eslint does not warn of files that it ignores or has no configuration for', () => {
  const repo = project({ 'eslint.config.js': eslintConfig('vendor') }, all(['vendor/a.js', 'a.ts', 'b.js'], ''));
  const { status, stdout } = run(repo, 'eslint', '--', '--max-warnings', '0', '--format', 'json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    0,
    [{ filePath: expect.stringMatching(/b\.js$/), messages: [] }],
  ]);
});

testWith('ruff')('ruff only checks, even where its configuration says to fix', () => {
  const repo = project({ 'ruff.toml': `fix = true\n${TOOLS.ruff.setUp['ruff.toml']}` }, { 'a.py': 'import os\n' });
  expect([...report(repo, 'ruff'), repo.read('a.py')]).toEqual([1, expect.stringContaining('F401'), 'import os\n']);
});

describe('rustfmt', () => {
  const { bad, setUp } = TOOLS.rustfmt;

  testWith('rustfmt')('neither checks nor rewrites a module that did not change', () => {
    const repo = project({ ...setUp, 'src/child.rs': bad }, { 'src/lib.rs': 'mod child;\n' });
    expect(run(repo, 'rustfmt').status).toBe(0);
    repo.write({ 'src/lib.rs': 'mod  child;\n' });
    expect(run(repo, 'rustfmt', '--fix').status).toBe(0);
    expect([repo.read('src/lib.rs'), repo.read('src/child.rs')]).toEqual(['mod child;\n', bad]);
  });

  testWith('rustfmt')("uses each crate's edition and rustfmt.toml", () => {
    const repo = project(
      {
        'Cargo.toml': '[workspace]\nmembers = ["*"]\n\n[workspace.package]\nedition = "2021"\n',
        'rustfmt.toml': 'tab_spaces = 2\n',
        'heir/Cargo.toml': crate('edition.workspace = true'),
        'old/Cargo.toml': crate(''),
        'own/Cargo.toml': crate('edition = "2018"'),
        'own/.rustfmt.toml': 'hard_tabs = true\n',
      },
      { ...all(['heir/src/lib.rs', 'own/src/lib.rs'], 'async fn f(){g();}\n'), 'old/src/lib.rs': 'fn async(){g();}\n' },
    );
    expect(run(repo, 'rustfmt', '--fix').status).toBe(0);
    expect(['heir', 'old', 'own'].map((name) => repo.read(`${name}/src/lib.rs`))).toEqual([
      'async fn f() {\n  g();\n}\n',
      'fn async() {\n  g();\n}\n',
      'async fn f() {\n\tg();\n}\n',
    ]);
  });
});

describe('the real tsc', () => {
  const tsconfig = (options) =>
    json({ compilerOptions: { strict: true, types: [], lib: ['es5'], ...options }, include: ['src'] });
  const [GOOD, BAD] = ['export const a = 1;\n', 'export const a: string = 1;\n'];

  test('checks the whole project of a changed file, with its options', () => {
    const repo = project(
      { 'web/tsconfig.json': tsconfig(), 'web/src/b.ts': "import { a } from './a';\na.toFixed();\n" },
      { 'web/src/a.ts': 'export let a: number | undefined;\n' },
    );
    const { status, stdout, stderr } = run(repo, 'tsc');
    expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/b\.ts.*undefined/)]);
  });

  test.each([[{}], [{ incremental: true }], [{ composite: true }]])(
    'with %j it writes nothing, and leaves out other projects and excluded files',
    (options) => {
      const repo = project(
        { 'web/tsconfig.json': tsconfig(options), 'api/tsconfig.json': tsconfig(), 'api/src/a.ts': BAD },
        { 'web/src/a.ts': GOOD, 'web/scratch.ts': BAD },
      );
      expect([...report(repo, 'tsc', '--fix', '--', '--listFiles'), repo.git('ls-files', '--others')]).toEqual([
        0,
        expect.stringContaining('web/src/a.ts'),
        'web/scratch.ts\nweb/src/a.ts',
      ]);
    },
  );

  test('a tsconfig.json that only has references does not pass unchecked', () => {
    const solution = json({ files: [], references: [{ path: './tsconfig.app.json' }] });
    const repo = project(
      { 'tsconfig.json': solution, 'tsconfig.app.json': tsconfig({ composite: true }) },
      { 'src/a.ts': BAD },
    );
    const { status, stdout, stderr } = run(repo, 'tsc');
    expect(status).toBe(1);
    expect(stdout + stderr).toMatch(/TS2322|references/);
  });
});

(isInstalled('pwsh', '-Version') ? test : test.skip)(
  'PSScriptAnalyzer gets the root settings file and the arguments after --',
  () => {
    const standIn = `function Invoke-ScriptAnalyzer($Path, $Settings, $Severity, [switch]$Fix) {
      [pscustomobject]@{ ScriptPath = "$Severity $((Import-PowerShellDataFile $Settings).Mark)"; Line = 1 } }`;
    const modules = new Folder().write({ 'PSScriptAnalyzer/PSScriptAnalyzer.psm1': standIn });
    const repo = project({ 'PSScriptAnalyzerSettings.psd1': "@{ Mark = 'ours' }" }, { 'deep/a.ps1': '' });
    const { status, stdout } = repo.cli(['run', 'psscriptanalyzer', '--', '-Severity', 'Error'], {
      env: { PSModulePath: modules.root, POWERSHELL_TELEMETRY_OPTOUT: '1' },
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining('Error ours')]);
  },
);

describe('the tests that a change reaches', () => {
  const commandsOf = (repo, ...args) =>
    JSON.parse(run(repo, ...args, '--dry-run', '--json').stdout).tools.flatMap(({ commands }) =>
      commands.map((words) => words.slice(1)),
    );

  test('are run by the real jest, and no others', () => {
    const failing = (name) => `test('${name}', () => expect(require('./${name}')).toBe(1));`;
    const files = {
      'package.json': '{}',
      'a.js': 'module.exports = 1;',
      'b.js': '',
      'a.test.js': failing('a'),
      'b.test.js': failing('b'),
    };
    expect(report(project(files, { 'a.js': 'module.exports = 2;' }), 'jest')).toEqual([
      1,
      expect.stringContaining('1 failed, 1 total'),
    ]);
    expect(report(project(files, { 'a.js': 'module.exports = 2 - 1;' }), 'jest')[0]).toBe(0);
  });

  test('are given to go by their folders, and to pytest by name', () => {
    const files = {
      'go.mod': 'module m\n',
      'cart/a.go': 'package cart\n',
      'cart/a_test.go': 'package cart\n',
      'main_test.go': 'package main\nimport _ "m/cart"\n',
      'other/b_test.go': 'package other\n',
      'tax.py': '',
      'test_tax.py': 'import tax\n',
      'test_other.py': '',
    };
    const repo = project(files, { 'cart/a.go': 'package cart\nvar A int\n', 'tax.py': 'A = 1\n' });
    expect(commandsOf(repo, 'go', 'test')).toEqual([['test', '.', './cart']]);
    expect(commandsOf(repo, 'pytest')).toEqual([['test_tax.py']]);
    expect(
      commandsOf(repo, '--glob', '*.go', '--dry-run', '--json', '--', 'go', 'vet', '{dirs}')[0].slice(0, 2),
    ).toEqual(['vet', './cart']);
  });
});

test('tsc passes a composite project, and writes nothing into it', () => {
  const compilerOptions = { composite: true, declarationMap: true, emitDeclarationOnly: true, types: [], lib: ['es5'] };
  const repo = project({ 'tsconfig.json': json({ compilerOptions }) }, { 'a.ts': 'export const a: number = 1;' });
  expect([run(repo, 'tsc').status, repo.git('status', '--porcelain')]).toEqual([0, '?? a.ts']);
  expect(report(repo.write({ 'a.ts': 'export const a: string = 1;' }), 'tsc')).toEqual([
    1,
    expect.stringContaining('TS2322'),
  ]);
});
