'use strict';
const { acceptItem, checkItem, findPlans, readPlan, scanItems } = require('..');
const { Folder, Repo, analysis, thrownBy } = require('./support');

const CONFIG = 'blast-radius.config.json';
const PLAN = analysis('src/a.js');
const PROSE = '# Why\n\nPeople asked for it.\n';
const tasks = (...marks) => `# Tasks\n\n${marks.map((mark) => `- ${mark} Update \`src/a.js\`\n`).join('')}`;
const status = (value) => `---\nstatus: ${value}\n---\n${PLAN}`;
const each = (paths, content) => Object.fromEntries(paths.map((path) => [path, content]));
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
const paths = (list) => list.map(({ path }) => path);
const codes = (result) => result.notes.map((note) => note.code);

function project(files) {
  const repo = Repo.create();
  repo.commit(files);
  return { repo, cwd: repo.root };
}

const found = (files) => findPlans({ cwd: project(files).cwd }).plans;

describe('findPlans', () => {
  test.each([
    ['isdlc', 'docs/requirements/REQ-1', ['impact-analysis.md'], ['tasks.md']],
    ['isdlc', 'docs/requirements/REQ-2', ['tasks.md', 'module-design.md'], ['implementation-notes.md', 'quality/a.md']],
    ['spec-kit', 'specs/001-cart', ['plan.md', 'tasks.md', 'spec.md'], ['checklists/ux.md']],
    ['spec-kit', 'specs/002-only-specified', ['spec.md'], []],
    ['openspec', 'openspec/changes/add-cart', ['proposal.md', 'tasks.md', 'design.md'], ['specs/cart/spec.md']],
    ['kiro', '.kiro/specs/cart', ['design.md', 'tasks.md', 'requirements.md'], []],
    ['bmad', '_bmad-output/specs/spec-cart', ['SPEC.md', 'stories/1-total.md'], []],
    ['plan', 'docs/plans/cart', ['plan.md', 'phase-1.md', 'notes.md'], ['completion-report.md']],
  ])('a %s folder is one plan: %s', (kind, path, read, unread) => {
    const meta = kind === 'isdlc' ? { 'meta.json': '{}' } : {};
    const documents = read.map((name) => `${path}/${name}`);
    expect(found(within(path, { ...each([...read, ...unread], PLAN), ...meta }))).toEqual([
      { path, kind, documents, state: 'open', reason: 'no mark of progress' },
    ]);
  });

  test('a file is a plan by its place', () => {
    const kinds = {
      '.agent/execplans/a.md': 'plan',
      '.claude/plans/a.md': 'plan',
      '.cursor/plans/a.plan.md': 'plan',
      '.planning/phases/01-cart/01-02-PLAN.md': 'gsd',
      'IMPLEMENTATION_PLAN.md': 'plan',
      'PLAN.md': 'plan',
      'PRPs/a.md': 'plan',
      '_bmad-output/implementation-artifacts/spec-cart.md': 'bmad',
      'docs/plans/a.md': 'plan',
      'docs/stories/1.2.cart.md': 'bmad',
      'docs/superpowers/plans/a.md': 'superpowers',
      'packages/shop/docs/plans/a.md': 'plan',
      'plans/001-a.md': 'plan',
      'tasks/backlog/cart/TASK-1.md': 'guardkit',
      'thoughts/shared/plans/a.md': 'plan',
    };
    const plans = found(each(Object.keys(kinds), status('draft')));
    expect(plans.map(({ path, kind, documents }) => [path, kind, documents])).toEqual(
      Object.entries(kinds).map(([path, kind]) => [path, kind, [path]]),
    );
  });

  const ITEM = 'docs/requirements/REQ-1';
  const GSD = '.planning/phases/01-cart/01-02';
  const STORIES = '_bmad-output/implementation-artifacts';
  const item = (meta) => within(ITEM, { 'impact-analysis.md': PLAN, 'meta.json': JSON.stringify(meta) });
  test.each([
    ['done', 'in the folder archive', { 'openspec/changes/archive/2026-01-02-cart/tasks.md': tasks('[ ]') }],
    ['done', 'in the folder done', { '.cursor/plans/done/a.md': PLAN }],
    ['done', 'in the folder completed', { 'tasks/completed/TASK-1.md': status('backlog') }],
    ['done', 'in the folder milestones', { '.planning/milestones/v1.0-phases/01-a/01-01-PLAN.md': PLAN }],
    ['done', 'its status is done', { [`${STORIES}/spec-cart.md`]: status("'done' # at last") }],
    ['done', 'its status is Shipped', { 'plans/a.md': `# Cart\n\n**Status:** Shipped\n\n${PLAN}` }],
    ['done', 'every required task is ticked (2 tasks)', { 'specs/001-a/tasks.md': tasks('[x]', '[X]') }],
    ['done', 'every required task is ticked (1 task)', { '.kiro/specs/a/tasks.md': tasks('[x]', '[ ]*') }],
    ['done', 'has the summary 01-02-SUMMARY.md', { [`${GSD}-PLAN.md`]: PLAN, [`${GSD}-SUMMARY.md`]: PROSE }],
    ['done', 'meta.json has build_completed_at', item({ build_started_at: 'then', build_completed_at: 'now' })],
    ['done', 'marked on line 2 of BACKLOG.md', { ...item({}), 'BACKLOG.md': `# All\n- [x] [Cart](${ITEM}/)\n` }],
    ['done', 'marked on line 1 of plans/README.md', { 'plans/001-a.md': PLAN, 'plans/README.md': '| 001 | DONE |\n' }],
    [
      'done',
      `marked on line 2 of ${STORIES}/sprint-status.yaml`,
      within(STORIES, { '1-2-cart.md': PLAN, 'sprint-status.yaml': 'development_status:\n  1-2-cart: done\n' }),
    ],
    ['in-progress', '1 of 3 tasks ticked', { 'openspec/changes/a/tasks.md': tasks('[x]', '[-]', '[ ]') }],
    ['in-progress', 'its status is In review', { 'plans/a.md': `---\nstatus: In review\n---\n${tasks('[x]')}` }],
    ['in-progress', 'in the folder in_progress', { 'tasks/in_progress/TASK-1.md': status('backlog') }],
    ['in-progress', 'meta.json has build_started_at', item({ build_started_at: 'then' })],
    [
      'in-progress',
      'has the summary 01-02-SUMMARY.md',
      { [`${GSD}-PLAN.md`]: PLAN, [`${GSD}-SUMMARY.md`]: status('partial') },
    ],
  ])('is %s: %s', (state, reason, files) => {
    expect(found(files)).toMatchObject([{ state, reason }]);
  });

  test.each([
    ['a finished analysis', item({ analysis_status: 'complete' })],
    ['an unticked line in the index', { ...item({}), 'BACKLOG.md': `- [ ] ${ITEM}/\n- [x] ${ITEM}0/\n` }],
    ['a finished design', { 'plans/a.md': status('Design complete') }],
    ['a finished phase', { 'plans/a.md': `${PLAN}\n## Phase 1\n\n**Status:** Done\n` }],
    ['a ticked checklist', within('specs/001-a', { 'plan.md': tasks('[x]'), 'tasks.md': tasks('[ ]') })],
    ["another plan's summary", { [`${GSD}-PLAN.md`]: PLAN, '.planning/phases/01-cart/01-01-SUMMARY.md': PROSE }],
  ])('stays open with %s', (_, files) => {
    expect(found(files)).toMatchObject([{ state: 'open' }]);
  });

  test('templates, prompts, indexes and build output are no plans, for a scan either', () => {
    const others = [
      ...['README.md', 'plan-template.md', 'templates/a.md', 'prompts/a.md'].map((name) => `docs/plans/${name}`),
      ...['.specify/templates/plan.md', 'openspec/specs/cart/spec.md', 'tasks/templates/TASK-0.md', 'docs/guide.md'],
      ...['build/docs/plans/a.md', 'node_modules/shop/docs/plans/a.md', 'tasks/backlog/guide.md'],
    ];
    const { cwd } = project({
      ...each([...others, 'docs/plans/build/a.md'], PLAN),
      ...each(['dist/meta.json', 'generated/meta.json'], '{"codebase_hash": "abc1234"}'),
      '.gitignore': 'dist\ngenerated\n',
    });
    expect(paths(findPlans({ cwd }).plans)).toEqual(['docs/plans/build/a.md']);
    expect(paths(scanItems('.', { cwd }).items)).toEqual(['docs/plans/build/a.md']);
  });

  test("another tool's meta.json is no item", () => {
    expect(found({ 'site/meta.json': '{"title": "Shop"}' })).toEqual([]);
  });

  test('an ignored plan counts in a known folder, of the root or of a package', () => {
    const plans = ['.claude/plans/a.md', 'shop/docs/plans/a.md'];
    const files = each([...plans, 'cache/docs/plans/a.md'], PLAN);
    expect(paths(found({ ...files, '.gitignore': '.claude\nplans\n', 'shop/package.json': '{}' }))).toEqual(plans);
  });

  test('looks beneath cwd, and needs no repository', () => {
    const files = each(['docs/plans/a.md', 'plans/b.md'], PLAN);
    expect(paths(findPlans({ cwd: project(files).repo.path('docs') }).plans)).toEqual(['plans/a.md']);
    expect(paths(findPlans({ cwd: new Folder().write(files).path('plans') }).plans)).toEqual(['b.md']);
  });

  test('a plan that cannot be read is open, and says why', () => {
    expect(found({ ...item({}), [`${ITEM}/meta.json`]: '{' })).toMatchObject([
      { path: ITEM, documents: [], state: 'open', reason: expect.stringContaining('not valid JSON') },
    ]);
  });
});

describe('the plans configuration', () => {
  const configured = (plans) => ({ [CONFIG]: JSON.stringify({ plans }) });

  test('include adds plans, ignored or not, and exclude wins', () => {
    const { cwd } = project({
      ...each(['rfcs/a.md', 'rfcs/draft.md', 'rfcs/a.js', 'mine/b.md', 'plans/c.md', 'plans/old/d.md'], PLAN),
      ...configured({ include: ['rfcs/*', 'mine/*.md'], exclude: ['rfcs/draft.md', 'plans/old'] }),
      '.gitignore': 'mine\n',
    });
    const expected = ['mine/b.md', 'plans/c.md', 'rfcs/a.md'];
    expect(paths(findPlans({ cwd }).plans)).toEqual(expected);
    expect(paths(scanItems('.', { cwd }).items)).toEqual(expected);
    expect(paths(findPlans({ cwd: `${cwd}/rfcs` }).plans)).toEqual(['a.md']);
  });

  test('the option warnAt replaces the configured one, and ignore adds to it', () => {
    const files = ['src/a.js', 'src/b.js', 'src/c.snap'];
    const { repo, cwd } = project({
      'plans/a.md': analysis(...files),
      ...configured({ warnAt: 2, ignore: ['*.snap'] }),
    });
    repo.commit(each(files, 'new'));
    const expected = { severity: 'warning', overlappingFiles: ['src/a.js', 'src/b.js'] };
    expect(checkItem('plans/a.md', { cwd })).toMatchObject(expected);
    expect(scanItems('plans', { cwd }).items).toMatchObject([expected]);
    expect(checkItem('plans/a.md', { cwd, warnAt: 3 }).severity).toBe('info');
    expect(checkItem('plans/a.md', { cwd, ignore: ['b.js'] }).overlappingFiles).toEqual(['src/a.js']);
  });

  test.each([
    [['docs'], 'plans is not an object'],
    [{ includes: [] }, 'plans.includes is not a known key'],
    [{ warnAt: 0 }, 'plans.warnAt is wrong'],
    [{ exclude: 7 }, 'plans.exclude is wrong'],
    [{ ignore: ['{a'] }, 'plans.ignore is wrong'],
  ])('%j is an error that names its key', (plans, message) => {
    const { cwd } = project({ 'plans/a.md': PLAN, ...configured(plans) });
    for (const call of [
      () => findPlans({ cwd }),
      () => scanItems('.', { cwd }),
      () => checkItem('plans/a.md', { cwd }),
    ])
      expect(thrownBy(call)).toMatchObject({ code: 'INVALID_CONFIG', message: expect.stringContaining(message) });
  });
});

describe('a folder of several documents', () => {
  const SOURCES = ['src/a.js', 'src/b.js', 'src/c.js'];
  const FEATURE = 'specs/001-cart';
  const feature = within(FEATURE, {
    'plan.md': PLAN,
    'tasks.md': '# Tasks\n\n- [ ] T001 Add a total to src/b.js\n',
    'spec.md': analysis('src/c.js'),
  });

  test('is read, checked, scanned and accepted as one', () => {
    const { repo, cwd } = project({ ...each(SOURCES, 'old'), ...feature });
    const head = repo.commit(each(SOURCES, 'new'));
    expect(readPlan(FEATURE, { cwd })).toMatchObject({
      files: [
        { path: 'src/a.js', document: `${FEATURE}/plan.md`, line: 7 },
        { path: 'src/b.js', document: `${FEATURE}/tasks.md`, line: 3 },
      ],
      references: [{ path: 'src/c.js', document: `${FEATURE}/spec.md`, line: 7 }],
    });
    const result = checkItem(FEATURE, { cwd });
    expect(result.overlaps).toMatchObject([
      { path: 'src/a.js', document: 'plan.md', line: 7 },
      { path: 'src/b.js', document: 'tasks.md', line: 3 },
    ]);
    expect(scanItems('.', { cwd }).items).toEqual([{ ...result, path: FEATURE }]);
    expect(acceptItem(FEATURE, { cwd })).toEqual({ file: `${FEATURE}/meta.json`, commit: head, previous: null });
    expect(checkItem(FEATURE, { cwd })).toMatchObject({ severity: 'none', baseline: { commit: head, source: 'meta' } });
    expect(findPlans({ cwd }).plans).toMatchObject([{ path: FEATURE, kind: 'spec-kit' }]);
  });

  test('its other documents give the entries when its lists name no file', () => {
    const { cwd } = project(within(FEATURE, { 'plan.md': PROSE, 'spec.md': PLAN }));
    expect(readPlan(FEATURE, { cwd }).files).toMatchObject([{ path: 'src/a.js', document: `${FEATURE}/spec.md` }]);
  });

  test('an analysis that names files is the only source, and a report never is one', () => {
    const others = { 'tasks.md': analysis('src/b.js'), 'code-review-report.md': analysis('src/c.js') };
    const { repo, cwd } = project(within('item', { 'meta.json': '{}', 'impact-analysis.md': PLAN, ...others }));
    expect(paths(readPlan('item', { cwd }).files)).toEqual(['src/a.js']);
    for (const content of [PROSE, null]) {
      repo.write({ 'item/impact-analysis.md': content });
      expect(paths(readPlan('item', { cwd }).files)).toEqual(['src/b.js']);
    }
  });
});

describe('readPlan', () => {
  const read = (text, files = []) =>
    readPlan('plan.md', { cwd: project({ ...each(files, 'x'), 'plan.md': text }).cwd });

  test.each([
    ['- Create: `src/a.js`', { action: 'create', lines: [], symbols: [], ticked: null }],
    [
      '- Modify: `src/a.js:12-40,55`',
      {
        action: 'modify',
        lines: [
          { start: 12, end: 40 },
          { start: 55, end: 55 },
        ],
      },
    ],
    ['- `src/a.js` (lines 3-9)', { action: null, lines: [{ start: 3, end: 9 }] }],
    ['- `src/a.js::{open,close}`', { symbols: ['open', 'close'] }],
    ['- `src/a.js` (new)', { action: 'create' }],
    ['| File | Change |\n|-|-|\n| `src/a.js` | Delete |', { action: 'delete' }],
    ['- [ ] Rename `src/a.js`', { action: 'rename', ticked: false }],
    ['- [x] Remove `total()` from `src/a.js`', { action: 'modify', symbols: ['total'], ticked: true }],
    ['- [x] Create `src/a.js`\n- [ ] Update `src/a.js`', { action: 'create', ticked: false }],
  ])('keeps what %j says', (text, details) => {
    expect(read(`## Files\n\n${text}\n`).files).toMatchObject([{ path: 'src/a.js', document: 'plan.md', ...details }]);
  });

  const TREE = ['src/a.js', 'src/cart.js', 'src/order_service.py', 'src/test.js', 'web/index.js', 'api/index.js'];
  test.each([
    ['a path', 'It calls src/cart.js, then web/index.js.', ['src/cart.js', 'web/index.js']],
    ['a name that fits one file', 'It calls cart.js and index.js.', ['src/cart.js']],
    ['a class name', 'OrderService does the sums.', ['src/order_service.py']],
    ['a module name set as code', 'We test the `cart`.', ['src/cart.js']],
    ['a fence', '```js\nimport { total } from "./cart.js";\n```', ['src/cart.js']],
    ['Chinese text', '金额来自src/cart.js，由OrderService汇总。', ['src/cart.js', 'src/order_service.py']],
    ['no ordinary word', 'We test the cart.', []],
    ['no absent file, entry or own name', 'See src/gone.js, a.js and plan.md.', []],
    ['nothing out of scope', 'It calls cart.js.\n\n## Out of scope\n\n- `src/cart.js`', []],
    ['nothing forbidden', 'Do not modify `src/cart.js`.', []],
  ])('references: %s', (_, text, expected) => {
    const { files, references } = read(`${PLAN}\n## Notes\n\n${text}\n`, TREE);
    expect([paths(files), paths(references)]).toEqual([['src/a.js'], expected]);
  });

  test('a reference has the line that first names it, and is no overlap', () => {
    const { repo, cwd } = project({ 'plan.md': `Like cart.js.\n\nSee src/cart.js.\n\n${PLAN}`, 'src/cart.js': 'old' });
    repo.commit({ 'src/cart.js': 'new' });
    expect(readPlan('plan.md', { cwd }).references).toEqual([{ path: 'src/cart.js', document: 'plan.md', line: 1 }]);
    expect(checkItem('plan.md', { cwd }).severity).toBe('none');
  });

  test('outside a repository there are entries and a note, but no references', () => {
    const result = readPlan('plan.md', { cwd: new Folder().write({ 'plan.md': PLAN }).root });
    expect([paths(result.files), result.references, codes(result)]).toEqual([['src/a.js'], [], ['no-repository']]);
  });
});

describe('a bare name that fits several files', () => {
  const [API, WEB, OWN, ROOT] = ['api/README.md', 'web/README.md', 'plans/README.md', 'README.md'];
  test.each([
    ['the one at the root', [API, WEB, ROOT], [], [ROOT], []],
    ["the one in the plan's folder", [API, WEB, OWN], ['api/a.js'], [OWN], []],
    ['the one beside another entry', [API, WEB], ['api/a.js'], [API], []],
    ['the one above another entry', [API, WEB], ['web/src/a.js'], [WEB], []],
    ['none of them, with a note', [API, WEB], ['cli/a.js'], [], ['ambiguous-name']],
  ])('means %s', (_, readmes, entries, overlapping, notes) => {
    const { repo, cwd } = project({ ...each(readmes, 'old'), 'plans/a.md': analysis('README.md', ...entries) });
    expect(codes(checkItem('plans/a.md', { cwd }))).toEqual([]);
    repo.commit(each(readmes, 'new'));
    const result = checkItem('plans/a.md', { cwd });
    expect([result.overlappingFiles, codes(result)]).toEqual([overlapping, notes]);
  });
});
