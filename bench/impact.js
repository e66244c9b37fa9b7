'use strict';
// The import graph beside dependency-cruiser on real packages, and its growth on generated files.
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, capture, scratchFolder } = require('../scripts/shell');
const { atLeast, atMost, inTurn, median, report, reportRatio, seededRandom } = require('./measure');
const { git } = require('./repositories');

/** Installed by `npm ci`: CommonJS, ES modules and TypeScript declarations. */
const PACKAGES = [
  'eslint',
  'ajv',
  'zod',
  'hono',
  'caniuse-lite',
  '@babel/types',
  '@babel/core',
  '@modelcontextprotocol/sdk',
  'markdownlint',
];
const CRUISER = path.join(__dirname, 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs');
const CACHE = '.git/blast-radius';

/**
 * One call in a fresh process, timed inside it from before `require`.
 * @param {string} cwd
 * @param {string} file
 * @returns {{ milliseconds: number, megabytes: number, sourceFiles: number }}
 */
function analyzeInProcess(cwd, file) {
  const code = `const start = performance.now();
    require(process.argv[1]).analyzeImpact([process.argv[2]]).then(({ stats, degraded }) => {
      if (degraded) process.exit(1);
      console.log(JSON.stringify({ milliseconds: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1000, ...stats }));
    })`;
  return JSON.parse(capture(process.execPath, ['-e', code, ROOT, file], { cwd }));
}

/**
 * Checks the peer's edges into a sample of files, since each call resolves the whole graph.
 * @param {string} cwd
 * @param {{ source: string, dependencies: { resolved: string, couldNotResolve: boolean }[] }[]} modules
 */
async function compareEdges(cwd, modules) {
  /** @type {Map<string, string[]>} */
  const importers = new Map();
  for (const { source, dependencies } of modules) {
    const inside = dependencies.filter(
      ({ resolved, couldNotResolve }) => !couldNotResolve && resolved.startsWith('packages/') && resolved !== source,
    );
    for (const { resolved } of inside) importers.set(resolved, [...(importers.get(resolved) ?? []), source]);
  }
  let [found, total] = [0, 0];
  for (const [file, expected] of [...importers].filter((_, index) => index % 4 === 0)) {
    const { dependents } = await require('..').analyzeImpact([file], { cwd, maxDepth: 1 });
    total += expected.length;
    found += expected.filter((source) => dependents.some((dependent) => dependent.path === source)).length;
  }
  report(
    'its edges into every fourth file, found',
    `${found} of ${total}: ${((100 * found) / total).toFixed(1)}%`,
    atLeast((100 * found) / total, { floor: 98, goal: 98 }),
  );
}

async function compareWithCruiser() {
  const cwd = scratchFolder('bench');
  for (const name of PACKAGES) {
    const source = path.join(ROOT, 'node_modules', name);
    fs.cpSync(source, path.join(cwd, 'packages', name), {
      recursive: true,
      filter: (file) => !path.relative(source, file).includes('node_modules'),
    });
  }
  git(cwd, ['init']);
  git(cwd, ['add', '--all']);
  git(cwd, ['commit', '--quiet', '--message', 'Add the packages']);
  const edited = 'packages/eslint/lib/rules/utils/ast-utils.js';
  let output = '';
  const cruise = () =>
    (output = capture(
      process.execPath,
      [CRUISER, '--no-config', '--ts-pre-compilation-deps', '--output-type', 'json', 'packages'],
      { cwd },
    ));
  const cold = () => {
    fs.rmSync(path.join(cwd, CACHE), { recursive: true, force: true });
    analyzeInProcess(cwd, edited);
  };
  const afterEdit = () => {
    fs.appendFileSync(path.join(cwd, edited), '// edited\n');
    analyzeInProcess(cwd, edited);
  };
  const [withoutCache, withCache, peer] = await inTurn(3, cold, afterEdit, cruise);
  console.log(
    `${analyzeInProcess(cwd, edited).sourceFiles} source files of installed packages, whole processes (dependency-cruiser)`,
  );
  reportRatio('no cache', [withoutCache, peer], { floor: 10, goal: 10 });
  reportRatio('after one edit', [withCache, peer], { floor: 38, goal: 50 });
  await compareWithGrep(cwd);
  await compareEdges(cwd, JSON.parse(output).modules);
}

/** @param {number} count */
function measureGenerated(count) {
  const [cwd, random] = [scratchFolder('bench'), seededRandom(count)];
  /** @param {number} index */
  const name = (index) => `part${Math.floor(index / 100)}/file${index}`;
  for (let index = 0; index < count; index++) {
    const imports = Array.from(
      { length: 5 },
      (_, line) => `import { value as v${line} } from '../${name(random(index))}';\n`,
    );
    if (index % 100 === 0) fs.mkdirSync(path.dirname(path.join(cwd, name(index))));
    fs.writeFileSync(
      path.join(cwd, `${name(index)}.ts`),
      `${imports.join('')}export const value: number = v0 + ${index};\n`,
    );
  }
  const runs = [1, 2, 3].map(() => analyzeInProcess(cwd, `${name(0)}.ts`));
  return {
    milliseconds: median(runs.map((run) => run.milliseconds)),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  };
}

/** @param {string} cwd */
async function compareWithGrep(cwd) {
  /** @type {(program: string, ...args: string[]) => () => string} */
  const start =
    (program, ...args) =>
    () =>
      capture(program, args, { cwd });
  const ours = start(
    process.execPath,
    path.join(ROOT, 'cli/main.js'),
    'impact',
    'packages/hono/dist/utils/url.js#mergePath',
  );
  const grep = start('git', 'grep', '-w', 'mergePath');
  const [references, search] = await inTurn(9, ours, grep);
  const [node] = await inTurn(9, start(process.execPath, '-e', '0'), grep);
  reportRatio("the uses of a name (3 times git grep -w, plus Node's start)", [references, 3 * search + node], {
    floor: 0.5,
    goal: 1,
  });
}

module.exports = async () => {
  await compareWithCruiser();
  console.log('Generated files with five imports each, no cache');
  const [small, large] = [12_500, 50_000].map(measureGenerated);
  const growth = large.milliseconds / small.milliseconds;
  report(
    'time for 50,000 against 12,500',
    `${large.milliseconds.toFixed(0)} ms vs ${small.milliseconds.toFixed(0)} ms: ${growth.toFixed(1)}x`,
    atMost(growth, { floor: 6, goal: 6 }),
  );
  report(
    'peak memory of the process',
    `${large.megabytes.toFixed(0)} MB`,
    atMost(large.megabytes, { floor: 500, goal: 500 }),
  );
};
