'use strict';
const { execFileSync, spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

const ROOT = path.resolve(__dirname, '../..');
const CLI = path.join(ROOT, 'cli/main.js');

class Folder {
  constructor(root = fs.mkdtempSync(path.join(process.env.TEST_SCRATCH, 't'))) {
    this.root = root;
  }

  path(file) {
    return path.join(this.root, file);
  }

  /** Writes each file; null deletes it. */
  write(files) {
    for (const [file, content] of Object.entries(files)) {
      if (content === null) {
        fs.rmSync(this.path(file), { recursive: true });
        continue;
      }
      fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  /** Gives it this checkout as its installed package. Wine has no junctions, so there a package leads to it. */
  installPackage() {
    const folder = 'node_modules/blast-radius-native';
    if (process.env.UNDER_WINE) {
      const leadingTo = (file) => [
        `${folder}/${file}`,
        `module.exports = require(${JSON.stringify(path.join(ROOT, file))});`,
      ];
      return this.write({
        [`${folder}/package.json`]: '{}',
        ...Object.fromEntries(['index.js', 'cli/main.js'].map(leadingTo)),
      });
    }
    fs.mkdirSync(this.path('node_modules'), { recursive: true });
    fs.symlinkSync(ROOT, this.path(folder), 'junction');
    return this;
  }

  read(file, encoding = 'utf8') {
    return fs.readFileSync(this.path(file), encoding);
  }

  cli(args, options) {
    return this.node([CLI, ...args], options);
  }

  node(args, { env, ...options } = {}) {
    const settings = { cwd: this.root, encoding: 'utf8', maxBuffer: 1 << 28, env: { ...process.env, ...env } };
    return spawnSync(process.execPath, args, { ...settings, ...options });
  }
}

class Repo extends Folder {
  static create(...initFlags) {
    const repo = new Repo();
    repo.git('init', '--initial-branch=main', ...initFlags);
    return repo;
  }

  git(...args) {
    return execFileSync('git', args, { cwd: this.root, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 28 }).trim();
  }

  commit(files = {}, message = 'Change') {
    this.write(files).git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message', message);
    return this.git('rev-parse', 'HEAD');
  }

  clone(...flags) {
    const clone = new Repo();
    clone.git('clone', '--quiet', ...flags, require('node:url').pathToFileURL(this.root).href, '.');
    return clone;
  }

  hook(name, script) {
    fs.writeFileSync(this.path(`.git/hooks/${name}`), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
}

const analysis = (...files) =>
  `# Impact\n\n## Files to Modify\n\n| File | Change |\n|---|---|\n${files.map((file) => `| \`${file}\` | Modify |\n`).join('')}`;

/** Native errors fail `instanceof Error` under jest, so tests look at what was thrown. */
function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return { name: error.name, code: error.code, message: error.message };
  }
  return undefined;
}

/** Decides whether a program's tests run. With REQUIRE_TOOLS=1 it throws rather than let them be skipped unseen. */
function isInstalled(program, ...args) {
  const { env } = typeof args.at(-1) === 'object' ? args.pop() : {};
  const { status, signal, error } = spawnSync(program, args, { env: { ...process.env, ...env } });
  if (status !== 0 && process.env.REQUIRE_TOOLS === '1') {
    const cause = error?.code ?? signal ?? `exit ${status}`;
    throw new Error(`REQUIRE_TOOLS is set, but ${program} does not run (${cause}). Install it, or put it on PATH.`);
  }
  return status === 0;
}

/** A command's exit code, once it is seen to be an answer: a crash exits 1 too, with no report or with a stack. */
function exitOf({ status, stdout, stderr }) {
  expect(stderr).not.toMatch(/^\s+at |INTERNAL_ERROR/m);
  expect(status === 2 ? stdout + stderr : stdout).toMatch(/\w/);
  return status;
}

/** For a test that needs a junction, or git's shell. docs/development.md says why Wine has neither. */
const testUnlessWine = process.env.UNDER_WINE ? test.skip : test;
const unixTest = process.platform === 'win32' ? test.skip : test;
const windowsTest = process.platform === 'win32' ? test : test.skip;

module.exports = {
  CLI,
  Folder,
  ROOT,
  Repo,
  analysis,
  exitOf,
  isInstalled,
  testUnlessWine,
  thrownBy,
  unixTest,
  windowsTest,
};
