'use strict';
const fs = require('node:fs');
const { vendor } = require('..');
const { createDemoRepository } = require('../scripts/demo-repository');
const { Folder, ROOT, Repo } = require('./support');

const project = new Folder(ROOT);

describe('the iSDLC examples, in a project with no packages', () => {
  const { root, items } = createDemoRepository(new Folder().root);
  const repo = new Repo(root);
  // Stands in for iSDLC's own file, to which the example is added.
  const original = `module.exports = { other: () => 'other', checkBlastRadiusStaleness: () => ({ severity: 'theirs' }),
    extractFilesFromImpactAnalysis: () => ['theirs'] };\n`;
  vendor('lib/blast-radius', { cwd: root });
  repo.commit({
    'lib/three-verb-utils.cjs': original + project.read('examples/isdlc/three-verb-utils.cjs'),
    'lib/build-handler.cjs': project.read('examples/isdlc/build-handler.cjs'),
  });
  const teammate = repo.clone();
  const handler = (folder, ...args) => folder.node(['lib/build-handler.cjs', ...args]).stdout;
  const answers = (folder) => {
    const code = `const before = Object.keys(require.cache).length;
      const utils = require('./lib/three-verb-utils.cjs');
      const read = (name) => fs.readFileSync('${items[2]}/' + name, 'utf8');
      [utils.other(), Object.keys(require.cache).length - before, utils.extractFilesFromImpactAnalysis(read('impact-analysis.md'))[0],
       utils.checkBlastRadiusStaleness(JSON.parse(read('meta.json')), 'now', read('impact-analysis.md'), null).severity].join()`;
    return folder.node(['-p', code]).stdout.trim();
  };

  test('use the binary where it is, and only once it is needed', () => {
    expect(answers(repo)).toBe('other,1,src/cart.js,warning');
    expect(handler(repo, items[0])).toBe('Next: build\n');
    expect(handler(repo, items[1])).toMatch(/^Note:[^]*src\/cart\.js[^]*Next: build/);
    expect(handler(repo, items[2], 'Q')).toMatch(/\[Q\][^]*Next: quick-scan/);
  });

  test('change nothing on [P]', () => {
    expect(handler(repo, items[2], 'P')).toMatch(/\[P\][^]*Next: build/);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test("fall back on the JavaScript in a teammate's checkout", () => {
    expect(answers(teammate)).toBe('other,1,theirs,theirs');
    expect(handler(teammate, items[2])).toBe('Next: the JavaScript check\n');
  });
});

test('the page for iSDLC maintainers shows those examples', () => {
  const names = fs.readdirSync(project.path('examples/isdlc'));
  expect(names).toContain('build-handler.cjs');
  for (const name of names) {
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
