'use strict';
// Installs the package outside the checkout, as users do, and uses it.
// Usage: node scripts/install-check/run.js [git]
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { currentPlatform, packageName } = require('../../js/platforms');
const { packLocal } = require('../pack');
const { ROOT, capture, installDependencies, npm } = require('../shell');
const { checkConsumer, emptyProject, environmentWithoutRust } = require('./consumer');
const { withRegistry } = require('./registry');

const NAME = 'blast-radius-native';

/**
 * @param {string} label
 * @param {(options: { cwd: string, stdio: 'pipe' }) => unknown} install
 */
function prove(label, install) {
  const project = emptyProject();
  install({ cwd: project, stdio: 'pipe' });
  checkConsumer(project);
  console.log(`ok: ${label}`);
}

/** @param {string} tarball The main package. */
function checkWithoutBinary(tarball) {
  const cwd = emptyProject();
  npm(['install', '--offline', '--omit=optional', tarball], { cwd, stdio: 'pipe' });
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
  const env = environmentWithoutRust();
  prove('the two tarballs', (options) =>
    npm(['install', '--offline', '--ignore-scripts', ...tarballs], { ...options, env }),
  );
  checkWithoutBinary(tarballs[1]);

  installDependencies(__dirname);
  await withRegistry((settings) => {
    Object.assign(env, settings);
    for (const tarball of tarballs)
      npm(['publish', tarball, '--tag', 'latest'], { cwd: emptyProject(), env, stdio: 'pipe' });
    prove('npm, from a registry', (options) => npm(['install', NAME], { ...options, env }));
    const pnpm = path.join(__dirname, 'node_modules/pnpm/bin/pnpm.cjs');
    prove('pnpm, from a registry', (options) => capture(process.execPath, [pnpm, 'add', NAME], { ...options, env }));
  });
}

if (process.argv[2] === 'git') {
  prove('the last commit, built from source', (options) => npm(['install', `git+${pathToFileURL(ROOT)}`], options));
} else {
  fromPackages();
}
