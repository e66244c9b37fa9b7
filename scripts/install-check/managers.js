'use strict';
// The package managers that the install check runs, cut off from the user's settings and caches.
const fs = require('node:fs');
const path = require('node:path');
const { npm, run, scratchFolder } = require('../shell');
const { environmentWithoutRust } = require('./consumer');

/**
 * @typedef {object} Manager
 * @property {string} name
 * @property {typeof npm} run
 * @property {string[]} reinstall The command that installs exactly what the lock file says.
 * @property {NodeJS.ProcessEnv} [settings]
 * @property {boolean} [isMain] Also checked from a registry. The others are not, to save time.
 * @property {boolean} [isPlugAndPlay]
 * @property {boolean} [needsRelativePaths]
 */

/**
 * @param {string} file
 * @returns {typeof npm}
 */
const script = (file) => (args, options) =>
  run(process.execPath, [path.join(__dirname, 'node_modules', file), ...args], options);

const frozen = ['install', '--frozen-lockfile'];
const yarn = {
  run: script('@yarnpkg/cli-dist/bin/yarn.js'),
  reinstall: ['install', '--immutable'],
};

/** @type {Manager[]} */
const MANAGERS = [
  { name: 'npm', run: npm, reinstall: ['ci'], isMain: true },
  { name: 'pnpm 12', run: script('pnpm/bin/pnpm.mjs'), reinstall: frozen, isMain: true },
  { name: 'pnpm 10', run: script('pnpm-10/bin/pnpm.cjs'), reinstall: frozen },
  {
    name: "Yarn 4 with Plug'n'Play",
    ...yarn,
    isPlugAndPlay: true,
    isMain: true,
    // Yarn turns this on by itself only in a project of "type": "module".
    settings: { YARN_PNP_ENABLE_ESM_LOADER: 'true' },
  },
  { name: 'Yarn 4 with node_modules', ...yarn, settings: { YARN_NODE_LINKER: 'node-modules' } },
  {
    name: 'Yarn 1',
    run: script('yarn/bin/yarn.js'),
    reinstall: frozen,
    needsRelativePaths: true,
    settings: { YARN_DISABLE_SELF_UPDATE_CHECK: 'true' },
  },
];

/**
 * An environment with no Rust and a new home, in which every manager knows only this registry.
 * @param {string} address The registry's host and port.
 * @param {NodeJS.ProcessEnv} [settings]
 * @returns {NodeJS.ProcessEnv}
 */
function freshEnvironment(address, settings) {
  const home = scratchFolder('home');
  const url = `http://${address}/`;
  const npmrc = [`registry=${url}`, `//${address}/:_authToken=unused`, 'audit=false', 'update-notifier=false'];
  fs.writeFileSync(path.join(home, '.npmrc'), `${npmrc.join('\n')}\n`);
  fs.writeFileSync(path.join(home, '.yarnrc'), `registry "${url}"\n`);
  const inherited = Object.entries(environmentWithoutRust()).filter(
    ([key]) => !/^(pnpm_|yarn_|xdg_)|_proxy$/i.test(key),
  );
  return {
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    LOCALAPPDATA: home,
    pnpm_config_registry: url,
    pnpm_config_update_notifier: 'false',
    // As root, Yarn 1 would keep its cache outside the home.
    YARN_CACHE_FOLDER: path.join(home, 'yarn'),
    YARN_NPM_REGISTRY_SERVER: url,
    YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
    YARN_ENABLE_TELEMETRY: 'false',
    // pnpm and Yarn hold back a version that was published a moment ago.
    pnpm_config_minimum_release_age: '0',
    YARN_NPM_MINIMAL_AGE_GATE: '0',
    ...settings,
  };
}

module.exports = { MANAGERS, freshEnvironment };
