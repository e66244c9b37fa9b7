'use strict';
const path = require('node:path');
const { Folder, ROOT, Repo, exitOf } = require('./support');

const plan = (...lines) => `# Plan\n\n${lines.join('\n')}\n`;

/** As actions/checkout leaves a pull request: detached, on the merge of `discounts` into `main`. */
function checkout({ flags = [], installs = true } = {}) {
  const origin = Repo.create();
  origin.commit({
    '.gitignore': 'node_modules\n',
    'AGENTS.md': 'Receipts are printed by `src/receipt.js`.\n',
    'plans/discounts.md': plan('- [ ] Update `src/cart.js`', '', 'Do not modify `src/pay.js`.'),
    'plans/receipts.md': plan('- [ ] Extend `printReceipt()` in `src/receipt.js`'),
    'plans/search.md': plan('- [ ] Update `src/search.js`'),
    ...Object.fromEntries(['cart', 'pay', 'search'].map((name) => [`src/${name}.js`, 'exports.a = 1;\n'])),
    'src/receipt.js': 'function printReceipt() {}\n',
  });
  origin.git('switch', '--create', 'discounts');
  origin.commit({ 'src/cart.js': 'exports.a = 2;\n', 'src/pay.js': 'exports.a = 2;\n', 'src/receipt.js': null });
  origin.git('switch', 'main');
  origin.commit({ 'src/search.js': null });
  const repo = origin.clone(...flags);
  repo.git('switch', '--detach');
  if (flags.length === 0) repo.git('merge', '--no-ff', '--no-edit', 'origin/discounts');
  if (installs) {
    repo.installPackage();
  }
  return repo;
}

function act(repo, env = {}) {
  const runner = new Folder().write({ 'summary.md': '' });
  const event = {
    GITHUB_BASE_REF: 'main',
    GITHUB_HEAD_REF: 'discounts',
    GITHUB_STEP_SUMMARY: runner.path('summary.md'),
  };
  const result = repo.node([path.join(ROOT, 'scripts/action.js')], { env: { ...event, ...env } });
  return { status: exitOf(result), stdout: result.stdout, summary: runner.read('summary.md') };
}

test("it annotates what the pull request outdates and its own plan's verdicts, and passes", () => {
  const { status, stdout, summary } = act(checkout());
  expect(stdout).toMatch(/^::warning file=plans\/receipts\.md,line=3,/m);
  expect(stdout).toMatch(/^::\w+ file=plans\/discounts\.md,line=5,.*src\/pay\.js/m);
  expect(stdout).not.toContain('plans/search.md');
  expect(summary).toMatch(/receipts[^]*pay\.js/);
  expect(status).toBe(0);
});

test.each([
  ['never', 0],
  ['warning', 1],
  [' Forbidden, untouched ', 1],
  ['untouched', 0],
  ['warnings', 2],
])('fail-on %j exits %i', (input, status) => {
  expect(act(checkout(), { INPUT_FAIL_ON: input }).status).toBe(status);
});

test("it says so when no plan is the branch's own", () => {
  const { status, stdout } = act(checkout(), { GITHUB_HEAD_REF: 'other' });
  expect([status, stdout]).toEqual([0, expect.stringContaining('No plan was verified')]);
});

test('a named plan is verified, and is never an option', () => {
  const repo = checkout();
  expect(
    act(repo, { INPUT_PLAN: 'plans/receipts.md\r\nplans/discounts.md\n', INPUT_FAIL_ON: 'forbidden' }).status,
  ).toBe(1);
  expect(act(repo, { INPUT_PLAN: '--help' })).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(/--help.*PATH_NOT_FOUND/),
  });
});

test('a vendored copy needs no node_modules', () => {
  const [repo, tools] = [checkout({ installs: false }), new Folder()];
  expect(tools.cli(['vendor', 'copy']).status).toBe(0);
  expect(act(repo, { INPUT_VENDORED: tools.path('copy'), INPUT_FAIL_ON: 'warning' })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('file=plans/receipts.md'),
  });
});

test.each([
  ['a shallow clone', { flags: ['--depth=1'] }, 'fetch-depth: 0'],
  ['a checkout of the base itself', { flags: ['--branch=main'] }, 'nothing to check'],
  ['a project without the package', { installs: false }, 'npm ci'],
])('%s fails the step, with the remedy', (_, options, remedy) => {
  const { status, stdout } = act(checkout(options));
  expect([status, stdout]).toEqual([2, expect.stringMatching(new RegExp(`^::error .*${remedy}`))]);
});

test('with guides, it annotates the lines that the pull request makes untrue', () => {
  const repo = checkout();
  expect(act(repo).stdout).not.toContain('AGENTS.md');
  expect(act(repo, { INPUT_GUIDES: 'true' }).stdout).toMatch(/^::warning file=AGENTS\.md,line=1,.*src\/receipt\.js/m);
  expect(act(repo, { INPUT_GUIDES: 'yes' }).status).toBe(2);
});
