'use strict';
// What every operation has in common: its options, its errors, and what is generated from it.
const fs = require('node:fs');
const api = require('..');
const { call } = require('../js/binding');
const { generatedFiles } = require('../scripts/generate');
const { Folder, ROOT, Repo, analysis, unixTest } = require('./support');

const project = new Folder(ROOT);
const failureOf = (action) =>
  Promise.resolve()
    .then(action)
    .then(
      () => undefined,
      (error) => error,
    );

test.each(Object.entries(generatedFiles()))('%s is current', (file, content) => {
  expect(project.read(file)).toBe(content);
});

test('the reference has a line on every code, and JavaScript raises no other', () => {
  const { ErrorCode, NoteCode } = call('describe', []).responses;
  const codes = [...ErrorCode.oneOf, ...NoteCode.oneOf].map((variant) => variant.const);
  const documented = project
    .read('docs/reference.md')
    .split('## Errors')[1]
    .match(/(?<=^\| `)[\w-]+(?=` \| \S)/gm);
  expect(documented).toEqual(codes);
  const sources = ['js', 'cli'].flatMap((folder) =>
    fs
      .readdirSync(project.path(folder), { recursive: true })
      .filter((file) => file.endsWith('.js'))
      .map((file) => project.read(`${folder}/${file}`)),
  );
  expect(codes).toEqual(expect.arrayContaining(sources.join().match(/(?<=codedError\(\s*')\w+/g)));
});

test('every type of the first release is still declared', () => {
  const released = `AcceptResult ApplyOptions Baseline BrokenItem BudgetReport BudgetUsed ChangeRequest ChangeResponse
    ChangedDependency ChangedFile ChangedOptions ChangedResult CheckOptions Commit CwdOptions Dependent DesignCacheEntry
    DesignChangeInfo DesignCheckResult DesignDifference DesignExtraction DesignExtractor DesignFreshness DesignOptions
    DesignStateResult Edit EditBudget EditCandidate EditResult FormatOptions Hotspot ImpactOptions ImpactResult ImpactStats
    ItemError ItemResult ListedPath McpCall McpServer Note Overlap PlanReading ProcessOptions Refinement RunResult ScanOptions
    ScanResult ScanSummary SkippedText StalenessOptions StalenessResult Stray TaskMetadata ToolOptions ToolResult UnresolvedImport`;
  const declared = project.read('index.d.ts').match(/(?<=^export (?:interface|type) )\w+/gm);
  expect(declared).toEqual(expect.arrayContaining(released.split(/\s+/)));
});

describe('an option', () => {
  const repo = Repo.create();
  repo.commit({ 'plan.md': analysis('a.js') });
  repo.write({ 'a.js': 'a' });
  const [cwd, edits] = [repo.root, [{ targetString: 'a', replacementString: 'b' }]];
  const CALLS = [
    ['warn_at', 'warnAt', (more) => api.checkBlastRadiusStaleness(null, 'a', '', [], more)],
    ['sinse', 'since', (more) => api.checkItem('plan.md', { cwd, ...more })],
    ['globs', 'glob', (more) => api.scanItems('.', { cwd, ...more })],
    ['include-uncommitted', 'includeUncommitted', (more) => api.scanItems('.', { cwd, ...more })],
    ['Short', 'short', (more) => api.acceptItem('plan.md', { cwd, ...more })],
    ['CWD', 'cwd', (more) => api.readPlan(repo.path('plan.md'), more)],
    ['colour', 'color', (more) => api.formatStaleness({ severity: 'none' }, more)],
    ['glob', 'globs', (more) => api.changedFiles({ cwd, ...more })],
    ['dry_run', 'dryRun', (more) => api.runScoped(['node', '-e', '', '--'], { cwd, ...more })],
    ['singal', 'signal', (more) => api.runScoped(['node', '-e', '', '--'], { cwd, ...more })],
    ['ttl_seconds', 'ttlSeconds', (more) => api.checkDesignBeforePhase0({}, () => 1, more)],
    ['cache_dir', 'cacheDir', (more) => api.detectDesignChange({}, () => 1, more)],
    ['header', 'headers', (more) => api.mcpExtractor({ url: 'http://127.0.0.1/', ...more })],
    ['tools', 'tool', (more) => api.mcpExtractor({ command: 'node' }, more)],
    ['dryrun', 'dryRun', (more) => api.change({ cwd, edits, ...more })],
    ['budgets', 'budget', (more) => api.applyEdits('a', edits, more)],
    ['max_depth', 'maxDepth', (more) => api.analyzeImpact(['a.js'], { cwd, ...more })],
    ['dropinonly', 'dropInOnly', (more) => api.vendor(new Folder().root, more)],
  ];

  test.each(CALLS)('written %s for %s is an error, and an unrelated one is not', async (wrong, right, action) => {
    expect(await failureOf(() => action({ [wrong]: true }))).toMatchObject({
      name: 'TypeError',
      code: 'INVALID_ARGUMENT',
      cause: expect.stringContaining(`.${wrong} is not a known key`),
      remedy: `Write ${right}.`,
    });
    expect(await failureOf(() => action({ requestId: 7, onDone() {}, [wrong]: undefined }))).toBeUndefined();
  });

  test('of the wrong type is named by its whole key', async () => {
    expect((await failureOf(() => api.runScoped([], { cwd, fix: 'yes' }))).cause).toMatch(/^options\.fix: /);
    expect((await failureOf(() => api.checkItem('plan.md', []))).cause).toMatch(/^options: .*expected an object/);
  });
});

describe('an error has a code, a cause and a remedy beside its message', () => {
  const expectWhole = (error, code) => {
    expect(error).toMatchObject({ code, cause: expect.stringMatching(/\S/), remedy: expect.stringMatching(/\S/) });
    expect(error.message).toContain(error.cause);
  };
  const { root: cwd } = new Folder();

  test.each([
    ['PATH_NOT_FOUND', () => api.checkItem('gone', { cwd })],
    ['NO_REPOSITORY', () => api.runScoped(['node'], { cwd })],
    ['INVALID_ARGUMENT', () => api.checkBlastRadiusStaleness(null, '', '', [], { warnAt: 0 })],
    ['INVALID_ARGUMENT', () => api.computeExtractionHash(new Map())],
  ])('when %s is thrown', async (code, action) => expectWhole(await failureOf(action), code));

  test.each([
    ['EXTRACTOR_FAILED', () => Promise.reject(Object.assign(new Error('No access'), { code: 'ECONNRESET' }))],
    ['EXTRACTOR_TIMEOUT', () => new Promise(() => {})],
    ['EMPTY_DESIGN', () => null],
  ])('when a design check gives %s', async (code, extractor) => {
    expectWhole(await api.checkDesignBeforePhase0({ design_url: 'a://b' }, extractor, { timeoutMs: 50 }), code);
  });

  test.each([
    ['USAGE', ['check', '--format', 'json']],
    ['PATH_NOT_FOUND', ['files', 'gone', '--format=JSON']],
    ['PATH_NOT_FOUND', ['design', 'check', 'gone.md', '--json']],
  ])('when %s is printed for %j', (code, args) => expectWhole(JSON.parse(new Folder().cli(args).stdout).error, code));
});

test("what the caller's own callback throws is passed on", async () => {
  const repo = Repo.create();
  repo.commit({ 'item/impact-analysis.md': analysis('a.js') });
  const thrown = new RangeError('mine');
  const onProgress = () => {
    throw thrown;
  };
  expect(await failureOf(() => api.scanItems('.', { cwd: repo.root, onProgress }))).toBe(thrown);
});

unixTest('a git that is too old is named, with the oldest that works', () => {
  const bin = new Folder().write({ git: '#!/bin/sh\n[ "$1" = --version ] && echo "git version 2.17.1" || exit 129\n' });
  fs.chmodSync(bin.path('git'), 0o755);
  const repo = Repo.create();
  repo.commit({ 'plan.md': analysis('a.js') });
  const env = { PATH: `${bin.root}:${process.env.PATH}` };
  expect(repo.cli(['changed'], { env }).stderr).toMatch(/2\.17\.1.*2\.18.*GIT_TOO_OLD/);
  expect(repo.cli(['check', 'plan.md'], { env })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/git-too-old: .*2\.18/),
  });
});
