'use strict';
// `scan` and `status` as whole processes on a generated backlog, beside one `git log` over its history.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, isolatedGitEnvironment, scratchFolder } = require('../scripts/shell');
const { atMost, inTurn, report, seededRandom } = require('./measure');
const { git } = require('./repositories');

const SOURCES_A_PLAN = 8;
const PROSE = 'The handler reads its options once and passes them on, so that later phases see the same values.\n\n';

/**
 * Plans of one template, each followed by three commits of other work. 213 of them are about the size of iSDLC.
 * @param {number} plans
 * @param {boolean} hasHashes
 */
function generateBacklog(plans, hasHashes) {
  const root = scratchFolder('bench');
  const random = seededRandom(plans);
  const source = (/** @type {number} */ number) => `src/area${number % 40}/part${number % 7}/file${number}.js`;
  const pick = () => random(plans * SOURCES_A_PLAN);
  const code = (/** @type {number} */ number, /** @type {number} */ version) =>
    Array.from({ length: 20 }, (_, at) => `function step${number}x${at}() {\n  return ${at ? at : version};\n}\n`).join(
      '',
    );
  const write = (/** @type {string} */ file, /** @type {string} */ text) =>
    `M 100644 inline ${file}\ndata ${text.length}\n${text}\n`;
  const folder = (/** @type {number} */ plan) => `docs/requirements/REQ-${plan}`;
  let time = 1.7e9;
  const commit = (/** @type {string[]} */ files) =>
    `commit refs/heads/main\ncommitter bench <bench@example.invalid> ${time++} +0000\ndata 7\nChange\n${files.join('')}`;

  const stream = [commit(Array.from({ length: plans * SOURCES_A_PLAN }, (_, at) => write(source(at), code(at, 0))))];
  for (let plan = 0; plan < plans; plan++) {
    const row = (/** @type {number} */ file) => `| \`${source(file)}\` | Modify | Extend \`step${file}x3\` |\n`;
    const rows = Array.from({ length: 10 }, pick).map(row).join('');
    const text = `# Plan ${plan}\n\n${PROSE.repeat(80)}## Files to Modify\n\n| File | Change | Notes |\n|---|---|---|\n${rows}`;
    stream.push(commit([write(`${folder(plan)}/impact-analysis.md`, text)]));
    for (let work = 0; work < 3; work++)
      stream.push(commit(Array.from({ length: 5 }, pick).map((file) => write(source(file), code(file, time)))));
  }
  git(root, ['init', '--initial-branch=main']);
  git(root, ['fast-import', '--quiet'], stream.join(''));
  if (hasHashes) {
    const commits = git(root, ['rev-list', '--reverse', 'HEAD']).split('\n');
    const meta = (/** @type {number} */ plan) => JSON.stringify({ codebase_hash: commits[plan * 4] });
    const metas = Array.from({ length: plans }, (_, plan) => write(`${folder(plan)}/meta.json`, meta(plan)));
    git(root, ['fast-import', '--quiet'], commit([`from ${commits.at(-1)}\n`, ...metas]));
  }
  git(root, ['repack', '-a', '-d', '-f', '-q']);
  git(root, ['reset', '--hard', '--quiet']);
  // Files as new as the index would be read again by every `git status`.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  git(root, ['update-index', '--really-refresh']);
  return root;
}

/**
 * @param {string} cwd
 * @param {string} program
 * @param {string[]} args
 */
function run(cwd, program, args) {
  const { status } = spawnSync(program, args, { cwd, env: isolatedGitEnvironment(), stdio: 'ignore' });
  assert.ok(status === 0 || status === 1, `${args.join(' ')} exited with ${status}`);
}

/** @type {(root: string, args: string[]) => () => void} */
const ours = (root, args) => () => run(root, process.execPath, [path.join(ROOT, 'cli/main.js'), ...args]);

/** @param {string} root */
const coldStatus = (root) => () => {
  fs.rmSync(path.join(root, '.git/blast-radius'), { recursive: true, force: true });
  ours(root, ['status'])();
};

/**
 * It adds commits to the repository.
 * @param {string} root
 */
async function benchStatus(root) {
  const status = ours(root, ['status']);
  const log = () => run(root, 'git', ['log', '--raw', '--no-renames']);
  const sources = git(root, ['ls-files', '*.js', '*.py']).split('\n');
  const random = seededRandom(1);
  const commit = () => {
    fs.appendFileSync(path.join(root, sources[random(sources.length)]), '\nbenchMark(1)\n');
    git(root, ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', 'commit', '-qam', 'Change']);
  };
  const [peer, cold, repeated, , later] = await inTurn(7, log, coldStatus(root), status, commit, status);
  for (const [name, time, marks] of /** @type {const} */ ([
    ['cold', cold, { floor: 18, goal: 12 }],
    ['repeated', repeated, { floor: 5, goal: 2 }],
    ['after one more commit', later, { floor: 5, goal: 3 }],
  ])) {
    const times = `${time.toFixed(0)} ms vs ${peer.toFixed(0)} ms: ${(time / peer).toFixed(1)} times`;
    report(`status, ${name}`, times, atMost(time / peer, marks));
  }
  fs.rmSync(path.join(root, '.git/blast-radius'), { recursive: true, force: true });
  const script = 'require(process.argv[1]).planStatus().then(() => console.log(process.resourceUsage().maxRSS))';
  const peak = Number(spawnSync(process.execPath, ['-e', script, ROOT], { cwd: root }).stdout) / 1024;
  report('status, cold, peak memory', `${peak.toFixed(0)} MB`, atMost(peak, { floor: 250, goal: 250 }));
}

module.exports = async () => {
  for (const hasHashes of [false, true]) {
    console.log(`A backlog ${hasHashes ? 'with' : 'without'} recorded hashes`);
    const [small, large] = [213, 2130].map((plans) => generateBacklog(plans, hasHashes));
    for (const args of [['scan'], ['scan', '--explain']]) {
      const log = () => run(small, 'git', ['log', '--raw', '--no-renames']);
      const [few, peer, many] = await inTurn(3, ours(small, args), log, ours(large, args));
      const name = args.join(' ');
      const times = `${few.toFixed(0)} ms vs ${peer.toFixed(0)} ms: ${(few / peer).toFixed(1)} times`;
      const marks = args.length === 1 ? { floor: 5, goal: 5 } : { floor: 12, goal: 10 };
      report(`${name}, 213 plans, against git log --raw`, times, atMost(few / peer, marks));
      report(
        `${name}, ten times the plans`,
        `${(many / few).toFixed(1)} times as long`,
        atMost(many / few, { floor: 15, goal: 15 }),
      );
    }
    await benchStatus(small);
    const [few, many] = await inTurn(3, coldStatus(small), coldStatus(large));
    report(
      'status, ten times the plans',
      `${(many / few).toFixed(1)} times as long`,
      atMost(many / few, { floor: 15, goal: 15 }),
    );
  }
  for (const root of process.env.BENCH_BACKLOGS?.split(path.delimiter) ?? []) {
    console.log(`The backlog of ${path.basename(root)}, in a clone`);
    const clone = scratchFolder('bench');
    git(clone, ['clone', '--quiet', '--shared', root, '.']);
    await benchStatus(clone);
  }
};
