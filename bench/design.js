'use strict';
// Hashing a 10 MB design beside Python, with neither side's time for reading it, and the memory of a backlog.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, capture, scratchFolder } = require('../scripts/shell');
const { atMost, median, report, reportRatio, seededRandom, time } = require('./measure');

const PYTHON = `import hashlib, json, sys, time
text = sys.stdin.buffer.read().decode()
start = time.perf_counter()
digest = hashlib.sha256(json.dumps(json.loads(text), sort_keys=True, separators=(',', ':')).encode()).hexdigest()
print(digest[:16], (time.perf_counter() - start) * 1000)`;

function generateDesign() {
  const random = seededRandom(5);
  const node = () => ({
    id: `${random(999)}:${random(9999)}`,
    name: `Größe ${random(1e4)}`,
    type: 'FRAME',
    visible: true,
    absoluteBoundingBox: { x: random(1e4) / 8, y: random(1e4) / 8, width: random(900), height: random(900) },
    fills: [
      {
        type: 'SOLID',
        blendMode: 'NORMAL',
        color: { r: random(255) / 255, g: random(255) / 255, b: random(255) / 255, a: 1 },
      },
    ],
  });
  const frames = Array.from({ length: 360 }, () => ({ ...node(), children: Array.from({ length: 100 }, node) }));
  return JSON.stringify({ document: { children: frames } });
}

/**
 * Of a whole `design check`, in which each task has a link of its own.
 * @param {number} tasks
 * @param {string} design
 */
function peakMegabytes(tasks, design) {
  const cwd = scratchFolder('bench');
  fs.writeFileSync(path.join(cwd, 'design.json'), design);
  for (let n = 0; n < tasks; n++) fs.writeFileSync(path.join(cwd, `${n}.md`), `---\ndesign_url: design-${n}\n---\n`);
  const code = `process.on('exit', () => console.log(process.resourceUsage().maxRSS)); require(${JSON.stringify(path.join(ROOT, 'cli/main.js'))})`;
  const output = capture(
    process.execPath,
    ['-e', code, 'blast-radius', 'design', 'check', '.', '--file', 'design.json'],
    { cwd },
  );
  return Number(output.trim().split('\n').at(-1)) / 1000;
}

module.exports = async () => {
  const { computeExtractionHashFromJson } = require('..');
  const text = generateDesign();
  const [ours, python] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let round = 0; round < 7; round++) {
    const [expected, milliseconds] = capture('python3', ['-c', PYTHON], { input: text }).split(' ');
    python.push(Number(milliseconds));
    ours.push(await time(() => assert.equal(computeExtractionHashFromJson(text), expected)));
  }
  reportRatio(`hash ${(text.length / 1e6).toFixed(0)} MB (Python)`, [median(ours), median(python)], {
    floor: 2.5,
    goal: 3,
  });
  const [usual, many] = [20, 200].map((tasks) =>
    peakMegabytes(tasks, JSON.stringify({ document: JSON.parse(text).document.children.slice(0, 36) })),
  );
  report(
    'peak memory, 200 tasks against 20',
    `${many.toFixed(0)} MB vs ${usual.toFixed(0)} MB`,
    atMost(many / usual, { floor: 1.5, goal: 1.5 }),
  );
};
