'use strict';
// Installs what the build needs, builds both binaries, bundles the MCP SDK and writes the generated files.
// Usage: node scripts/build.js [--profile release|quick|dev]
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BINARIES, binaryNames, currentPlatform } = require('../js/platforms');
const { bundleSdk } = require('./bundle-sdk');
const { ROOT, installDependencies, run } = require('./shell');

/**
 * What cargo calls a library's file.
 * @param {string} binary
 */
function libraryName(binary) {
  const name = binary.replaceAll('-', '_');
  return process.platform === 'win32' ? `${name}.dll` : `lib${name}.${process.platform === 'darwin' ? 'dylib' : 'so'}`;
}

/** @param {{ profile?: string }} [options] The profiles are in Cargo.toml. */
function build({ profile = 'release' } = {}) {
  installDependencies(ROOT);
  const platform = currentPlatform();
  const targetFolder = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
  // Standard output stays clean for `npm start -- <command> --json`.
  /** @type {import('node:child_process').SpawnSyncOptions} */
  const quietly = { stdio: ['ignore', 2, 2] };
  run('cargo', ['build', '--locked', '--workspace', '--profile', profile, '--target-dir', targetFolder], quietly);
  for (const [index, name] of binaryNames(platform).entries()) {
    const built = path.join(targetFolder, profile === 'dev' ? 'debug' : profile, libraryName(BINARIES[index]));
    fs.copyFileSync(built, path.join(ROOT, `${name}.new`));
    // Renaming leaves a copy that a running process has loaded intact.
    fs.renameSync(path.join(ROOT, `${name}.new`), path.join(ROOT, name));
  }
  bundleSdk();
  run(process.execPath, [path.join(__dirname, 'generate')], quietly);
}

if (require.main === module) {
  const { values } = parseArgs({ options: { profile: { type: 'string' }, debug: { type: 'boolean' } } });
  build({ profile: values.debug ? 'dev' : values.profile });
}

module.exports = { build };
