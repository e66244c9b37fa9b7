'use strict';
// Installs the package outside the checkout, as users do, and uses it.
// Usage: node scripts/install-check/run.js [git]
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { currentPlatform, packageName } = require('../../js/platforms');
const { packLocal } = require('../pack');
const { ROOT, installDependencies, npm } = require('../shell');
const { checkConsumer, emptyProject } = require('./consumer');
const { checkEveryCommand } = require('./every-command');
const { MANAGERS, freshEnvironment } = require('./managers');
const { checkPlugAndPlay } = require('./plug-and-play');
const { withRegistry } = require('./registry');
const { rehearseRelease } = require('./release');

const NAME = 'blast-radius-native';

/**
 * @param {string} label
 * @param {import('./managers').Manager} manager
 * @param {string} registry
 * @param {(cwd: string) => string[]} prepare Readies the project, and returns what to add to it.
 */
function prove(label, manager, registry, prepare) {
  const cwd = emptyProject();
  let env = freshEnvironment(registry, manager.settings);
  /** @param {string[]} args */
  const run = (args) => manager.run(args, { cwd, env, stdio: 'pipe' });
  run(['add', ...prepare(cwd)]);
  // Only the manifest and the lock file stay, as in a fresh clone on another machine.
  for (const name of fs.readdirSync(cwd).filter((name) => !/^package\.json$|lock/.test(name))) {
    fs.rmSync(path.join(cwd, name), { recursive: true });
  }
  env = freshEnvironment(registry, manager.settings);
  run(manager.reinstall);
  if (manager.isPlugAndPlay) checkPlugAndPlay(cwd, run);
  else checkConsumer(cwd);
  console.log(`ok: ${manager.name}, ${label}, then ${manager.reinstall.join(' ')}`);
}

/**
 * As docs/install.md has it: with absolute paths, Yarn 1 refuses its own lock file.
 * @param {string} project
 * @param {string[]} tarballs
 */
const seenFrom = (project, tarballs) => tarballs.map((tarball) => path.relative(project, tarball));

/**
 * @param {string} tarball The main package.
 * @param {string} registry
 */
function checkWithoutBinary(tarball, registry) {
  const cwd = emptyProject();
  npm(['install', '--offline', '--omit=optional', tarball], { cwd, env: freshEnvironment(registry), stdio: 'pipe' });
  const installed = path.join(cwd, 'node_modules', NAME);
  assert.deepEqual(
    fs.readdirSync(installed, { recursive: true }).filter((file) => String(file).endsWith('.node')),
    [],
  );
  assert.equal(require(path.join(installed, 'package.json')).scripts, undefined);
  const message = new RegExp(`for ${currentPlatform()}.*${packageName(currentPlatform())}.*npm install`);
  assert.throws(() => require(installed), { code: 'BINARY_NOT_FOUND', message });
  console.log('ok: the main package has no binary and no script, and says so when it is alone');
}

async function fromPackages() {
  const tarballs = packLocal();
  installDependencies(__dirname);
  await withRegistry(({ address: registry, storage }) => {
    // The registry is still empty, so nothing can come from it.
    for (const manager of MANAGERS) {
      prove('from the tarballs', manager, registry, (cwd) =>
        manager.needsRelativePaths ? seenFrom(cwd, tarballs) : tarballs,
      );
    }
    checkWithoutBinary(tarballs[1], registry);

    rehearseRelease({ address: registry, storage });
    for (const manager of MANAGERS.filter(({ isMain }) => isMain)) {
      prove('from a registry', manager, registry, () => [NAME]);
    }
    const project = emptyProject();
    npm(['install', NAME], { cwd: project, env: freshEnvironment(registry), stdio: 'pipe' });
    checkEveryCommand(project);
  });
}

function fromGit() {
  const cwd = emptyProject();
  npm(['install', '--allow-git=root', `git+${pathToFileURL(ROOT)}`], { cwd, stdio: 'pipe' });
  checkConsumer(cwd);
  console.log('ok: the last commit, built from source');
}

if (process.argv[2] === 'git') fromGit();
else fromPackages();
