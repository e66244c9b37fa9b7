'use strict';
const fs = require('node:fs');
const { analyzeImpact } = require('..');
const { ROOT, Repo, unixTest } = require('./support');

const json = JSON.stringify;
const project = (files) => Repo.create().write(files);
const impact = (repo, file, options) => analyzeImpact([file], { cwd: repo.root, ...options });
const paths = (items) => items.map((item) => item.path);

/** The rule: an importer is among the dependents, or else it is listed. */
async function expectSeen(repo, target, importer) {
  const { dependents, unresolved } = await impact(repo, target);
  expect(paths([...dependents, ...unresolved])).toContain(importer);
}

/** Each row has a name, a target, its importer, the importer's text, and the other files. */
function followedOrListed(rows) {
  test.each(rows.map(([name, ...row]) => [name, row]))('%s', (_, [target, importer, text, others]) => {
    const content = target.endsWith('.go') ? 'package lib\n' : '';
    return expectSeen(project({ [target]: content, [importer]: text, ...others }), target, importer);
  });
}

describe('JavaScript', () => {
  const CONDITIONS = ['types', 'browser', 'development', 'import', 'require', 'default'];
  const conditions = Object.fromEntries(CONDITIONS.map((name) => [name, `./${name}.js`]));
  const lib = (manifest) => ({
    'package.json': json({ workspaces: ['lib'], dependencies: { lib: '*' } }),
    'lib/package.json': json({ name: 'lib', ...manifest }),
    ...Object.fromEntries(CONDITIONS.map((name) => [`lib/${name}.js`, ''])),
  });
  const nested = lib({ exports: { './*': { node: { import: './node/*.js' }, default: './default.js' } } });
  const aliased = (name) => `import { ${name} } from 'node:module';`;
  const jest = { 'package.json': json({ devDependencies: { jest: '30', vitest: '3', axios: '1' } }) };

  followedOrListed([
    ...CONDITIONS.flatMap((name) => [
      [`${name} in exports`, `lib/${name}.js`, 'a.js', "import 'lib'", lib({ exports: conditions })],
      [`${name} in imports`, `lib/${name}.js`, 'lib/a.js', "import '#x'", lib({ imports: { '#x': conditions } })],
    ]),
    ['a nested condition with a pattern', 'lib/node/x.js', 'a.js', "import 'lib/x'", nested],
    ['a folder beside a JSON file', 'd/index.ts', 'a.ts', "import './d'", { 'd.json': '{}' }],
    ['import.meta.glob', 'rules/x.ts', 'a.ts', "import.meta.glob('./rules/*.ts', { eager: true })"],
    ['import.meta.glob with a list', 'rules/in/x.ts', 'a.ts', "import.meta.glob(['./rules/**/*.ts', '!**/y.ts'])"],
    ['new URL', 'worker.js', 'a.js', "new Worker(new URL('./worker.js', import.meta.url))"],
    ['new URL without ./', 'x.wasm', 'a.js', "new URL('x.wasm', import.meta.url)"],
    ['a computed new URL', 'x.js', 'a.js', 'new URL(`./${name}.js`, import.meta.url)'],
    ['require.context', 'rules/in/x.js', 'a.js', "require.context('./rules', true, /\\.js$/)"],
    [
      'createRequire under another name',
      'x.cjs',
      'a.mjs',
      `${aliased('createRequire')} const load = createRequire(import.meta.url); load('./x.cjs')`,
    ],
    [
      'createRequire imported under another name',
      'x.cjs',
      'a.mjs',
      `${aliased('createRequire as make')} const load = make(import.meta.url); load('./x.cjs')`,
    ],
    [
      'createRequire at once',
      'x.cjs',
      'a.mjs',
      `${aliased('createRequire')} createRequire(import.meta.url)('./x.cjs')`,
    ],
    ...[
      ...[
        'mock',
        'doMock',
        'unmock',
        'requireActual',
        'requireMock',
        'createMockFromModule',
        'unstable_mockModule',
      ].map((name) => `jest.${name}`),
      ...['vi.mock', 'vi.doMock', 'vi.importActual', 'vi.importMock'],
    ].map((call) => [call, 'x.js', 'a.test.js', `${call}('./x')`, jest]),
    ['a manual mock', 'src/__mocks__/x.js', 'a.test.js', "jest.mock('./src/x')", { ...jest, 'src/x.js': '' }],
    ['a manual mock of a package', '__mocks__/axios.js', 'a.test.js', "require('axios')", jest],
    ['a JSDoc type', 'x.js', 'a.js', "/** @type {import('./x').T} */\nlet a;"],
    ['a JSDoc @import', 'x.js', 'a.js', "/** @import { T } from './x.js' */\nlet a;"],
    ['a triple-slash path', 'x.d.ts', 'a.ts', '/// <reference path="x.d.ts" />\n'],
    ['triple-slash types', 'x.d.ts', 'a.ts', '/// <reference types="./x" />\n'],
    ['Astro front matter', 'x.ts', 'a.astro', "---\nimport x from './x';\n---\n<p>{x}</p>\n"],
    ['an Astro script', 'x.ts', 'a.astro', "<p />\n<script>\nimport './x';\n</script>\n"],
    ['MDX', 'x.jsx', 'a.mdx', "# It's prose\n\nimport X from './x.jsx'\n\n<X />\n"],
    ["Vue's src", 'x.ts', 'a.vue', '<template><p /></template>\n<script lang="ts" src="./x.ts"></script>'],
    [
      "Vue's generic",
      'x.ts',
      'a.vue',
      '<script setup lang="ts" generic="T extends Map<string, number>">\nimport x from "./x";\n</script>',
    ],
    ...['file:', 'link:'].map((protocol) => [
      `a ${protocol} dependency under another name`,
      'lib/index.js',
      'app/a.js',
      "import 'alias'",
      {
        'app/package.json': json({ dependencies: { alias: `${protocol}../lib` } }),
        'lib/package.json': '{"name":"x"}',
      },
    ]),
  ]);

  unixTest.each([
    ['a linked file', 'app/x.js', '../lib/x.js', './x.js'],
    ['a linked folder', 'app/shared', '../lib', './shared/x.js'],
    ['a link in node_modules', 'app/node_modules/shared', '../../lib', 'shared/x.js'],
  ])('%s', (_, link, target, specifier) => {
    const repo = project({ '.gitignore': 'node_modules', 'lib/x.js': '', 'app/a.js': `import '${specifier}'` });
    fs.mkdirSync(repo.path('app/node_modules'));
    fs.symlinkSync(target, repo.path(link));
    return expectSeen(repo, 'lib/x.js', 'app/a.js');
  });
});

describe('Python', () => {
  const TEST = 'tests/test_a.py';
  const insert = (folder) => `import os, sys\nfrom pathlib import Path\nsys.path.insert(0, ${folder})\n`;
  const LIB = 'str(Path(__file__).parent.parent / "tools" / "lib")';
  const viaPath = (name, text, others) => [name, 'tools/lib/money.py', TEST, `${text}import money\n`, others];

  followedOrListed([
    [
      'a namespace package across src folders',
      'libs/money/src/acme/money.py',
      'libs/till/src/acme/till.py',
      'from acme import money\n',
      {
        'libs/money/pyproject.toml': '[project]\nname = "acme-money"\n',
        'libs/till/pyproject.toml': '[project]\nname = "acme-till"\ndependencies = ["acme-money"]\n',
      },
    ],
    ...Object.entries({
      'pyproject.toml': '[tool.pytest.ini_options]\npythonpath = [".", "tools/lib"]\n',
      'pytest.ini': '[pytest]\npythonpath = . tools/lib\n',
      'setup.cfg': '[tool:pytest]\npythonpath =\n  .\n  tools/lib\n',
    }).map(([file, text]) => viaPath(`pythonpath in ${file}`, '', { [file]: text })),
    ['pytest_plugins as a list', 'fixtures/db.py', 'conftest.py', 'pytest_plugins = ["fixtures.db"]\n'],
    ['pytest_plugins as a string', 'fixtures/db.py', TEST, 'pytest_plugins = "fixtures.db"\n'],
    ["a script's sibling", 'tools/bin/money.py', 'tools/bin/run.py', 'import money\n'],
    ["a script's sibling in a package", 'pkg/money.py', 'pkg/run.py', 'import money\n', { 'pkg/__init__.py': '' }],
    viaPath('sys.path with pathlib', insert(LIB)),
    viaPath('sys.path with os.path', insert('os.path.join(os.path.dirname(__file__), "..", "tools", "lib")')),
    viaPath('sys.path with a variable', `import sys\nfrom pathlib import Path\nlib = ${LIB}\nsys.path.append(lib)\n`),
    viaPath('sys.path in a conftest.py', '', { 'tests/conftest.py': insert(LIB) }),
    viaPath('sys.path that cannot be worked out', insert('os.environ["LIB"]')),
    ['import_module', 'pkg/x.py', 'a.py', 'import importlib\nimportlib.import_module("pkg.x")\n'],
    ['a bare import_module', 'pkg/x.py', 'a.py', 'from importlib import import_module\nimport_module("pkg.x")\n'],
    [
      'a relative import_module',
      'pkg/x.py',
      'pkg/a.py',
      'import importlib\nimportlib.import_module(".x", __package__)\n',
    ],
    ['a computed import_module', 'pkg/x.py', 'a.py', 'import importlib\nimportlib.import_module(f"pkg.{name}")\n'],
    ['mock.patch of a method', 'pkg/x.py', 'a.py', '@mock.patch(\n    "pkg.x.Mailer.send"\n)\ndef test(send): pass\n'],
    ['monkeypatch.setattr', 'pkg/x.py', 'a.py', "def test(monkeypatch):\n    monkeypatch.setattr('pkg.x.LIMIT', 1)\n"],
    ['a class in a setting', 'pkg/x.py', 'a.py', 'MIDDLEWARE = [\n    "django.x.Y",\n    "pkg.x.Login",\n]\n'],
    ['a module in a setting', 'pkg/x.py', 'a.py', "ROOT_URLCONF: str = 'pkg.x'\n"],
    ["Django's include", 'pkg/x.py', 'a.py', 'urlpatterns = [path("", include("pkg.x"))]\n'],
    ['__import__', 'pkg/x.py', 'a.py', '__import__("pkg.x")\n'],
  ]);

  test("a file's name in a setting is no module", async () => {
    const repo = project({ 'a.py': 'CONFIG = "b.json"\nlog = getLogger("pkg.x")\n', 'b.py': '', 'pkg/x.py': '' });
    for (const file of ['b.py', 'pkg/x.py']) {
      expect(await impact(repo, file)).toMatchObject({ dependents: [], unresolved: [] });
    }
  });

  test('an import that can name no project file is not listed', async () => {
    const repo = project({ 'a.py': 'import os, requests\nfrom yaml import load\n', 'b.py': '' });
    expect(await impact(repo, 'b.py')).toMatchObject({ dependents: [], unresolved: [], stats: { parsed: 2 } });
  });
});

describe('Go', () => {
  const imports = (name) => `package main\n\nimport _ "${name}"\n`;
  const embeds = (pattern) => `package main\n\nimport "embed"\n\n//go:embed ${pattern}\nvar files embed.FS\n`;
  const module = { 'go.mod': 'module shop\n' };
  const twins = {
    'one/go.mod': 'module shop\n',
    'two/go.mod': 'module shop\n',
    'one/lib/a.go': 'package lib\n',
    'two/lib/a.go': 'package lib\n',
  };
  const replaced = (directive) => ({
    'app/go.mod': `module app\n\nrequire example.invalid/lib v1.0.0\n\n${directive}\n`,
    'fork/go.mod': 'module fork\n',
  });

  followedOrListed([
    ['the first of two modules of one name', 'one/lib/a.go', 'one/main.go', imports('shop/lib'), twins],
    ['the second of them', 'two/lib/a.go', 'two/main.go', imports('shop/lib'), twins],
    ...[
      ['replace', 'replace example.invalid/lib => ../fork'],
      ['replace in a block', 'replace (\n\texample.invalid/lib v1.0.0 => ../fork // ours\n)'],
    ].map(([name, text]) => [name, 'fork/in/a.go', 'app/a.go', imports('example.invalid/lib/in'), replaced(text)]),
    ['go:embed of a file', 'x.txt', 'a.go', embeds('x.txt'), module],
    ['go:embed of a pattern', 'sql/x.sql', 'a.go', embeds('sql/*.sql'), module],
    ['go:embed of a folder', 'web/in/.x', 'a.go', embeds('all:web'), module],
    ['go:embed of a quoted name', 'x y.txt', 'a.go', embeds('z.txt "x y.txt"'), { ...module, 'z.txt': '' }],
  ]);

  test("a package's own tests are in tests, and so are its importers'", async () => {
    const repo = project({
      ...module,
      'lib/a.go': 'package lib\n',
      'lib/a_test.go': 'package lib\n',
      'lib/outer_test.go': 'package lib_test\n',
      'main.go': imports('shop/lib'),
      'main_test.go': 'package main\n',
      'other/a_test.go': 'package other\n',
    });
    const { tests } = await impact(repo, 'lib/a.go');
    expect(tests.toSorted()).toEqual(['lib/a_test.go', 'lib/outer_test.go', 'main_test.go']);
  });
});

describe('Rust', () => {
  const crate = (name, rest = '') => `[package]\nname = "${name}"\n${rest}\n`;
  const viaCrate = (name, text, dependencies, others) => [
    name,
    'money/src/tax.rs',
    'app/src/main.rs',
    text,
    {
      'money/Cargo.toml': crate('shop-money'),
      'money/src/lib.rs': 'pub mod tax;',
      'app/Cargo.toml': crate('app', dependencies),
      ...others,
    },
  ];
  const RENAMED = 'cash = { package = "shop-money", path = "../money" }';
  const PLAIN = '[dependencies]\nshop-money = { path = "../money" }';
  const PATHS = '#[cfg_attr(unix, path = "unix.rs")]\n#[cfg_attr(not(unix), path = "other.rs")]\nmod os;';
  const platforms = { 'Cargo.toml': crate('shop'), 'src/unix.rs': '', 'src/other.rs': '', 'src/os.rs': '' };

  followedOrListed([
    viaCrate('a renamed dependency', 'use cash::tax;', `[dependencies]\n${RENAMED}`),
    viaCrate('renamed in a table', 'use cash::tax;', '[dependencies.cash]\npackage = "shop-money"\npath = "../money"'),
    viaCrate('renamed for a target', 'use cash::tax;', `[target.'cfg(unix)'.dev-dependencies]\n${RENAMED}`),
    viaCrate('renamed by the workspace', 'use cash::tax;', '[dependencies]\ncash.workspace = true', {
      'Cargo.toml': `[workspace]\nmembers = ["*"]\n[workspace.dependencies]\n${RENAMED.replace('../', '')}\n`,
    }),
    ['extern crate', 'money/src/lib.rs', ...viaCrate('', '#[macro_use]\nextern crate shop_money;', PLAIN).slice(2)],
    viaCrate('extern crate as', 'extern crate shop_money as cash;\nuse cash::tax;', PLAIN),
    ...['unix', 'other', 'os'].map((name) => [`cfg_attr: ${name}`, `src/${name}.rs`, 'src/lib.rs', PATHS, platforms]),
  ]);

  test('a #[cfg(test)] module does not reach other modules', async () => {
    const repo = project({
      'Cargo.toml': crate('shop'),
      'src/lib.rs': 'mod cart; mod sample; mod till;',
      'src/sample.rs': '',
      'src/cart.rs': 'pub struct Cart;\n#[cfg(test)]\nmod tests { use crate::sample::*; }',
      'src/till.rs': 'use crate::cart::Cart;',
    });
    expect(paths((await impact(repo, 'src/sample.rs')).dependents)).toEqual(['src/cart.rs', 'src/lib.rs']);
  });
});

test('an answer shows only the unresolved imports that could concern the files', async () => {
  const repo = project({
    'x.js': '',
    'computed.js': 'require(name)',
    'elsewhere.js': "require('./gone')",
    'foreign.py': 'from . import (\n',
  });
  const { stdout, stderr } = repo.cli(['impact', 'x.js']);
  expect(stdout + stderr).toContain('computed.js');
  expect(stdout + stderr).not.toMatch(/elsewhere\.js|foreign\.py/);
  expect(paths((await impact(repo, 'x.js')).unresolved)).toEqual(['computed.js']);
});

describe('one source file cannot outlast the limit, take gigabytes or crash the host', () => {
  const measure = `const start = Date.now();
    require(${json(ROOT)}).analyzeImpact([process.argv[1]], { maxImpactTimeMs: 1000 }).then((result) =>
      console.log(JSON.stringify({ ...result, ms: Date.now() - start, mb: process.resourceUsage().maxRSS >> 10 })))`;

  test.each([
    [
      'Python comments',
      'py',
      () => `import x\ndef f():\n    a = 1\n${'    # commented out\n'.repeat(20_000)}    b = 1\n`,
    ],
    ['TypeScript comparisons', 'ts', () => `import './x';\nconst flags = [${'a<b,'.repeat(3000)}];`],
    ['nesting without brackets', 'js', () => `import './x';\nx = ${'a?b:'.repeat(3e6)}1`],
    ['a file over 16 MiB', 'js', () => `import './x';${' '.repeat(17 << 20)}`],
  ])('%s', (_, type, text) => {
    const [target, source] = [`x.${type}`, `a.${type}`];
    const repo = project({ [target]: '', [source]: text() });
    const { status, stdout } = repo.node(['-e', measure, target], { timeout: 10_000, killSignal: 'SIGKILL' });
    expect(status).toBe(0);
    const { dependents, unresolved, ms, mb } = JSON.parse(stdout);
    const refused = unresolved.filter(({ reason }) => ['too-complex', 'unreadable'].includes(reason));
    expect(paths([...dependents, ...refused])).toContain(source);
    expect(ms).toBeLessThan(4000);
    expect(mb).toBeLessThan(500);
  });
});
