'use strict';
// Installs what the build needs, builds the addon and writes its declarations.
// Usage: node scripts/build.js [--debug]
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { BINARIES, PLATFORMS, binaryNames, currentPlatform } = require('../js/platforms');
const { ROOT, capture, installDependencies, run } = require('./shell');

/**
 * What cargo calls a library's file.
 * @param {string} binary
 */
function libraryName(binary) {
  const name = binary.replaceAll('-', '_');
  return process.platform === 'win32' ? `${name}.dll` : `lib${name}.${process.platform === 'darwin' ? 'dylib' : 'so'}`;
}

/** @param {{ debug?: boolean }} [options] */
function build({ debug = false } = {}) {
  installDependencies(ROOT);
  const platform = currentPlatform();
  const target = PLATFORMS[platform]?.target ?? capture('rustc', ['--print', 'host-tuple']);
  const targetFolder = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target');
  const output = path.join(targetFolder, 'addon');
  const napi = path.join(ROOT, 'node_modules/@napi-rs/cli/dist/cli.js');
  const flags = [
    '--no-js',
    '--no-dts-header',
    '--no-const-enum',
    '--target',
    target,
    '--target-dir',
    targetFolder,
    '--output-dir',
    output,
  ];
  if (!debug) flags.push('--release');
  // Standard output stays clean for `npm start -- <command> --json`.
  run(process.execPath, [napi, 'build', ...flags, '--', '--locked', '--workspace'], { stdio: ['ignore', 2, 2] });
  for (const [index, name] of binaryNames(platform).entries()) {
    fs.copyFileSync(
      path.join(targetFolder, target, debug ? 'debug' : 'release', libraryName(BINARIES[index])),
      path.join(ROOT, `${name}.new`),
    );
    // Renaming leaves a copy that a running process has loaded intact.
    fs.renameSync(path.join(ROOT, `${name}.new`), path.join(ROOT, name));
  }
  require('./declarations').writeDeclarations(fs.readFileSync(path.join(output, 'index.d.ts'), 'utf8'));
}

if (require.main === module) {
  build(parseArgs({ options: { debug: { type: 'boolean' } } }).values);
}

module.exports = { build };
