'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { Folder, unixTest } = require('./support');
const { CONFIG, PLAN, connect, project, tool } = require('./support/mcp-client');

const range = (count) => Array.from({ length: count }, (_, index) => index);
const bytes = (result) => Buffer.byteLength(JSON.stringify(result));
const edit = (targetPath, targetString, replacementString) => ({ targetPath, targetString, replacementString });
const create = (targetPath) => ({ action: 'create', targetPath, content: '{}\n' });

/** Makes each call, and names the one that does not fail with `code`. */
async function expectErrors({ error }, code, calls) {
  for (const request of calls) expect([request, (await error(...request)).code]).toEqual([request, code]);
}

test('an argument that is not offered, or is malformed, is refused', async () => {
  const repo = project({ tools: [tool('mark', "fs.writeFileSync('ran', '')")] });
  await expectErrors(await connect(repo.root), 'INVALID_ARGUMENT', [
    ['run_checks', { argv: ['node', '--version'] }],
    ['run_checks', { env: { A: 'b' } }],
    ['run_checks', { output: 'inherit' }],
    ['run_checks', { revertStrays: true }],
    ['design_check', { paths: ['task.md'], source: { file: 'design.json' } }],
    ['design_check', { paths: ['task.md'], cacheDir: 'cache' }],
    ['plan_status', { options: {} }],
    ['plan_status', { maxTokens: 'many' }],
    ['changed_files', { cwd: 7 }],
    ['verify_plan', {}],
  ]);
  expect(repo.git('status', '--porcelain')).toBe('');
});

describe('the root', () => {
  let repo, outside;
  beforeAll(() => {
    [repo, outside] = [project({ design: { source: { file: 'design.json' } } }, { 'design.json': '{}' }), project()];
    if (!process.env.UNDER_WINE) fs.symlinkSync(outside.root, repo.path('link'), 'junction');
  });

  describe.each([
    ['a relative path', () => path.relative(repo.root, outside.root)],
    ['an absolute path', () => outside.root],
    ...(process.env.UNDER_WINE ? [] : [['a link', () => 'link']]),
  ])('is not left by %s', (_, wayOut) => {
    test('in cwd or in a path', async () => {
      const cwd = wayOut();
      await expectErrors(await connect(repo.root), 'OUTSIDE_ROOT', [
        ...['plan_status', 'changed_files', 'run_checks'].map((name) => [name, { cwd }]),
        ...['verify_plan', 'accept_plan'].map((name) => [name, { path: `${cwd}/${PLAN}` }]),
        ...['plan_status', 'design_check'].map((name) => [name, { paths: [`${cwd}/${PLAN}`] }]),
        ['impact', { files: ['src/cart.js', `${cwd}/src/cart.js`] }],
        ['change', { cwd, edits: [create('new.json')], dryRun: false }],
      ]);
      expect(outside.git('status', '--porcelain')).toBe('');
    });

    test('in an edit', async () => {
      const { callTool } = await connect(repo.root);
      for (const step of [
        create(`${wayOut()}/new.json`),
        edit(`${wayOut()}/src/pay.js`, 'fee = 1', 'fee = 2'),
        { action: 'move', targetPath: 'src/pay.js', to: `${wayOut()}/moved.js` },
      ]) {
        const result = await callTool({ name: 'change', arguments: { edits: [step], force: true, dryRun: false } });
        expect(JSON.stringify(result.structuredContent)).toMatch(/OUTSIDE_(ROOT|CWD)/);
      }
      expect(outside.git('status', '--porcelain')).toBe('');
    });
  });

  test('--root may be a subfolder, whose files alone are listed and checked', async () => {
    const repo = project({ tools: [tool('list', "console.log(process.argv.slice(1).join(' '))")] });
    repo.write({ 'top.js': '', 'src-other/near.js': '' });
    const { call, error } = await connect(new Folder().root, { flags: ['--root', repo.path('src')] });
    expect((await call('changed_files')).files).toMatchObject([{ path: 'src/cart.js' }]);
    expect((await call('run_checks')).files).toEqual(['src/cart.js']);
    expect((await call('run_checks', { all: true })).files).toEqual(['src/cart.js', 'src/cart.test.js', 'src/pay.js']);
    for (const cwd of ['..', '../src-other'])
      expect(await error('changed_files', { cwd })).toMatchObject({ code: 'OUTSIDE_ROOT' });
  });
});

test('a server that is started in a subfolder says so, lest an empty result pass for an all-clear', async () => {
  const repo = project();
  const part = await (await connect(repo.path('src'))).call('plan_status');
  expect(part).toMatchObject({ plans: [], scope: expect.stringContaining('keeps to src/ of the repository') });
  const whole = await (await connect(repo.root)).call('plan_status');
  expect([whole.plans.length, whole.scope]).toEqual([1, undefined]);
});

describe('change never writes a configuration, which names programs', () => {
  const BASE = '"base":"main"';
  async function expectRefused(repo, request) {
    const { error } = await connect(repo.root);
    expect(await error('change', { ...request, force: true, dryRun: false })).toMatchObject({ code: 'PROTECTED_FILE' });
    expect(repo.git('status', '--porcelain')).toBe('');
  }

  test.each([
    ['by an edit in a batch', { edits: [create('other.json'), edit(CONFIG, BASE, '"tools":[]')] }],
    ['by an edit without a path', { edits: [edit(undefined, BASE, '"tools":[]')] }],
    ['by creating a nested one', { cwd: 'src', edits: [create(CONFIG)] }],
    ['by a move', { edits: [{ action: 'move', targetPath: 'src/pay.js', to: `src/${CONFIG}` }] }],
    ['by a patch', { patch: `*** Begin Patch\n*** Add File: src/${CONFIG}\n+{}\n*** End Patch\n` }],
  ])('%s', (_, request) => expectRefused(project({ base: 'main' }), request));

  unixTest('through a link', () => {
    const repo = project({ base: 'main' });
    fs.symlinkSync(CONFIG, repo.path('alias.json'));
    repo.commit();
    return expectRefused(repo, { edits: [edit('alias.json', BASE, '"tools":[]')] });
  });
});

describe('a long result', () => {
  const many = Object.fromEntries(range(300).map((n) => [`assets/translated/file-${n}.txt`, `the text of ${n}\n`]));
  const chatty = (name, code) => tool(name, `console.log('${name} é\\n'.repeat(3000)); process.exitCode = ${code}`);
  let repo;
  beforeAll(() => {
    repo = project({ tools: [chatty('first', 0), chatty('second', 0), chatty('third', 1)] });
    repo.write({ ...many, 'src/pay.js': 'export const fee = 2;\n' });
  });

  async function cut(name, args) {
    const result = await (await connect(repo.root)).call(name, args);
    expect(bytes(result)).toBeLessThan(8000);
    expect(result.omitted).toContainEqual(expect.objectContaining({ at: expect.any(String) }));
    expect(result.hint).toMatch(/\w/);
    return result;
  }

  test('counts what it leaves out, and follows maxTokens', async () => {
    const { files, omitted } = await cut('changed_files');
    expect(omitted).toContainEqual({ at: expect.stringMatching(/files$/), count: 302 - files.length });
    const { call } = await connect(repo.root);
    expect(bytes(await call('changed_files', { maxTokens: 500 }))).toBeLessThan(2000);
    const whole = await call('changed_files', { maxTokens: 100_000 });
    expect([whole.files.length, whole.omitted, whole.hint]).toEqual([302, undefined, undefined]);
  });

  test('leads with a forbidden file, and keeps the totals', async () => {
    const { files, summary } = await cut('verify_plan', { path: PLAN });
    expect(files[0]).toMatchObject({ path: 'src/pay.js', verdict: 'forbidden' });
    expect(summary).toMatchObject({ forbidden: 1, unplanned: 300 });
  });

  test('leads with a failed tool, and keeps some of its output', async () => {
    const { exitCode, tools } = await cut('run_checks');
    expect([exitCode, tools[0]]).toMatchObject([1, { name: 'third', output: expect.stringContaining('third é') }]);
  });

  test('leads with a failed edit', async () => {
    const good = range(60).map((n) => edit(`assets/translated/file-${n}.txt`, 'the text', 'other words'));
    const { status, edits } = await cut('change', { edits: [...good, edit('src/pay.js', 'no such line', 'x')] });
    expect([status, edits[0]]).toMatchObject(['partial_success', { outcome: 'not_found', path: 'src/pay.js' }]);
  });
});
