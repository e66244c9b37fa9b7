'use strict';
// Edits, beside diff-match-patch, the MCP filesystem server and Gemini CLI's matcher.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { scratchFolder } = require('../scripts/shell');
const { atLeast, atMost, inTurn, percentile, report, reportRatio, seededRandom, time } = require('./measure');
const { ownHome, requirePeer } = require('./peers');
const { generateRepository } = require('./repositories');

const { applyEdits, change } = require('..');

/** @param {number} index */
const functionLines = (index) => [
  `// Receive the totals of order ${index}`,
  `function total${index}(order, options) {`,
  `  const amount = order.lines.reduce(add, ${index * 7});`,
  `  return round(amount, options.digits${index % 13});`,
  '}',
];
const LINES = Array.from({ length: 2000 }, (_, index) => functionLines(index)).flat();
const TEXT = `${LINES.join('\n')}\n`;

/** @param {string} targetString */
const editOf = (targetString) => [{ targetString, replacementString: `${targetString} // edited` }];

const ABSENT = Array.from({ length: 20 }, (_, line) => `  await queue.push(job${line}, { retries: ${line} });`).join(
  '\n',
);

/**
 * Loads an ES module that its package may not export.
 * @param {string} file
 */
const importPeer = (file) => import(String(pathToFileURL(path.join(__dirname, 'node_modules', file))));

async function compareMiss() {
  const DiffMatchPatch = requirePeer('diff-match-patch');
  const ours = () => assert.equal(applyEdits(TEXT, editOf(ABSENT)).status, 'no_results');
  /** @param {{ Match_Distance?: number }} settings */
  const peerWith = (settings) => {
    const peer = Object.assign(new DiffMatchPatch(), settings);
    return () => peer.patch_apply(peer.patch_make(ABSENT, ABSENT.replaceAll('retries', 'tries')), TEXT);
  };
  // The patch carries no position, and by default only the first few hundred characters are within reach.
  const [own, widened, usual] = await inTurn(15, ours, peerWith({ Match_Distance: TEXT.length }), peerWith({}));
  reportRatio('20-line miss (diff-match-patch, whole text)', [own, widened], { floor: 3, goal: 3 });
  reportRatio('20-line miss (diff-match-patch, default)', [own, usual], { floor: 1, goal: 1 });
}

/** Its matcher alone, in memory: the tool around it would go on to ask a model about a miss. */
async function compareGemini() {
  const { calculateReplacement } = await importPeer('@google/gemini-cli-core/dist/src/tools/edit.js');
  // This turns its usage statistics off. Its other telemetry is never started.
  const config = { getUsageStatisticsEnabled: () => false };
  const present = functionLines(1400).slice(0, 3).join('\n');
  /** @type {[label: string, target: string, places: number, floor: number][]} */
  const cases = [
    ['3-line hit, other indentation', present.replace('\n  ', '\n\t'), 1, 0.55],
    ['3-line miss', ABSENT.split('\n').slice(0, 3).join('\n'), 0, 1],
    // It skips its fuzzy stage for a target this long.
    ['20-line miss', ABSENT, 0, 1],
  ];
  for (const [label, target, places, floor] of cases) {
    const edits = editOf(target);
    const params = { old_string: target, new_string: edits[0].replacementString };
    const ours = () => assert.equal(applyEdits(TEXT, edits).status, places ? 'success' : 'no_results');
    const peer = async () =>
      assert.equal((await calculateReplacement(config, { currentContent: TEXT, params })).occurrences, places);
    reportRatio(`${label} (Gemini CLI)`, await inTurn(15, ours, peer), { floor, goal: 1 });
  }
}

/**
 * For a peer that runs in this process.
 * @param {() => Promise<void>} action
 */
async function inOwnHome(action) {
  const home = ownHome();
  const before = Object.keys(home).map((key) => ({ key, value: process.env[key] }));
  Object.assign(process.env, home);
  try {
    await action();
  } finally {
    for (const { key, value } of before) {
      if (value === undefined) delete process.env[key];
      else process.env[key] = value;
    }
  }
}

async function compareExactHit() {
  const cwd = scratchFolder('bench');
  fs.writeFileSync(path.join(cwd, 'a.js'), TEXT);
  const server = await importPeer('@modelcontextprotocol/server-filesystem/dist/lib.js');
  const edits = editOf(LINES[7001]);
  const ours = async () => assert.equal((await change({ cwd, targetPath: 'a.js', edits })).status, 'success');
  const peer = () =>
    server.applyFileEdits(
      path.join(cwd, 'a.js'),
      [{ oldText: edits[0].targetString, newText: edits[0].replacementString }],
      true,
    );
  reportRatio('dry run, exact hit (MCP filesystem server)', await inTurn(41, ours, peer), { floor: 3, goal: 3 });
}

async function checkTimeCap() {
  const line = '    total = total + price; // add the price of the line\n';
  const text = Buffer.from(line.repeat(1e7 / line.length)).toString();
  const targets = [
    line.repeat(4).replace('add the', 'add teh'),
    line.repeat(20).replaceAll('    ', '\t'),
    `${line.repeat(3)}total = 0;`,
  ];
  for (const maxParseTimeMs of [100, 1000]) {
    const times = [];
    for (const target of targets)
      times.push(await time(() => applyEdits(text, editOf(target), { budget: { maxParseTimeMs } })));
    const slowest = Math.max(...times);
    report(
      `10 MB of like lines, cap ${maxParseTimeMs} ms`,
      `slowest ${slowest.toFixed(0)} ms`,
      atMost(slowest / maxParseTimeMs, { floor: 1.2, goal: 1.2 }),
    );
  }
}

/**
 * 70% exact hits, 20% with other spacing, 5% with a typo and 5% misses. "Every stage" is the same
 * edit plus one that goes through all three matching stages, with or without impact analysis.
 */
async function compareStaging() {
  const { root: cwd } = generateRepository({ files: 2000, commits: 20, lines: 20, checkout: true });
  fs.writeFileSync(path.join(cwd, 'a.js'), TEXT);
  const random = seededRandom(13);
  /** @type {Record<string, number[]>} */
  const times = { staged: [], matching: [], impact: [] };
  for (let round = 0; round < 200; round++) {
    const exact = functionLines(random(2000)).slice(0, 3).join('\n');
    const [spaced, typo, miss] = [
      exact.replace('\n  ', '\n\t'),
      exact.replace('Receive', 'Recieve'),
      exact.replace('reduce', 'fold'),
    ];
    const edits = editOf(round % 20 < 14 ? exact : round % 20 < 18 ? spaced : round % 20 < 19 ? typo : miss);
    const everyStage = round % 20 < 18 ? [...editOf(miss), ...edits] : edits;
    times.staged.push(await time(() => change({ cwd, targetPath: 'a.js', edits })));
    times.matching.push(await time(() => change({ cwd, targetPath: 'a.js', edits: everyStage })));
    times.impact.push(await time(() => change({ cwd, targetPath: 'a.js', edits: everyStage, includeImpact: true })));
  }
  const [staged, matching, impact] = Object.values(times).map((values) => percentile(values, 0.95));
  /** @param {number} peer */
  const figure = (peer) =>
    `${staged.toFixed(2)} ms vs ${peer.toFixed(2)} ms: ${(100 - (100 * staged) / peer).toFixed(0)}% less`;
  report(
    'mixed P95 (every stage, with impact)',
    figure(impact),
    atLeast(100 - (100 * staged) / impact, { floor: 40, goal: 40 }),
  );
  report(
    'mixed P95 (every matching stage only)',
    figure(matching),
    atLeast(100 - (100 * staged) / matching, { floor: 0, goal: 40 }),
  );
}

module.exports = async () => {
  for (const step of [compareMiss, compareExactHit, checkTimeCap, compareStaging]) await step();
  await inOwnHome(compareGemini);
};
