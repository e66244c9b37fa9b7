'use strict';
// The drop-in check and the backlog scan, beside bench/baseline.js.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, capture } = require('../scripts/shell');
const baseline = require('./baseline');
const { atMost, inTurn, median, report, reportRatio, seededRandom } = require('./measure');
const { generateRepository, git } = require('./repositories');

const ROUNDS = 41;

/**
 * An analysis of the usual size, about 15 KB.
 * @param {string[]} files
 */
function analysisOf(files) {
  const table = `| File | Change | Notes |\n|---|---|---|\n${files.map((file) => `| \`${file}\` | Modify | Extend the handler and its options |\n`).join('')}`;
  const prose =
    'The handler reads its options once and passes them on, so that later phases see the same values.\n\n'.repeat(12);
  const others = ['Entry Points', 'Dependencies', 'Test Coverage', 'Risk Assessment', 'Recommendations'];
  return `# Impact Analysis\n\n## Summary\n\n${prose}### Directly Affected Files\n\n${table}\n${others.map((title) => `## ${title}\n\n${prose}${table}\n`).join('')}`;
}

/**
 * @param {{ root: string, paths: string[] }} repository
 * @param {{ back: number, floor: number, goal: number }[]} rows By the number of commits back.
 * @param {string} [peer] A module that exports the same function.
 */
function compareFirstCalls({ root, paths }, rows, peer = path.join(__dirname, 'baseline.js')) {
  let peak = 0;
  for (const { back, ...marks } of rows) {
    const hash = git(root, ['rev-parse', '--short', `HEAD~${back}`]);
    /** @type {(implementation: string) => { first: number, warm: number, extraMegabytes: number, changed: number }} */
    const sample = (implementation) =>
      JSON.parse(
        capture(
          process.execPath,
          [path.join(__dirname, 'first-call.js'), implementation, hash, analysisOf(paths.slice(0, 15)), '3'],
          { cwd: root },
        ),
      );
    const rounds = Array.from({ length: ROUNDS }, () => [ROOT, peer].map(sample));
    assert.equal(
      rounds[0][0].changed,
      git(root, ['diff', '--no-renames', '--name-only', hash, 'HEAD']).split('\n').length,
    );
    /** @param {'first' | 'warm'} key */
    const medians = (key) => [0, 1].map((side) => median(rounds.map((round) => round[side][key])));
    reportRatio(`${back} back, require and first call`, medians('first'), marks);
    reportRatio(`${back} back, warm call`, medians('warm'), { floor: 1.5, goal: 2 });
    peak = Math.max(peak, ...rounds.map(([ours]) => ours.extraMegabytes));
  }
  report('peak extra memory', `${peak.toFixed(0)} MB`, atMost(peak, { floor: 100, goal: 100 }));
}

/** @param {{ root: string, paths: string[] }} repository */
async function compareScan({ root, paths }) {
  const { scanItems } = require('..');
  const random = seededRandom(7);
  const commits = git(root, ['rev-list', '--abbrev-commit', 'HEAD']).split('\n');
  const items = Array.from({ length: 200 }, (_, index) => path.join(root, 'items', `REQ-${index}`));
  for (const item of items) {
    fs.mkdirSync(item, { recursive: true });
    fs.writeFileSync(
      path.join(item, 'meta.json'),
      JSON.stringify({ codebase_hash: commits[1 + random(commits.length - 1)] }),
    );
    fs.writeFileSync(
      path.join(item, 'impact-analysis.md'),
      analysisOf(Array.from({ length: 15 }, () => paths[random(paths.length)])),
    );
  }
  const loop = () => {
    for (const item of items) {
      const [meta, analysis] = ['meta.json', 'impact-analysis.md'].map((name) =>
        fs.readFileSync(path.join(item, name), 'utf8'),
      );
      baseline.checkBlastRadiusStaleness(JSON.parse(meta), commits[0], analysis, null, { cwd: root });
    }
  };
  const scan = () => assert.equal(scanItems('items', { cwd: root }).summary.fallback, 0);
  reportRatio('scanItems, 200 items', await inTurn(3, scan, loop), { floor: 10, goal: 10 });
}

/** @param {string} root A clone of iSDLC, whose own function is the peer. */
function compareWithIsdlc(root) {
  console.log("iSDLC's repository, against its own function");
  const rows = [
    { back: 1, floor: 3, goal: 5 },
    { back: 10, floor: 3, goal: 4.5 },
    { back: 100, floor: 9, goal: 12 },
    { back: 500, floor: 9, goal: 12 },
  ];
  const paths = git(root, ['ls-files', 'src/claude/hooks']).split('\n');
  compareFirstCalls({ root, paths }, rows, path.join(root, 'src/claude/hooks/lib/three-verb-utils.cjs'));
}

module.exports = async () => {
  console.log('4,000 files, 1,000 commits');
  const steady = generateRepository({ files: 4000, commits: 1000, lines: 40, checkout: true });
  compareFirstCalls(steady, [
    { back: 1, floor: 3, goal: 5 },
    { back: 10, floor: 3, goal: 4.5 },
  ]);
  await compareScan(steady);
  console.log('4,000 files, 1,000 commits that also add, delete and rename files');
  const churning = generateRepository({ files: 4000, commits: 1000, lines: 40, churn: true, checkout: true });
  compareFirstCalls(churning, [
    { back: 100, floor: 7, goal: 12 },
    { back: 500, floor: 12, goal: 12 },
  ]);
  await compareScan(churning);
  console.log('100,000 files, 1,000 commits of 5 files');
  compareFirstCalls(generateRepository({ files: 100_000, commits: 1000, lines: 1 }), [
    { back: 1, floor: 3, goal: 5 },
    { back: 20, floor: 2.5, goal: 4 },
    { back: 1000, floor: 1.6, goal: 2 },
  ]);
  if (process.env.BENCH_ISDLC) compareWithIsdlc(path.resolve(process.env.BENCH_ISDLC));
};
