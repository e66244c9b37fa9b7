'use strict';
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const jsonc = require('jsonc-parser');
const toml = require('smol-toml');
const { Folder, ROOT, Repo, testUnlessWine } = require('./support');
const { CONFIG, connect, project, tool } = require('./support/mcp-client');

const AGENTS = {
  claude: { server: '.mcp.json', hooks: '.claude/settings.json', events: ['PostToolUse', 'SessionStart', 'Stop'] },
  codex: { server: '.codex/config.toml', hooks: '.codex/hooks.json', events: ['SessionStart', 'Stop'] },
  gemini: { server: '.gemini/settings.json', hooks: '.gemini/settings.json', events: ['AfterAgent', 'SessionStart'] },
  cursor: { server: '.cursor/mcp.json', hooks: '.cursor/hooks.json', events: ['sessionStart', 'stop'] },
};
const OK = { status: 0, stderr: '' };
const init = (repo, ...args) => repo.cli(['init', ...args]);

/** Every file outside `.git`, with its text. */
function tree(folder) {
  const names = fs.readdirSync(folder.root, { recursive: true }).map((name) => name.replaceAll(path.sep, '/'));
  const files = names.filter((name) => !name.startsWith('.git/') && fs.statSync(folder.path(name)).isFile());
  return Object.fromEntries(files.map((file) => [file, folder.read(file)]));
}

function parsed(repo, file) {
  const text = repo.read(file).replace(/^\uFEFF/, '');
  if (file.endsWith('.toml')) return toml.parse(text);
  const errors = [];
  const settings = jsonc.parse(text, errors);
  expect(errors).toEqual([]);
  return settings;
}

function servers(repo, agent) {
  return parsed(repo, AGENTS[agent].server)[agent === 'codex' ? 'mcp_servers' : 'mcpServers'];
}

describe.each(Object.entries(AGENTS))('init %s', (agent, { server, hooks, events }) => {
  test('writes its files at the root once, trusts nothing, and takes them away again', () => {
    const [repo, home] = [Repo.create().write({ 'src/a.js': '' }), new Folder()];
    const options = { cwd: repo.path('src'), env: { HOME: home.root, USERPROFILE: home.root } };
    const run = (...flags) => repo.cli(['init', agent, ...flags], options);
    const before = tree(repo);
    expect(run('--dry-run')).toMatchObject({ ...OK, stdout: expect.stringContaining(hooks) });
    expect(tree(repo)).toEqual(before);

    expect(run()).toMatchObject({ ...OK, stdout: expect.stringMatching(/approv|trust/i) });
    const written = tree(repo);
    expect(new Set(Object.keys(written))).toEqual(new Set([server, hooks, 'src/a.js']));
    expect(Object.values(written).join()).not.toMatch(/trust|enableAll|enabledMcp|permissions|autoApprove/i);
    for (const absolute of [repo.root, ROOT, process.execPath])
      expect(written[server] + written[hooks]).not.toContain(absolute);
    expect(tree(home)).toEqual({});

    const again = run('--json');
    expect(again).toMatchObject(OK);
    expect(JSON.stringify(JSON.parse(again.stdout))).toContain(hooks);
    expect(run('--remove', '--dry-run')).toMatchObject(OK);
    expect(tree(repo)).toEqual(written);
    expect([run('--remove'), run('--remove')]).toMatchObject([OK, OK]);
    expect(tree(repo)).toEqual(before);
  });

  test("writes commands that work in a subfolder of a teammate's clone", async () => {
    const origin = project({ tools: [tool('lint', "console.log('lint objects'); process.exitCode = 1")] });
    expect(init(origin, agent)).toMatchObject(OK);
    origin.commit({ '.gitignore': 'node_modules\n' });
    origin.git('branch', '--force', 'main');
    origin.git('switch', 'main');
    const repo = origin.clone().write({ 'src/new.js': '' });
    repo.installPackage();
    const cwd = repo.path('src');

    const settings = parsed(repo, hooks);
    expect(Object.keys(settings.hooks)).toEqual(expect.arrayContaining(events));
    if (agent === 'claude') expect(settings.hooks.PostToolUse).toMatchObject([{ matcher: 'ExitPlanMode' }]);
    if (agent === 'cursor') expect(settings.version).toBe(1);
    const [first] = Object.values(settings.hooks)[0];
    const { command } = first.hooks?.[0] ?? first;
    expect(command).toMatch(new RegExp(`^node -e "[^"$%]*" blast-radius hook ${agent}$`));
    for (const groups of Object.values(settings.hooks)) {
      const handlers = agent === 'cursor' ? groups : groups.flatMap((group) => group.hooks);
      expect(handlers).toMatchObject([agent === 'cursor' ? { command } : { type: 'command', command }]);
      // Only Gemini counts in milliseconds.
      if (agent === 'gemini') expect(handlers[0].timeout).toBeGreaterThanOrEqual(5000);
      else expect(handlers[0].timeout ?? 0).toBeLessThan(5000);
    }
    const stop = events.find((event) => /stop|AfterAgent/i.test(event));
    const input = JSON.stringify({ hook_event_name: stop, session_id: 'one', cwd, workspace_roots: [repo.root] });
    const answer = spawnSync(command, { shell: true, cwd, input, encoding: 'utf8', env: process.env });
    expect(answer).toMatchObject({ status: 0, stdout: expect.stringContaining('lint objects') });

    const entry = servers(repo, agent)['blast-radius'];
    expect(entry.command).toBe('node');
    const { call } = await connect(cwd, {
      command: entry.command,
      args: entry.args.map((word) => word.replace('${workspaceFolder}', repo.root)),
    });
    expect((await call('changed_files')).files).toMatchObject([{ path: 'src/new.js' }]);
  });
});

describe('a merge', () => {
  const GEMINI = AGENTS.gemini.hooks;
  const CODEX = AGENTS.codex.server;
  const group = { hooks: [{ type: 'command', command: 'echo mine' }] };
  const user = { theme: 'dark', mcpServers: { mine: { command: 'mine' } }, hooks: { AfterAgent: [group] } };
  const json = (indent, value = user) => `${JSON.stringify(value, null, indent)}\n`;
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const TOML = '# Mine\nmodel = "x"\n\n[mcp_servers.mine]\ncommand = "mine" # Keep\n';

  test.each([
    ['tabs', 'gemini', GEMINI, json('\t'), /^ /m],
    ['four spaces', 'gemini', GEMINI, json(4), /^( {4})* {1,3}\S/m],
    ['a BOM and CRLF', 'gemini', GEMINI, `\uFEFF${crlf(json(2))}`, /^[^\uFEFF]|[^\r]\n/],
    [
      'comments',
      'gemini',
      GEMINI,
      `// Mine\n${json(2).replace('"dark",', '"dark", /* } */')}`,
      /^(?![^]*Mine[^]*\/\* })/,
    ],
    ['other settings only', 'claude', AGENTS.claude.hooks, json(2, { model: 'x' }), /\t/],
    [
      'flat hooks',
      'cursor',
      AGENTS.cursor.hooks,
      json(2, { version: 1, hooks: { stop: [{ command: 'mine' }] } }),
      /\t/,
    ],
    ['TOML with comments', 'codex', CODEX, TOML, /^(?![^]*# Mine[^]*# Keep)/],
    ['TOML with CRLF', 'codex', CODEX, crlf(TOML), /[^\r]\n/],
  ])('keeps %s, and --remove restores each byte', (_, agent, file, original, damage) => {
    const repo = Repo.create().write({ [file]: original });
    const leaves = (value, at = '') =>
      typeof value === 'object'
        ? Object.entries(value).flatMap(([key, inner]) => leaves(inner, Array.isArray(value) ? at : `${at}.${key}`))
        : [`${at}=${value}`];
    const before = leaves(parsed(repo, file));
    expect(init(repo, agent)).toMatchObject(OK);
    const merged = repo.read(file);
    expect(merged).toContain('blast-radius');
    expect(merged).not.toMatch(damage);
    expect(leaves(parsed(repo, file))).toEqual(expect.arrayContaining(before));
    expect([init(repo, agent).status, repo.read(file)]).toEqual([0, merged]);
    expect([init(repo, agent, '--remove').status, tree(repo)]).toEqual([0, { [file]: original }]);
  });

  test('into a file of one line adds line breaks, and --remove restores each value', () => {
    const repo = Repo.create().write({ [GEMINI]: JSON.stringify(user) });
    expect([init(repo, 'gemini').status, parsed(repo, GEMINI).mcpServers.mine]).toEqual([0, user.mcpServers.mine]);
    expect([init(repo, 'gemini', '--remove').status, parsed(repo, GEMINI)]).toEqual([0, user]);
  });

  test.each([
    ['claude', json(2, { mcpServers: { 'blast-radius': { command: 'mine', args: ['mcp', '--read-only'] } } })],
    ['codex', '[mcp_servers.blast-radius]\ncommand = "mine"\nargs = ["mcp", "--read-only"]\n'],
  ])("leaves the user's own blast-radius entry for %s alone", (agent, original) => {
    const { server, hooks } = AGENTS[agent];
    const repo = Repo.create().write({ [server]: original });
    expect(init(repo, agent).status).toBe(0);
    expect(tree(repo)).toEqual({ [server]: original, [hooks]: expect.stringContaining(`hook ${agent}`) });
    expect([init(repo, agent, '--remove').status, tree(repo)]).toEqual([0, { [server]: original }]);
  });

  test.each([
    ['claude', '.mcp.json', '{ broken'],
    ['claude', '.claude/settings.json', '{"hooks": []}'],
    ['codex', CODEX, '[broken'],
    ['codex', '.codex/hooks.json', '{"hooks": {"Stop": "mine"}}'],
    ['gemini', GEMINI, '[]'],
    ['cursor', '.cursor/hooks.json', '{"version": 1,'],
  ])('for %s fails on %s with %s, and writes no file', (agent, file, text) => {
    const repo = Repo.create().write({ [file]: text });
    expect(init(repo, agent)).toMatchObject({ status: 2, stderr: expect.stringContaining(path.basename(file)) });
    expect(tree(repo)).toEqual({ [file]: text });
  });
});

describe('an entry that init did not write', () => {
  const ARGS = ['-e', "require('blast-radius-native/cli/main.js')", 'blast-radius', 'mcp'];
  const OURS = `node -e "${ARGS[1]}" blast-radius hook claude`;
  const server = (entry) => ['claude', '.mcp.json', JSON.stringify({ mcpServers: { 'blast-radius': entry } }, null, 2)];
  const hook = (handler) => [
    'claude',
    '.claude/settings.json',
    JSON.stringify({ hooks: { Stop: [{ hooks: [handler] }] } }, null, 2),
  ];

  test.each([
    ["another product's server", ...server({ command: 'uvx', args: ['blast-radius-terraform'] })],
    ['our server with a token of the user', ...server({ command: 'node', args: ARGS, env: { FIGMA_TOKEN: 'mine' } })],
    [
      'the same in TOML',
      'codex',
      '.codex/config.toml',
      '[mcp_servers.blast-radius]\ncommand = "blast-radius-terraform"\n',
    ],
    ['a hook around our command', ...hook({ type: 'command', command: `npm test && ${OURS} && ./notify.sh` })],
    ['a reworded hook', ...hook({ type: 'command', command: 'npx blast-radius hook claude' })],
  ])('is named and left: %s', (_, agent, file, original) => {
    const repo = Repo.create().write({ [file]: original });
    for (const flags of [[], ['--remove']]) {
      const named = expect.stringMatching(new RegExp(`Left alone.*\n  ${file}: `));
      expect(init(repo, agent, ...flags)).toMatchObject({ status: 0, stdout: named });
    }
    expect(tree(repo)).toEqual({ [file]: original });
  });
});

testUnlessWine('a settings folder that links outside the project is refused', () => {
  const [repo, outside] = [Repo.create(), new Folder()];
  fs.symlinkSync(outside.root, repo.path('.claude'), 'junction');
  expect(init(repo, 'claude')).toMatchObject({ status: 2, stderr: expect.stringContaining('.claude') });
  expect([tree(repo), tree(outside)]).toEqual([{}, {}]);
});

test.each([
  ['an unknown agent', 'nobody', () => Repo.create(), 'gemini'],
  ['no repository', 'claude', () => new Folder(), 'NO_REPOSITORY'],
])('%s is an error', (_, agent, create, text) => {
  const folder = create();
  expect(init(folder, agent)).toMatchObject({ status: 2, stderr: expect.stringContaining(text) });
  expect(tree(folder)).toEqual({});
});

test.each([
  ['eslint.config.js', /"eslint"/],
  ['.prettierrc', /"prettier"/],
  ['ruff.toml', /"ruff"/],
  ['go.mod', /"go[\w-]+"/],
])('%s gets a suggestion, until tools are configured', (file, suggestion) => {
  const repo = Repo.create().write({ [file]: '' });
  expect(init(repo, 'claude').stdout).toMatch(suggestion);
  expect(fs.existsSync(repo.path(CONFIG))).toBe(false);
  repo.write({ [CONFIG]: '{"tools": ["markdownlint"]}' });
  expect(init(repo, 'claude')).toMatchObject({ ...OK, stdout: expect.not.stringMatching(suggestion) });
});
