'use strict';
// What a hook with nothing to say adds to Node's start, on 4,000 files and 30 open plans.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, isolatedGitEnvironment } = require('../scripts/shell');
const { atMost, inTurn, report } = require('./measure');
const { generateRepository, git } = require('./repositories');

const [PLANS, FILES_A_PLAN, MAX_ADDED_MS] = [30, 8, 100];

/** Each plan is followed by a commit that changes one of its files in a way that does not matter to it. */
function generateProject() {
  const { root } = generateRepository({ files: 4000, commits: 100, lines: 20, checkout: true });
  const files = git(root, ['ls-files']).split('\n');
  const commit = () => git(root, ['add', '--all']) + git(root, ['commit', '--quiet', '--message', 'Change']);
  fs.mkdirSync(path.join(root, 'docs/plans'), { recursive: true });
  const tools = [{ name: 'types', command: ['git', '--version'], globs: ['*.ts'] }];
  fs.writeFileSync(path.join(root, 'blast-radius.config.json'), JSON.stringify({ tools }));
  for (let plan = 0; plan < PLANS; plan++) {
    const own = files.slice(plan * FILES_A_PLAN, (plan + 1) * FILES_A_PLAN);
    const tasks = own.map((file) => `- [ ] Update \`${file}\` to log what it computes\n`);
    fs.writeFileSync(path.join(root, `docs/plans/plan-${plan}.md`), `# Plan ${plan}\n\n${tasks.join('')}`);
    commit();
    fs.appendFileSync(path.join(root, own[0]), '// A remark\n');
    commit();
  }
  // Files as new as the index would be read again by every `git status`.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  git(root, ['update-index', '--really-refresh']);
  return { root, unplanned: files[files.length - 1] };
}

module.exports = async () => {
  const { root, unplanned } = generateProject();
  /** @type {(args: string[], input?: string) => () => void} */
  const silently = (args, input) => () => {
    const options = { cwd: root, env: isolatedGitEnvironment(), input };
    const { status, stdout, stderr } = spawnSync(process.execPath, args, options);
    assert.deepStrictEqual([status, `${stdout}${stderr}`], [0, '']);
  };
  /** @type {(label: string, event: string) => Promise<void>} */
  const measure = async (label, event) => {
    const input = JSON.stringify({ hook_event_name: event, session_id: 'bench', cwd: root });
    const hook = silently([path.join(ROOT, 'cli/main.js'), 'hook', 'claude'], input);
    const [ours, bare] = await inTurn(21, hook, silently(['-e', '0']));
    const figure = `${ours.toFixed(0)} ms vs ${bare.toFixed(0)} ms: ${(ours - bare).toFixed(0)} ms more`;
    report(
      `${label}, against Node's start`,
      figure,
      atMost(ours - bare, { floor: 1.4 * MAX_ADDED_MS, goal: MAX_ADDED_MS }),
    );
  };
  await measure('Start', 'SessionStart');
  await measure('Stop, nothing changed', 'Stop');
  fs.appendFileSync(path.join(root, unplanned), 'export const more = 1;\n');
  await measure('Stop, one file edited', 'Stop');
};
