'use strict';
// What every script needs: the project's root, and a way to run other programs.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '..');

/** @type {string[]} */
const scratchFolders = [];
process.once('exit', () => scratchFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/**
 * Runs a program and throws if it fails. Returns its output when `stdio` captures it.
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string}
 */
function run(program, args, options = {}) {
  const result = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', maxBuffer: 1 << 30, ...options });
  if (result.error) throw result.error;
  if (result.status !== 0) {
    throw new Error(
      `${program} ${args.join(' ')} exited with ${result.status}\n${result.stdout ?? ''}${result.stderr ?? ''}`,
    );
  }
  return String(result.stdout ?? '').trim();
}

/** @type {typeof run} */
const capture = (program, args, options) => run(program, args, { stdio: 'pipe', ...options });

/**
 * On Windows `npm` is a batch file, which cannot be started without a shell.
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
function npm(args, options) {
  const bundled = path.join(path.dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  return process.platform === 'win32' ? run(process.execPath, [bundled, ...args], options) : run('npm', args, options);
}

/**
 * Installs the locked dependencies of the package in `folder`, unless that was done since they changed.
 * @param {string} folder
 */
function installDependencies(folder) {
  /** @param {string} file */
  const changedAt = (file) => fs.statSync(path.join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // While npm runs `prepare` it has installed them, but may not have left its marker yet.
  const isInstalling = process.env.npm_lifecycle_event === 'prepare';
  if (isInstalling || changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')) return;
  npm(['ci', '--ignore-scripts', '--include=dev', '--loglevel=error'], { cwd: folder, stdio: ['ignore', 2, 2] });
}

/**
 * A folder that is removed when the process ends.
 * @param {string} purpose
 */
function scratchFolder(purpose) {
  // The native one also expands short names, such as RUNNER~1, as Rust does.
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), `blast-radius-${purpose}-`)));
  scratchFolders.push(folder);
  return folder;
}

/**
 * This process's environment, with git cut off from the user's configuration and from any hook.
 * @returns {NodeJS.ProcessEnv}
 */
function isolatedGitEnvironment() {
  const [name, email] = ['blast-radius', 'blast-radius@example.invalid'];
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([key]) => !key.startsWith('GIT_'))),
    // Git for Windows takes this too, and some of its builds refuse NUL.
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

/**
 * Runs a script's main function. A failure is shown as its message, without a stack.
 * @param {(args: string[]) => void} main
 */
function runScript(main) {
  try {
    main(process.argv.slice(2));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}

module.exports = { ROOT, capture, installDependencies, isolatedGitEnvironment, npm, run, runScript, scratchFolder };
