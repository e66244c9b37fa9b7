'use strict';
const { checkBlastRadiusStaleness: check, extractFilesFromImpactAnalysis: extract } = require('..');
const { Folder, analysis, thrownBy } = require('./support');

const META = { codebase_hash: 'old1234' };
const FIVE = ['a.js', 'b.js', 'c.js', 'd.js', 'e.js'];
const NONE = {
  stale: false,
  severity: 'none',
  overlappingFiles: [],
  changedFileCount: 0,
  blastRadiusFileCount: 0,
  originalHash: 'old1234',
  currentHash: 'new5678',
  fallbackReason: null,
};
const fallback = (fallbackReason) => ({ ...NONE, stale: true, severity: 'fallback', fallbackReason });
const ODD_VALUES = [
  undefined,
  null,
  0,
  7,
  NaN,
  true,
  '',
  'x\0',
  '\ud800',
  1n,
  Symbol('s'),
  [],
  {},
  () => {},
  Buffer.from('a'),
];

test('extraction gives [] for anything but a string', () => {
  for (const value of ODD_VALUES) expect(extract(value)).toEqual([]);
  expect(extract(analysis('b.js', './a.js', 'b.js'))).toEqual(['b.js', 'a.js']);
});

test('a document over 16 MiB yields no paths', () => {
  expect(extract(analysis('a.js').padEnd(16 * 2 ** 20))).toEqual(['a.js']);
  expect(extract(analysis('a.js').padEnd(16 * 2 ** 20 + 1))).toEqual([]);
});

test.each([[null], ['abc1234'], [{}], [{ codebase_hash: '' }], [{ codebase_hash: 0 }]])('meta %j is none', (meta) => {
  expect(check(meta, 'new5678', analysis('a.js'), ['a.js'])).toEqual({ ...NONE, originalHash: null });
});

test('the steps come in the order of the contract', () => {
  expect(check(META, 'old1234', null, 'not a list')).toEqual({ ...NONE, currentHash: 'old1234' });
  expect(check(META, 'new5678', '', 'not a list')).toEqual(fallback('no-impact-analysis'));
  expect(check(META, 'new5678', '# Nothing', 'not a list')).toEqual(fallback('no-parseable-table'));
  expect(check(META, 'new5678', 42, [])).toEqual(fallback('no-parseable-table'));
  expect(thrownBy(() => check(META, 'new5678', analysis('a.js'), 'a.js'))).toMatchObject({
    name: 'TypeError',
    code: 'INVALID_ARGUMENT',
  });
  expect(check({ codebase_hash: 'abc1234' }, 'new5678', analysis('a.js'), null, { cwd: new Folder().root })).toEqual({
    ...fallback('git-diff-failed'),
    originalHash: 'abc1234',
    blastRadiusFileCount: 1,
  });
});

test.each([
  [0, 'none'],
  [1, 'info'],
  [3, 'info'],
  [4, 'warning'],
])('%i overlaps are %s', (count, severity) => {
  const overlappingFiles = FIVE.slice(0, count).reverse();
  expect(check(META, 'new5678', analysis(...FIVE), [...overlappingFiles, 'z.js'])).toEqual({
    ...NONE,
    stale: count > 0,
    severity,
    overlappingFiles,
    changedFileCount: count + 1,
    blastRadiusFileCount: 5,
  });
});

test('the result is plain and writable, with its keys in order', () => {
  const result = check(META, undefined, null);
  expect(Object.keys(result)).toEqual(Object.keys(NONE));
  result.severity = 'info';
  expect(result.severity).toBe('info');
});

test('a given list matches as written; duplicates overlap once and non-strings only count', () => {
  const changed = ['x/a.js', 'lib/deep/b.js', 7, null, 'test/c.test.js', 'lib/deep/b.js', 'app/i/page.tsx'];
  expect(
    check(META, 'new5678', analysis('a.js', 'lib/', 'test/*.test.js', 'app/[id]/page.tsx'), changed),
  ).toMatchObject({
    overlappingFiles: ['lib/deep/b.js', 'test/c.test.js'],
    changedFileCount: 7,
  });
});

test('hashes are echoed as given, and no odd value throws', () => {
  for (const stored of ODD_VALUES) {
    for (const other of ODD_VALUES) {
      const result = check({ codebase_hash: stored }, other, other, []);
      expect(result.originalHash).toBe(stored || null);
      expect(result.currentHash).toBe(other);
    }
  }
  const hostile = {
    get codebase_hash() {
      throw new Error('no');
    },
  };
  expect(check(hostile, 'new5678', analysis('a.js')).severity).toBe('fallback');
});

test.each([
  ['abc1234', 'abc1234def0', 'none'],
  ['ABC1234DEF0', 'abc1234', 'none'],
  [1234567, '12345678', 'none'],
  ['abc123', 'abc1234', 'fallback'],
  ['old1234', 'old12345', 'fallback'],
])('stored %s against %s with no analysis is %s', (stored, current, severity) => {
  expect(check({ codebase_hash: stored }, current, null).severity).toBe(severity);
});

test('warnAt moves the line, and a bad option is named', () => {
  expect(check(META, 'x', analysis('a.js'), ['a.js'], { warnAt: 1, cwd: null }).severity).toBe('warning');
  expect(thrownBy(() => check(META, 'x', '', [], { warnAt: 0 })).message).toContain('warnAt');
  expect(thrownBy(() => check(META, 'x', '', [], { cwd: 5 })).message).toContain('options.cwd');
});
