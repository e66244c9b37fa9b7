'use strict';
// Plays docs/walkthrough.md in a new folder. The page is the only copy of its story: `npm start`
// shows it, and a test compares what happens with what it says. Run by itself, this rewrites the page's output.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, isolatedGitEnvironment, scratchFolder } = require('./shell');

const PAGE = path.join(ROOT, 'docs/walkthrough.md');
const COMMAND = 'node_modules/blast-radius-native/cli/main.js';
/** With the date fixed, every run makes the same commits. */
const DATE = '2026-01-15T10:00:00+00:00';
/** What the page calls the project's folder. */
const SHOWN_FOLDER = '/shop';

/**
 * @typedef {{ kind: 'heading', text: string }} Heading
 * @typedef {{ kind: 'file', name: string, text: string }} File
 * @typedef {{ kind: 'command', line: string, output: string }} Command
 * @typedef {Heading | File | Command} Step
 */

/**
 * A `console` fence holds commands with their output. Any other is a file, if "`name`:" stands above it.
 * @param {string} page
 * @returns {Step[]}
 */
function stepsOf(page) {
  /** @type {Step[]} */
  const steps = [];
  for (const [, heading, name, language, text] of page.matchAll(
    /^## (.+)|(?:`([^`\n]+)`:\n\n)?^```(\w+)\n([^]*?)^```$/gm,
  )) {
    if (heading) steps.push({ kind: 'heading', text: heading });
    else if (language === 'console') steps.push(...text.split(/^\$ /m).slice(1).map(commandOf));
    else if (name) steps.push({ kind: 'file', name, text });
  }
  return steps;
}

/**
 * @param {string} text
 * @returns {Command}
 */
function commandOf(text) {
  const [line, ...output] = text.split('\n');
  return { kind: 'command', line, output: output.join('\n').trim() };
}

/**
 * Runs a line without a shell. It may start with `echo 'text' |`, and have words in double quotes.
 * @param {string} line
 * @param {string} cwd
 */
function execute(line, cwd) {
  const [, input, command] = /^(?:echo '(.*)' \| )?(.+)$/.exec(line) ?? [];
  const [program, ...args] = [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  const env = {
    ...isolatedGitEnvironment(),
    GIT_AUTHOR_DATE: DATE,
    GIT_COMMITTER_DATE: DATE,
    CLAUDE_PROJECT_DIR: cwd,
    NO_COLOR: '1',
  };
  const [file, ...first] = program === 'blast-radius' ? [process.execPath, COMMAND] : [program];
  const { status, stdout, stderr, error } = spawnSync(file, [...first, ...args], { cwd, env, input, encoding: 'utf8' });
  if (error || (status !== 0 && status !== 1)) throw new Error(`"${line}" failed: ${error?.message ?? stderr}`);
  return (stdout + stderr).replaceAll(cwd.replaceAll('\\', '/'), SHOWN_FOLDER).trim();
}

/**
 * Stands in for an install, with a package that leads to this checkout.
 * @param {string} root
 */
function install(root) {
  const folder = path.join(root, 'node_modules/blast-radius-native');
  fs.mkdirSync(path.join(folder, 'cli'), { recursive: true });
  fs.copyFileSync(path.join(ROOT, 'package.json'), path.join(folder, 'package.json'));
  fs.writeFileSync(path.join(root, COMMAND), `require(${JSON.stringify(path.join(ROOT, 'cli/main.js'))});\n`);
}

/**
 * Gives each step once it is done, a command with the output that it really had.
 * @param {string} [root] An empty folder.
 * @returns {Generator<Step>}
 */
function* play(root = scratchFolder('shop')) {
  install(root);
  for (const step of stepsOf(fs.readFileSync(PAGE, 'utf8'))) {
    if (step.kind === 'file') {
      fs.mkdirSync(path.dirname(path.join(root, step.name)), { recursive: true });
      fs.writeFileSync(path.join(root, step.name), step.text);
    }
    yield step.kind === 'command' ? { ...step, output: execute(step.line, root) } : step;
  }
}

/** Puts today's output into the page. */
function update() {
  const played = [...play()].filter((step) => step.kind === 'command');
  const page = fs.readFileSync(PAGE, 'utf8').replace(/^```console\n([^]*?)^```$/gm, (_, text) => {
    const commands = played.splice(0, text.match(/^\$ /gm).length);
    const lines = commands.flatMap(({ line, output }) => (output ? [`$ ${line}`, output] : [`$ ${line}`]));
    return ['```console', ...lines, '```'].join('\n');
  });
  fs.writeFileSync(PAGE, page);
}

if (require.main === module) update();

module.exports = { PAGE, play, stepsOf };
