'use strict';
const fs = require('node:fs');
const { createDemoRepository } = require('../scripts/demo-repository');
const { Folder, ROOT, Repo } = require('./support');

const project = new Folder(ROOT);

test('the iSDLC examples run in a project that has the package', () => {
  const { root, items } = createDemoRepository(new Folder().root);
  const repo = new Repo(root).write({ '.gitignore': 'node_modules', 'node_modules/.keep': '' });
  fs.symlinkSync(ROOT, repo.path('node_modules/blast-radius-native'), 'junction');
  fs.cpSync(project.path('examples/isdlc'), root, { recursive: true });
  const handler = (...args) => repo.node(['build-handler.cjs', ...args]).stdout;

  expect(handler(items[0])).toBe('Next: build\n');
  expect(handler(items[1])).toMatch(/^Note:[^]*src\/cart\.js[^]*Next: build/);
  expect(handler(items[2], 'Q')).toMatch(/\[Q\][^]*Next: quick-scan/);
  expect(handler(items[2], 'P')).toMatch(/\[P\][^]*Next: build/);
  expect(handler(items[2])).toBe('Next: build\n');
  expect(repo.node(['-p', "require('./three-verb-utils.cjs').checkBlastRadiusStaleness(null).severity"]).stdout).toBe(
    'none\n',
  );
});

test('the page for iSDLC maintainers shows those examples', () => {
  for (const name of fs.readdirSync(project.path('examples/isdlc'))) {
    expect(project.read('docs/isdlc.md')).toContain(project.read(`examples/isdlc/${name}`));
  }
});

test('index.d.ts declares exactly what is exported, and has no any', () => {
  const declarations = project.read('index.d.ts').replace(/\/\*\*[^]*?\*\//g, '');
  const declared = [...declarations.matchAll(/^export (?:declare )?(?:function|const) (\w+)/gm)].map(
    (match) => match[1],
  );
  expect(declared.sort()).toEqual(Object.keys(require('..')).sort());
  expect(declarations).not.toMatch(/\bany\b/);
});
