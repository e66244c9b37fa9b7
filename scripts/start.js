'use strict';
// `npm start` shows the command at work on a small repository. `npm start -- <arguments>` runs it.
const { spawnSync } = require('node:child_process');
const path = require('node:path');
const { build } = require('./build');
const { ROOT } = require('./shell');

const COMMAND = path.join(ROOT, 'cli/main.js');

/**
 * @param {string[]} args
 * @param {string | undefined} cwd
 */
const blastRadius = (args, cwd) =>
  spawnSync(process.execPath, [COMMAND, ...args], { cwd, stdio: 'inherit' }).status ?? 2;

function demonstrate() {
  const { root, stale } = require('./demo-repository').createDemoPlans();
  for (const args of [['status'], ['status', stale], ['check', stale], ['accept', stale], ['status', stale]]) {
    console.log(`\n$ blast-radius ${args.join(' ')}`);
    const code = blastRadius(args, root);
    if (code > 1) return code;
    console.log(`(exit ${code})`);
  }
  return 0;
}

build({ profile: 'quick' });
const args = process.argv.slice(2);
// npm runs scripts in the project's root; paths should start where the user stands.
process.exitCode = args.length > 0 ? blastRadius(args, process.env.INIT_CWD) : demonstrate();
