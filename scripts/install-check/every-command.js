'use strict';
// Runs each command of an installed package, and the server and the hooks as an agent's settings start them.
const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { COMMAND_NAMES } = require('../../cli/catalogue');
const { createDemoRepository } = require('../demo-repository');
const { isolatedGitEnvironment } = require('../shell');
const { environmentWithoutRust } = require('./consumer');

const PLAN = 'docs/plans/fees.md';
const EDIT = { targetPath: 'src/tax.js', edits: [{ targetString: '0.1', replacementString: '0.2' }] };
const FILES = {
  [PLAN]: '# Fees\n\n- [ ] Raise `discount` in `src/tax.js`\n',
  'src/shop.js': "require('./tax');\n",
  'edit.json': JSON.stringify(EDIT),
  'design.json': '{ "colour": "red" }',
  'task.md': '---\nid: TASK-1\nstatus: backlog\ndesign_url: https://example.invalid/design\n---\n',
};

/** In this order, each with its exit code and a part of its output. @type {[string, number, RegExp][]} */
const STEPS = [
  [`files ${PLAN}`, 0, /src\/tax\.js/],
  ['status docs/REQ-3-checkout', 1, /src\/receipt\.js/],
  ['check docs/REQ-3-checkout', 1, /src\/cart\.js/],
  ['scan docs', 1, /REQ-3-checkout/],
  ['accept docs/REQ-3-checkout', 0, /REQ-3-checkout/],
  ['impact src/tax.js', 0, /src\/shop\.js/],
  ['change edit.json --apply', 0, /0\.2/],
  ['changed', 0, /src\/tax\.js/],
  ['run --glob src/tax.js -- node --check', 0, /node/],
  [`verify ${PLAN} --since HEAD --fail-on untouched`, 0, /src\/tax\.js/],
  [`close ${PLAN}`, 0, /fees/],
  ['design check task.md --file design.json', 0, /Recorded the design/],
  ['vendor tools/copy --drop-in-only', 0, /tools\/copy/],
  ['init claude', 0, /\.mcp\.json/],
];

/** @param {string} project It has the package in `node_modules`, and becomes a git repository. */
function checkEveryCommand(project) {
  fs.writeFileSync(path.join(project, '.gitignore'), 'node_modules\n');
  createDemoRepository(project);
  for (const [file, content] of Object.entries(FILES)) {
    fs.mkdirSync(path.dirname(path.join(project, file)), { recursive: true });
    fs.writeFileSync(path.join(project, file), content);
  }
  const env = { ...isolatedGitEnvironment(), PATH: environmentWithoutRust().PATH, CLAUDE_PROJECT_DIR: project };
  /** @type {import('node:child_process').SpawnSyncOptionsWithStringEncoding} */
  const options = { cwd: project, env, encoding: 'utf8' };
  const main = path.join(project, 'node_modules/blast-radius-native/cli/main.js');
  for (const [line, status, expected] of STEPS) {
    const result = spawnSync(process.execPath, [main, ...line.split(' ')], options);
    assert.equal(result.status, status, `${line}\n${result.stdout}${result.stderr}`);
    assert.match(result.stdout + result.stderr, expected);
  }
  checkHooks(project, options);
  checkServer(project, options);
  const covered = [...STEPS.map(([line]) => line.split(' ')[0]), 'hook', 'mcp'];
  assert.deepEqual(covered.toSorted(), COMMAND_NAMES.toSorted());
  console.log(`ok: all ${covered.length} commands of the installed package, the hooks and the server`);
}

/**
 * @param {string} project
 * @param {import('node:child_process').SpawnSyncOptionsWithStringEncoding} options
 */
function checkHooks(project, options) {
  const { hooks } = JSON.parse(fs.readFileSync(path.join(project, '.claude/settings.json'), 'utf8'));
  /**
   * @param {string} event
   * @param {object} [details]
   */
  function send(event, details) {
    const input = JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: project, ...details });
    const { status, stdout, stderr } = spawnSync(hooks[event][0].hooks[0].command, { ...options, input, shell: true });
    assert.deepEqual([status, stderr], [0, '']);
    return stdout;
  }
  send('SessionStart');
  const plan = '# Plan\n\n- [ ] Change `src/cart.js`\n\nDo not modify `src/prices.js`.\n';
  send('PostToolUse', { tool_name: 'ExitPlanMode', tool_input: { plan } });
  fs.appendFileSync(path.join(project, 'src/prices.js'), 'exports.fee = 1;\n');
  assert.match(send('Stop'), /"block".*src\/prices\.js/);
}

/**
 * @param {string} project
 * @param {import('node:child_process').SpawnSyncOptionsWithStringEncoding} options
 */
function checkServer(project, options) {
  const { mcpServers } = JSON.parse(fs.readFileSync(path.join(project, '.mcp.json'), 'utf8'));
  const { command, args } = mcpServers['blast-radius'];
  const client = path.join(__dirname, 'mcp-call.js');
  const call = JSON.stringify({ name: 'impact', arguments: { files: ['src/tax.js'] } });
  const result = spawnSync(process.execPath, [client, call, command, ...args], options);
  assert.match(result.stdout, /src\/shop\.js/, result.stderr);
}

module.exports = { checkEveryCommand };
