'use strict';
// Runs the staleness checks on a real repository with given binaries, through the package's loader.
// Usage: node scripts/run-main-job.js <folder of binaries> <node, or an emulator and its arguments...>
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { createDemoRepository } = require('./demo-repository');
const { ROOT, capture, scratchFolder } = require('./shell');

const JOB = `
  const { readFileSync } = require('node:fs');
  const [packageFolder, ...items] = process.argv.slice(1);
  const { checkBlastRadiusStaleness, checkItem } = require(packageFolder);
  const check = (item) =>
    checkBlastRadiusStaleness(JSON.parse(readFileSync(item + '/meta.json')), 'now', readFileSync(item + '/impact-analysis.md', 'utf8'));
  console.log(process.arch, items.map((item) => check(item).severity).join(), items.map((item) => checkItem(item).severity).join());`;

const [binaries, program, ...args] = process.argv.slice(2);
const packageFolder = scratchFolder('main-job');
fs.cpSync(binaries, packageFolder, { recursive: true });
for (const source of [path.join(ROOT, 'index.js'), path.join(ROOT, 'js')]) {
  fs.cpSync(source, path.join(packageFolder, path.basename(source)), { recursive: true });
}
const { root, items } = createDemoRepository();
const [cpu, severities, itemSeverities] = capture(program, [...args, '-e', JOB, packageFolder, ...items], {
  cwd: root,
}).split(' ');
assert.deepEqual([severities, itemSeverities], Array(2).fill('none,info,warning,fallback'));
console.log(`ok: the main job gives ${severities} on ${cpu}`);
