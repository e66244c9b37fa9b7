'use strict';
// `npm start` plays the walkthrough. `npm start -- <arguments>` runs the command.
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

function tellStory() {
  for (const step of require('./walkthrough').play()) {
    if (step.kind === 'heading') console.log(`\n== ${step.text}\n`);
    else if (step.kind === 'file') console.log(`(write ${step.name})\n${step.text.replace(/^(?=.)/gm, '    ')}`);
    else console.log(`$ ${step.line}${step.output && `\n${step.output}\n`}`);
  }
  console.log('\nThat was docs/walkthrough.md. For one command of your own: npm start -- <arguments>');
  return 0;
}

build({ profile: 'quick' });
const args = process.argv.slice(2);
// npm runs scripts in the project's root; paths should start where the user stands.
process.exitCode = args.length > 0 ? blastRadius(args, process.env.INIT_CWD) : tellStory();
