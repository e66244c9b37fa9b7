'use strict';
// Hashing a 10 MB design, beside Python's json and hashlib. Neither side's time includes reading it.
const assert = require('node:assert');
const { capture } = require('../scripts/shell');
const { median, reportRatio, seededRandom, time } = require('./measure');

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

module.exports = async () => {
  const { computeExtractionHashFromJson } = require('..');
  const text = generateDesign();
  const [ours, python] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
  for (let round = 0; round < 7; round++) {
    const [expected, milliseconds] = capture('python3', ['-c', PYTHON], { input: text }).split(' ');
    python.push(Number(milliseconds));
    ours.push(await time(() => assert.equal(computeExtractionHashFromJson(text), expected)));
  }
  reportRatio(`hash ${(text.length / 1e6).toFixed(0)} MB (Python)`, [median(ours), median(python)], 2);
};
