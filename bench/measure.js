'use strict';
// Timing and reporting. Every figure is a ratio to a peer that ran in turn with us.

/**
 * @param {number[]} values
 * @param {number} share
 */
const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];

/** @param {number[]} values */
const median = (values) => percentile(values, 0.5);

/**
 * Milliseconds that one call takes.
 * @param {() => unknown} action
 */
async function time(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/**
 * The median time of each action, run in turn so that a busy moment hurts all alike.
 * @param {number} rounds
 * @param {(() => unknown)[]} actions
 */
async function inTurn(rounds, ...actions) {
  /** @type {number[][]} */
  const times = actions.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, action] of actions.entries()) times[index].push(await time(action));
  }
  return times.map(median);
}

/**
 * @typedef {object} Marks
 * @property {number} floor Has been reached, with room for a noisy machine. Losing it fails the run.
 * @property {number} goal Is only printed.
 */

/**
 * @param {string} label
 * @param {string} figure
 * @param {string} verdict
 */
function report(label, figure, verdict) {
  console.log(`  ${label.padEnd(46)} ${figure.padEnd(40)} ${verdict}`);
}

/**
 * @param {Marks} marks
 * @param {(mark: number) => boolean} reaches
 */
function judge({ floor, goal }, reaches) {
  if (!reaches(floor)) process.exitCode = 1;
  return `floor ${floor} ${reaches(floor) ? 'held' : 'LOST'}, goal ${goal} ${reaches(goal) ? 'met' : 'open'}`;
}

/** @type {(value: number, marks: Marks) => string} */
const atLeast = (value, marks) => judge(marks, (mark) => value >= mark);

/** @type {(value: number, marks: Marks) => string} */
const atMost = (value, marks) => judge(marks, (mark) => value <= mark);

/**
 * @param {string} label
 * @param {number[]} times Ours, then the peer's.
 * @param {Marks} marks How many times faster we are.
 */
function reportRatio(label, [ours, peer], marks) {
  const figure = `${ours.toFixed(2)} ms vs ${peer.toFixed(2)} ms: ${(peer / ours).toFixed(1)}x`;
  report(label, figure, atLeast(peer / ours, marks));
}

/**
 * A repeatable source of whole numbers below a limit.
 * @param {number} seed
 * @returns {(limit: number) => number}
 */
function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

module.exports = { atLeast, atMost, inTurn, median, percentile, report, reportRatio, seededRandom, time };
