'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const { Folder, Repo, unixTest } = require('./support');
const { connect } = require('./support/mcp-client');

const CONFIG = 'blast-radius.config.json';

/** Its one tool fails on a file that holds BAD, and counts its runs. */
function project(files = {}) {
  const log = new Folder().write({ runs: '' });
  const code = `fs.appendFileSync(${JSON.stringify(log.path('runs'))}, '.');
    const bad = process.argv.slice(1).filter((file) => fs.readFileSync(file, 'utf8').includes('BAD'));
    if (bad.length) { console.log('bad:', bad.join()); process.exitCode = 1; }`;
  const tools = [{ name: 'lint', command: [process.execPath, '-e', code], globs: ['*.js'] }];
  const repo = Repo.create();
  repo.commit({
    [CONFIG]: JSON.stringify({ tools }),
    '.gitignore': 'node_modules\n.venv\n',
    'a.js': '',
    'b.js': '',
    ...files,
  });
  return Object.assign(repo, { runs: () => log.read('runs').length });
}
function worktreeOf(repo) {
  const side = new Folder();
  repo.git('worktree', 'add', '--quiet', '-b', 'side', side.root);
  return side;
}
function send(folder, name, fields = {}, { agent = 'claude', env } = {}) {
  const input = JSON.stringify({ hook_event_name: name, session_id: 'one', cwd: folder.root, ...fields });
  const { stdout, stderr } = folder.cli(['hook', agent], { input, env });
  expect(stderr).toBe('');
  return stdout ? JSON.parse(stdout) : undefined;
}

describe('the right tree', () => {
  test('a server works in any worktree of its repository, and says in which', async () => {
    const repo = project();
    const { call, error } = await connect(repo.root);
    expect(await call('changed_files')).not.toHaveProperty('checkout');
    const side = worktreeOf(repo);
    const edits = [{ action: 'create', targetPath: 'c.js', content: 'BAD' }];
    expect((await call('change', { cwd: side.root, edits })).guidance[0]).toMatch(/nothing was written.*dryRun: false/);
    await call('change', { cwd: side.root, edits, dryRun: false });
    const slashed = (folder) => folder.root.replaceAll('\\', '/');
    expect(await call('run_checks', { cwd: side.root })).toMatchObject({ exitCode: 1, checkout: slashed(side) });
    expect(await call('run_checks')).toMatchObject({
      exitCode: 0,
      checkout: slashed(repo),
      checkoutHint: expect.stringContaining('cwd'),
    });
    expect(await error('changed_files', { cwd: Repo.create().root })).toMatchObject({ code: 'OUTSIDE_ROOT' });
    const config = [{ targetPath: CONFIG, targetString: 'lint', replacementString: 'other' }];
    expect(await error('change', { cwd: side.root, edits: config })).toMatchObject({ code: 'PROTECTED_FILE' });
  });

  const APPROVAL = {
    tool_name: 'ExitPlanMode',
    tool_response: { plan: '- [ ] Update `a.js`\n\nDo not modify `b.js`.' },
  };

  test('an approved plan follows the agent, also from where the released commit kept it', () => {
    const repo = project();
    send(repo, 'PostToolUse', APPROVAL);
    const side = worktreeOf(repo).write({ 'b.js': 'one' });
    expect(send(side, 'Stop').reason).toContain('forbidden: b.js');
    const [name] = fs.readdirSync(repo.path('.git/worktrees'));
    fs.renameSync(repo.path('.git/blast-radius/approved'), repo.path(`.git/worktrees/${name}/blast-radius/approved`));
    expect(send(side.write({ 'b.js': 'two' }), 'Stop').reason).toContain('forbidden: b.js');
  });

  test('after a cd into a nested repository, the project is checked', () => {
    const repo = project();
    send(repo, 'SessionStart');
    repo.write({ 'a.js': 'BAD', 'inner/x': '' }).git('init', '--quiet', 'inner');
    expect(send(repo, 'Stop', { cwd: repo.path('inner') }).reason).toContain('bad: a.js');
  });

  unixTest("a worktree uses the main checkout's environment, and its own code", () => {
    const repo = project({
      [CONFIG]: JSON.stringify({
        tools: [
          { name: 'own', command: ['own'] },
          { name: 'absent', command: ['absent'] },
        ],
      }),
    });
    repo.write({ '.venv/pyvenv.cfg': '', '.venv/bin/own': '#!/bin/sh\necho "from $PYTHONPATH"\n' });
    fs.chmodSync(repo.path('.venv/bin/own'), 0o755);
    const side = worktreeOf(repo).write({ 'a.js': 'edited' });
    const { status, stdout, stderr } = side.cli(['run']);
    expect([status, stdout + stderr]).toEqual([1, expect.stringMatching(/own: passed[^]*absent: is not installed/)]);
    expect(stdout).toContain(`from ${side.root}`);
  });
});

describe('a stop', () => {
  test("leaves the user's draft alone, and runs nothing twice", () => {
    const repo = project().write({ 'a.js': 'BAD draft' });
    send(repo, 'SessionStart');
    expect([send(repo, 'Stop'), repo.runs()]).toEqual([undefined, 0]);
    repo.write({ 'b.js': 'BAD' });
    send(repo, 'SessionStart', { source: 'compact' });
    expect(send(repo, 'Stop').reason).toContain('bad: b.js\n');
    expect([send(repo, 'Stop'), repo.runs()]).toEqual([undefined, 1]);
    repo.write({ 'b.js': 'BAD, by the user' });
    send(repo, 'SessionStart', { source: 'resume' });
    expect(send(repo, 'Stop')).toBeUndefined();
  });

  test.each([
    ['claude', 'UserPromptSubmit', 'Stop'],
    ['gemini', 'BeforeAgent', 'AfterAgent'],
  ])('in %s leaves alone what the user edits between two turns', (agent, prompt, stop) => {
    const repo = project();
    const say = (name) => send(repo, name, {}, { agent });
    expect([say('SessionStart'), say(prompt), say(stop)]).toEqual([undefined, undefined, undefined]);
    repo.write({ 'a.js': 'BAD, by the user' });
    expect([say(prompt), say(stop), repo.runs()]).toEqual([undefined, undefined, 0]);
    say(prompt);
    repo.write({ 'b.js': 'BAD' });
    expect(say(stop).reason).toContain('bad: b.js\n');
  });

  test('still checks the work of a turn that the user interrupted', () => {
    const repo = project();
    send(repo, 'SessionStart');
    send(repo, 'UserPromptSubmit');
    repo.write({ 'b.js': 'BAD' });
    send(repo, 'UserPromptSubmit');
    expect(send(repo, 'Stop').reason).toContain('bad: b.js\n');
  });

  test("is not blocked by a whole-project tool that fails only on the user's draft", () => {
    const tsconfig = JSON.stringify({ compilerOptions: { types: [], lib: ['es5'] } });
    const command = ['node', require.resolve('typescript/bin/tsc'), '--noEmit'];
    const repo = project({
      'blast-radius.config.json': JSON.stringify({ tools: [{ name: 'types', command, passFiles: false }] }),
      'tsconfig.json': tsconfig,
    });
    send(repo.write({ 'draft.ts': 'export const a: number = "";' }), 'SessionStart');
    expect(send(repo.write({ 'own.ts': 'export const b = 1;' }), 'Stop')).toEqual({
      systemMessage: expect.stringContaining('only in files that the agent did not change: draft.ts'),
    });
    expect(send(repo.write({ 'own.ts': 'export const b: string = 1;' }), 'Stop').reason).toContain('own.ts');
  });

  test("blocks in another hook's continuation, and never twice in a row", () => {
    const repo = project();
    const decisions = ['1', '2', '3'].map(
      (n) => send(repo.write({ 'a.js': `BAD ${n}` }), 'Stop', { stop_hook_active: true }).decision,
    );
    expect(decisions).toEqual(['block', undefined, 'block']);
  });

  test('is answered once where Cursor runs the hooks of Claude Code too', () => {
    const repo = project();
    for (const agent of ['claude', 'cursor']) repo.cli(['init', agent]);
    const event = { cursor_version: '3' };
    expect(send(repo.write({ 'a.js': 'BAD' }), 'stop', event)).toBeUndefined();
    expect([send(repo, 'stop', event, { agent: 'cursor' }).followup_message, repo.runs()]).toEqual([
      expect.stringContaining('bad: a.js'),
      1,
    ]);
  });

  test("is worded for Copilot's CLI and for VS Code", () => {
    const block = { decision: 'block', reason: expect.stringContaining('bad: a.js') };
    expect(send(project().write({ 'a.js': 'BAD' }), 'Stop', {}, { agent: 'copilot' })).toMatchObject({
      ...block,
      hookSpecificOutput: block,
    });
  });
});

test('a start leads with the current plan, and a resume has only that', () => {
  const repo = project({
    'plans/other-work.md': '- [ ] Update `a.js`\n',
    'plans/cart-discounts.md': '- [ ] Update `b.js`\n',
  });
  repo.commit({ 'a.js': null });
  repo.git('switch', '--quiet', '--create', 'cart-discounts');
  const context = (source) => send(repo, 'SessionStart', { source }).hookSpecificOutput.additionalContext;
  expect(context('startup')).toMatch(/^blast-radius: the current plan is plans\/cart-discounts\.md\.\n[^]*other-work/);
  expect(context('resume')).toBe('blast-radius: the current plan is plans/cart-discounts.md.');
});

describe('init', () => {
  const released = (agent) => `node -e "require('blast-radius-native/cli/main.js')" blast-radius hook ${agent}`;
  const SERVER = { command: 'node', args: ['-e', "require('blast-radius-native/cli/main.js')", 'blast-radius', 'mcp'] };

  test('upgrades the released entries, and keeps their time limits', () => {
    const hooks = { AfterAgent: [{ hooks: [{ type: 'command', command: released('gemini'), timeout: 7 }] }] };
    const repo = project({
      '.gemini/settings.json': JSON.stringify({ mcpServers: { 'blast-radius': SERVER }, hooks }),
    });
    expect(repo.cli(['init', 'gemini']).stdout).not.toContain('Left alone');
    const settings = JSON.parse(repo.read('.gemini/settings.json'));
    expect(settings.hooks.AfterAgent).toMatchObject([
      { hooks: [{ command: expect.stringContaining('CLAUDE_PROJECT_DIR'), timeout: 7 }] },
    ]);
    expect(settings.mcpServers['blast-radius'].env).toEqual({ FIGMA_TOKEN: '$FIGMA_TOKEN' });
  });

  test('writes a hook that finds the package from a worktree, or says in a line that it is absent', () => {
    const repo = project();
    repo.cli(['init', 'copilot']);
    expect(JSON.parse(repo.read('.vscode/mcp.json')).servers).toHaveProperty('blast-radius');
    const [{ command }] = JSON.parse(repo.read('.github/hooks/blast-radius.json')).hooks.Stop;
    const side = worktreeOf(repo).write({ 'a.js': 'BAD' });
    const options = { shell: true, cwd: side.root, input: '{"hook_event_name":"Stop"}', encoding: 'utf8' };
    const stop = () => spawnSync(command, { ...options, env: { ...process.env, CLAUDE_PROJECT_DIR: repo.root } });
    expect(stop()).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringMatching(/^blast-radius is not installed.*\n$/),
    });
    repo.installPackage();
    expect(stop().stdout).toContain('bad: a.js');
    repo.cli(['init', 'copilot', '--remove']);
    expect(repo.git('status', '--porcelain')).toBe('');
  });
});
