'use strict';
// Runs the jest suite on newer Node versions, with the binaries that are already built.
// Usage: node scripts/test-node-versions.js [major version...]
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, capture, installDependencies, npm } = require('./shell');

const MAJORS = ['22', '24'];

/** The npm package that carries Node for this machine. */
function nodePackage() {
  const machine = `${process.platform === 'win32' ? 'win' : process.platform}-${process.arch}`;
  return machine === 'darwin-arm64' ? `node-bin-${machine}` : `node-${machine}`;
}

/**
 * @param {string} major
 * @returns {string} The program.
 */
function installNode(major) {
  const prefix = path.join(ROOT, 'target', `node-${major}`);
  const node = path.join(prefix, 'node_modules', nodePackage(), 'bin', path.basename(process.execPath));
  if (!fs.existsSync(node)) {
    npm([
      'install',
      '--ignore-scripts',
      '--no-audit',
      '--loglevel=error',
      '--prefix',
      prefix,
      `${nodePackage()}@${major}`,
    ]);
  }
  return node;
}

/** @param {string} node */
function passesOn(node) {
  // Tests start hooks and tools that look for `node` on PATH.
  const env = { ...process.env, PATH: `${path.dirname(node)}${path.delimiter}${process.env.PATH}` };
  return spawnSync(node, [require.resolve('jest/bin/jest')], { cwd: ROOT, env, stdio: 'inherit' }).status === 0;
}

const majors = process.argv.length > 2 ? process.argv.slice(2) : MAJORS;
const unknown = majors.find((major) => !/^\d+$/.test(major));
if (unknown !== undefined) throw new Error(`"${unknown}" is not a major version of Node. Give one such as 24.`);

installDependencies(ROOT);
const results = majors.map(installNode).map((node) => ({ version: capture(node, ['--version']), ok: passesOn(node) }));
for (const { version, ok } of results) console.log(`${ok ? 'ok' : 'FAILED'}: Node ${version}`);
process.exitCode = results.every(({ ok }) => ok) ? 0 : 1;
