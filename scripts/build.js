'use strict';
// Installs what the build needs, builds the addon and writes its declarations.
// Usage: node scripts/build.js [--debug] [--target <Rust target>]
const fs = require('node:fs');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { ROOT, installDependencies, run } = require('./shell');

/** @param {{ debug?: boolean, target?: string }} [options] */
function build({ debug = false, target } = {}) {
  installDependencies(ROOT);
  const output = path.join(ROOT, 'target', 'addon');
  fs.rmSync(output, { recursive: true, force: true });
  const napi = path.join(ROOT, 'node_modules/@napi-rs/cli/dist/cli.js');
  const flags = ['--platform', '--no-js', '--no-dts-header', '--no-const-enum', '--output-dir', output];
  if (!debug) flags.push('--release');
  if (target) flags.push('--target', target);
  // Standard output stays clean for `npm start -- <command> --json`.
  run(process.execPath, [napi, 'build', ...flags, '--', '--locked'], { stdio: ['ignore', 2, 2] });
  // Renaming leaves a copy that a running process has loaded intact.
  for (const file of fs.readdirSync(output).filter((name) => name.endsWith('.node'))) {
    fs.renameSync(path.join(output, file), path.join(ROOT, file));
  }
  require('./declarations').writeDeclarations(fs.readFileSync(path.join(output, 'index.d.ts'), 'utf8'));
}

if (require.main === module) {
  build(parseArgs({ options: { debug: { type: 'boolean' }, target: { type: 'string' } } }).values);
}

module.exports = { build };
