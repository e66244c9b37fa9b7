'use strict';
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { planStatus, checkItem, findPlans } = require('..');
const { Repo, exitOf } = require('./support');
const { plan, kinds, verdict } = require('./support/judge');

const PLAN = 'docs/plans/2026-03-01-gift-wrap.md';
const code = (name, body = 'return order.lines.length;') => `export function ${name}(order) {\n  ${body}\n}\n`;
const START = { 'src/order.js': code('priceOrder'), 'src/mail.js': code('sendReceipt'), 'README.md': '# Shop\n' };
const TASKS = ['- [ ] Create `src/wrap.js` with `wrapFee()`', '- [ ] Change `priceOrder` in `src/order.js` to call it'];
const TEXT = plan(...TASKS);
const WORK = { 'src/wrap.js': code('wrapFee'), 'src/order.js': code('priceOrder', 'return wrapFee(order);') };
const MOVED = { 'src/order.js': null, 'lib/order.js': WORK['src/order.js'] };
const RENAMED = { 'src/order.js': code('quoteOrder') };

function history(...steps) {
  const repo = Repo.create();
  repo.commit(START, 'Start');
  const commits = steps.map((files) => repo.commit(files));
  const status = (options) => planStatus({ cwd: repo.root, ...options });
  return { repo, commits, status };
}

describe('a built plan', () => {
  test('leaves the plans and the conflicts, with its commits and its evidence', async () => {
    const { commits, status } = history(
      { [PLAN]: TEXT, 'docs/plans/other.md': plan('- [ ] Tidy `src/order.js`') },
      WORK,
    );
    const { plans, built, conflicts, summary } = await status();
    expect(built).toEqual([{ path: PLAN, commits: [commits[1]], reason: expect.stringMatching(/^4 of 4 promises/) }]);
    expect([plans.map(({ path }) => path), conflicts, summary.total]).toEqual([['docs/plans/other.md'], [], 1]);
  });

  test.each([
    ['the code moves on', [{ [PLAN]: TEXT }, WORK, RENAMED]],
    ['the feature is removed', [{ [PLAN]: TEXT }, WORK, { ...START, 'src/wrap.js': null }]],
    ['the work moves the file that it edits', [{ [PLAN]: TEXT }, { ...WORK, ...MOVED }]],
    ['it came with its code', [{ [PLAN]: TEXT, ...WORK }, RENAMED]],
    ['it came after its code', [WORK, { [PLAN]: TEXT }, RENAMED]],
  ])('stays built when %s', async (_, steps) => {
    expect(await history(...steps).status()).toMatchObject({ plans: [], built: [{ path: PLAN }] });
  });

  test.each([
    ['Phase 2: Wrapping at the till', [], [PLAN]],
    ['Phase 2: Wrapping at the till (done)', [PLAN], []],
    ['Phase 2: Testing', [PLAN], []],
  ])('is told from one that stops before a last stage with no promise: %s', async (title, built, open) => {
    const text = `# Gift wrap\n\n## Phase 1: The fee\n\n${TASKS.join('\n')}\n\n## ${title}\n\nLet the cashier offer it.\n`;
    const result = await history({ [PLAN]: text }, WORK).status();
    expect([result.built, result.plans].map((plans) => plans.map(({ path }) => path))).toEqual([built, open]);
    expect(result.summary.warning).toBe(0);
  });

  test('gives its new names as the reason when few promises were kept', async () => {
    const names = Array.from({ length: 11 }, (_, n) => `giftField${n}`);
    const text = plan(
      `- [ ] Update \`src/order.js\`. An order now carries ${names.map((name) => `\`${name}\``).join(', ')}`,
      '- [ ] Update `src/mail.js`',
      '- [ ] Update `README.md`',
    );
    const work = { 'src/order.js': code('priceOrder', `return { ${names.map((name) => `${name}: 1`).join(', ')} };`) };
    const { built } = await history({ [PLAN]: text }, work).status();
    expect(built).toMatchObject([{ reason: expect.stringMatching(/^11 of the 11 new names/) }]);
  });

  test('is not one whose file to edit was deleted', async () => {
    const result = await history({ [PLAN]: TEXT }, { ...WORK, 'src/order.js': null }).status();
    expect(result).toMatchObject({ built: [], plans: [{ path: PLAN, progress: { kept: 2, total: 4 } }] });
  });

  test('says so once when it is named, and findPlans still reads marks only', async () => {
    const { repo, commits, status } = history({ [PLAN]: TEXT }, WORK);
    const [named] = (await status({ paths: [PLAN] })).plans;
    expect([named.state, ...verdict(named)]).toEqual(['built', 'info', 'already-built']);
    expect(named.findings[0].message).toContain(commits[1].slice(0, 7));
    expect(checkItem(PLAN, { cwd: repo.root, judge: 'content' }).findings).toEqual(named.findings);
    expect(findPlans({ cwd: repo.root }).plans[0].state).toBe('open');
  });

  test('is counted by the command, listed by --all, and left out by --base', () => {
    const { repo } = history({ [PLAN]: TEXT }, WORK);
    expect(repo.cli(['status']).stdout).toBe('No unfinished plan; 1 built plan (--all lists them).\n');
    expect(repo.cli(['status', '--all']).stdout).toMatch(/gift-wrap\.md +[0-9a-f]{7} +4 of 4 promises kept/);
    expect(repo.cli(['status', '--base', 'HEAD']).stdout).toBe('No unfinished plan.\n');
  });
});

describe('an open plan', () => {
  test.each([
    ['came with unrelated code', [{ [PLAN]: TEXT, 'src/a.js': code('a'), 'src/b.js': code('b') }, RENAMED]],
    ['has only a placeholder', [{ [PLAN]: TEXT }, { 'src/wrap.js': '// Later.\nexport {};\n' }, RENAMED]],
    ['is half built', [{ [PLAN]: TEXT }, { 'src/wrap.js': WORK['src/wrap.js'] }, RENAMED]],
  ])('is watched when it %s', async (_, steps) => {
    const { plans, built } = await history(...steps).status();
    expect([built, plans[0].severity]).toEqual([[], 'warning']);
    expect(kinds(plans[0])).toContain('name-gone');
  });

  test('counts its promises, and is watched by the last of many tasks', async () => {
    const numbers = [1, 2, 3, 4];
    const text = plan(...numbers.map((n) => `- [ ] Create \`src/part${n}.js\` with \`wrapPart${n}()\``), TASKS[1]);
    const parts = Object.fromEntries(numbers.map((n) => [`src/part${n}.js`, code(`wrapPart${n}`)]));
    const { repo, status } = history({ [PLAN]: text });
    expect((await status()).plans[0].progress).toEqual({ kept: 0, total: 6 });
    repo.commit(parts);
    expect((await status()).plans[0]).toMatchObject({ severity: 'none', progress: { kept: 8, total: 10 } });
    repo.commit({ ...RENAMED, 'src/part1.js': null });
    expect((await status()).plans[0].findings.filter(({ matters }) => matters)).toMatchObject([
      { symbol: 'priceOrder' },
    ]);
  });

  test('is neither built nor stale by its uncommitted work', async () => {
    const { repo, status } = history({ [PLAN]: TEXT });
    repo.write(WORK);
    expect(await status()).toMatchObject({ built: [], plans: [{ severity: 'none', progress: { kept: 4, total: 4 } }] });
  });

  test('may be built when it says little and a commit echoes its title', async () => {
    const { repo, status } = history({ [PLAN]: '# Gift wrap at checkout\n\nOffer it.\n' });
    repo.commit({ 'src/wrap.js': code('wrapFee') }, 'Offer gift wrap at checkout');
    expect(verdict((await status()).plans[0])).toEqual(['info', 'maybe-built']);
  });

  test.each(['Move the logs to S3', 'Merge S3-uploads-export (#12)'])(
    'does not own the commit "%s"',
    async (subject) => {
      const { repo, status } = history({ 'docs/plans/S3-uploads.md': plan(TASKS[1]) });
      repo.commit(RENAMED, subject);
      expect(verdict((await status()).plans[0])).toEqual(['warning', 'name-gone']);
    },
  );

  test('needs what a ticked task on the same file does not', async () => {
    const text = plan(
      '- [x] Add a comment to `src/order.js`',
      '- [ ] Make `src/mail.js` call `priceOrder` from `src/order.js`',
    );
    expect(verdict((await history({ [PLAN]: text }, RENAMED).status()).plans[0])).toEqual(['warning', 'name-gone']);
  });

  test('keeps a finding when its list is renumbered', async () => {
    const { repo, status } = history({ [PLAN]: plan('1. Step 1: Change `priceOrder` in `src/order.js`') });
    repo.commit({ 'src/order.js': code('priceOrder', 'return 0;') });
    repo.write({ [PLAN]: plan('* Step 1: Think', '* Step 2: Change `priceOrder` in `src/order.js`') });
    expect(verdict((await status()).plans[0])).toEqual(['warning', 'target-changed']);
  });

  test.each([
    ['ticked', (repo, text) => repo.write({ [PLAN]: text.replace('[ ]', '[x]') })],
    ['committed', (_, __, git) => [git('add', '.'), git('commit', '-qm', 'Add it')]],
  ])('keeps its date when it is first %s', async (_, act) => {
    const text = plan('- [ ] Tidy `src/mail.js`', TASKS[1]);
    const { repo, status } = history();
    // The other commits of these tests are dated before this.
    const written = new Date('2026-01-03');
    fs.utimesSync(repo.write({ [PLAN]: text }).path(PLAN), written, written);
    const env = { ...process.env, GIT_AUTHOR_DATE: '2026-01-04T00:00:00Z', GIT_COMMITTER_DATE: '2026-01-04T00:00:00Z' };
    const git = (...args) => execFileSync('git', args, { cwd: repo.root, env });
    repo.write(RENAMED);
    git('commit', '-qam', 'Rename');
    expect((await status()).plans[0].severity).toBe('warning');
    act(repo, text, git);
    expect((await status()).plans[0].severity).toBe('warning');
  });

  test.each([
    ['foresees', 'Add a discount to `src/quote.js`, which was `src/order.js`.', 'info'],
    ['was not told of', 'Add a discount to `src/order.js`.', 'warning'],
  ])('and the move of a prerequisite that it %s', async (_, task, severity) => {
    const path = '.planning/phases/02-quotes/02-02-PLAN.md';
    const { repo, status } = history({
      [path]: `---\nfiles_modified: [src/order.js]\ndepends_on: ["02-01"]\n---\n${task}\n`,
    });
    repo.commit({ 'src/order.js': null, 'src/quote.js': START['src/order.js'] }, 'refactor(02-01): rename');
    expect((await status()).plans[0].severity).toBe(severity);
  });

  test.each([
    ['(order, currency)', ['signature-changed']],
    ['(order, currency = "EUR")', []],
  ])('that calls a function which now takes %s', async (parameters, expected) => {
    const text = plan('- [ ] Make `src/mail.js` call `priceOrder(order)` from `src/order.js`');
    const { status } = history(
      { [PLAN]: text },
      { 'src/order.js': START['src/order.js'].replace('(order)', parameters) },
    );
    const { findings } = (await status()).plans[0];
    expect(findings.filter(({ matters }) => matters).map(({ kind }) => kind)).toEqual(expected);
  });
});

describe('other branches', () => {
  test('incoming says what a rebase will do, and changes nothing', async () => {
    const { repo, status } = history({ [PLAN]: TEXT });
    repo.git('branch', 'mine');
    repo.git('checkout', '-qb', 'theirs');
    repo.commit(RENAMED);
    repo.git('checkout', '-q', 'mine');
    expect((await status()).plans[0].severity).toBe('none');
    expect(verdict((await status({ incoming: 'theirs' })).plans[0])).toEqual(['warning', 'name-gone']);
    expect(exitOf(repo.cli(['status', '--incoming', 'theirs']))).toBe(1);
    expect(repo.read('src/order.js')).toBe(START['src/order.js']);
    await expect(status({ incoming: 'nowhere' })).rejects.toMatchObject({ code: 'BASE_NOT_FOUND' });
    await expect(status({ incoming: 'theirs', base: 'mine' })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  });

  test('a plan that cannot be judged fails only the branch that changes it', () => {
    const { repo } = history({ [PLAN]: '# Vision\n\nBe kind.\n' });
    repo.git('branch', 'base');
    repo.commit({ 'README.md': '# Shop!\n' });
    expect(exitOf(repo.cli(['status', '--base', 'base']))).toBe(0);
    repo.commit({ [PLAN]: '# Vision\n\nBe kinder.\n' });
    expect(exitOf(repo.cli(['status', '--base', 'base']))).toBe(1);
  });
});
