'use strict';
// What a plan says that was not so on its first day.
const { planStatus } = require('..');
const { Repo } = require('./support');
const { FILES, fence, plan, project } = require('./support/judge');

const LONG = `${'log(1);\n'.repeat(80)}function sendReceipt(order) {\n  mail(order);\n}\n`;
const SHOP = { ...FILES, 'src/mail.js': LONG, '.gitignore': 'build/\n' };
const FIRST_DAY = ['missing', 'unknown-name', 'unknown-quote', 'wrong-lines', 'already-exists'];

function fresh(text, others = {}) {
  const repo = Repo.create();
  repo.commit(SHOP);
  return repo.write({ 'docs/plans/p.md': text, ...others });
}

async function mistakes(repo) {
  const [result] = (await planStatus({ cwd: repo.root, paths: ['docs/plans/p.md'] })).plans;
  expect(['none', 'info']).toContain(result.severity);
  return result.findings
    .filter(({ kind }) => FIRST_DAY.includes(kind))
    .map(({ kind, message }) => `${kind}: ${message}`);
}

test.each([
  [
    '- Modify: `src/carts.js`',
    'missing: src/carts.js does not exist, and did not at the baseline. Nearest: src/cart.js.',
  ],
  ['- Modify: `src/cart.js`\n\nSee `src/tax.js`.', 'missing: src/tax.js does not exist, and did not at the baseline.'],
  ['- [ ] Update `taxFor()` in `src/tax.js`', 'missing: src/tax.js does not exist, and did not at the baseline.'],
  ['- Create: `src/cart.js`', 'already-exists: src/cart.js, which the plan creates, was there before the plan.'],
  [
    '- [ ] Update `computeTotals` in `src/cart.js`',
    'unknown-name: computeTotals is not in src/cart.js, nor in any other file. Nearest: computeTotal.',
  ],
  [
    '- [ ] Update `sendReceipt` in `src/cart.js`',
    'unknown-name: sendReceipt is not in src/cart.js. It is in src/mail.js.',
  ],
  [
    `- [ ] Update \`src/cart.js\`\n\n  Current code:\n\n${fence('js', 'return items.sum(withTax);').replace(/^/gm, '  ')}`,
    'unknown-quote: src/cart.js does not have "return items.sum(withTax);", and did not at the baseline.',
  ],
  ['- Modify: `src/cart.js:400-420`', 'wrong-lines: src/cart.js has no lines 400-420: it ends at line 12.'],
  [
    '- [ ] In `src/mail.js`, update `sendReceipt()` (lines 10-14)',
    'wrong-lines: sendReceipt is at lines 81-83 of src/mail.js, not at lines 10-14.',
  ],
])('%j', async (text, expected) => {
  expect(await mistakes(fresh(plan(text)))).toEqual([expected]);
});

test.each([
  ['an earlier task makes the file', '- [ ] Create `src/tax.js`\n- [ ] Modify `src/tax.js`'],
  [
    'an earlier task makes the name',
    '- [ ] Add `applyTax()` to `src/cart.js`\n- [ ] Extend `applyTax()` in `src/cart.js`',
  ],
  [
    'a sketch has the name',
    `${fence('js', 'function applyTax() {}')}\n\n- [ ] Update \`applyTax()\` in \`src/cart.js\``,
  ],
  ['a name from a dependency', '- [ ] Update `src/cart.js`, using `structuredClone()`'],
  ['tests for a file that is new', '- [ ] Add tests in `test/cart.test.js`\n- [ ] Update `src/cart.js`'],
  ['a file that may be there', '- [ ] Create or update `src/cart.js`'],
  ['what git ignores', '- Modify: `src/cart.js`\n\nSee `build/out/app.js`.'],
  ['lines that are about right', '- [ ] In `src/mail.js`, update `sendReceipt()` (around line 70)'],
  ['a finished task', '- [x] Modify `src/tax.js`\n- [ ] Update `src/cart.js`'],
])('no mistake: %s', async (_, text) => {
  expect(await mistakes(fresh(plan(text)))).toEqual([]);
});

test('what a plan beside it brings is no mistake, but what both take for granted is', async () => {
  const text = plan(
    '- Modify: `src/tax.js`',
    '- Modify: `src/fee.js`',
    '- [ ] Extend `applyCoupon()` in `src/cart.js`',
  );
  const other = plan('- Create: `src/tax.js`', '- Modify: `src/fee.js`', '- [ ] Add `applyCoupon()` to `src/cart.js`');
  expect(await mistakes(fresh(text, { 'docs/plans/first.md': other }))).toEqual([
    expect.stringMatching(/^missing: src\/fee/),
  ]);
});

test('what has come since is no longer a mistake', () => {
  const { repo, check } = project(plan('- [ ] Extend `applyTax()` in `src/cart.js`'));
  expect(check().findings).toMatchObject([{ kind: 'unknown-name', matters: false, symbol: 'applyTax', line: 3 }]);
  repo.commit({ 'src/cart.js': 'function applyTax() {}\n' });
  expect(check().findings.map(({ kind }) => kind)).not.toContain('unknown-name');
});

test('a brief shows them, and fails nothing', () => {
  const { status, stdout } = fresh(plan('- Create: `src/cart.js`')).cli(['status', 'docs/plans/p.md']);
  expect(stdout).toMatch(
    /^Note: .* has 1 place that may never have been true.\nNot so when the plan was written:\n +already-exists/,
  );
  expect(status).toBe(0);
});

test('the hook tells the agent when its plan is approved', () => {
  const repo = fresh('');
  const event = {
    hook_event_name: 'PostToolUse',
    tool_name: 'ExitPlanMode',
    session_id: 's',
    cwd: repo.root,
    tool_response: { plan: plan('- [ ] Update `sendReceipt` in `src/cart.js`') },
  };
  expect(JSON.parse(repo.cli(['hook', 'claude'], { input: JSON.stringify(event) }).stdout).hookSpecificOutput).toEqual({
    hookEventName: 'PostToolUse',
    additionalContext: expect.stringContaining('- line 3: sendReceipt is not in src/cart.js. It is in src/mail.js.'),
  });
});
