'use strict';
// Moves every version together, and writes the platform packages in npm/.
// Usage: npm run version:set -- <version>
const fs = require('node:fs');
const path = require('node:path');
const { PLATFORMS, binaryNames, packageName } = require('../js/platforms');
const { ROOT } = require('./shell');

/** Each pattern's first group ends where the version starts. @type {Record<string, RegExp>} */
const PLACES = {
  'package.json': /(^ {2}"version": ")[^"]+/m,
  'package-lock.json': /("name": "blast-radius-native",\s+"version": ")[^"]+/g,
  'Cargo.toml': /(^version = ")[^"]+/m,
  'Cargo.lock': /(name = "blast-radius-[a-z-]+"\nversion = ")[^"]+/g,
  'index.js': /(const VERSION = ')[^']+/,
  'cli/main.js': /(const VERSION = ')[^']+/,
};

/**
 * Every file that holds the version, with the content that it should have.
 * @param {string} version
 * @returns {Record<string, string>}
 */
function versionedFiles(version) {
  const { license, engines } = require('../package.json');
  /** @type {Record<string, string>} */
  const files = {};
  for (const [file, pattern] of Object.entries(PLACES)) {
    files[file] = fs.readFileSync(path.join(ROOT, file), 'utf8').replace(pattern, (_, start) => start + version);
  }
  for (const [platform, { os, cpu, libc }] of Object.entries(PLATFORMS)) {
    const manifest = {
      name: packageName(platform),
      version,
      description: `The ${platform} binaries of blast-radius-native`,
      license,
      engines,
      os: [os],
      cpu: [cpu],
      libc: libc && [libc],
      main: binaryNames(platform)[0],
      files: binaryNames(platform),
    };
    files[`npm/${platform}/package.json`] = `${JSON.stringify(manifest, null, 2)}\n`;
  }
  return files;
}

if (require.main === module) {
  const [version = ''] = process.argv.slice(2);
  if (!/^\d+\.\d+\.\d+(-[\w.]+)?$/.test(version))
    throw new Error(`"${version}" is not a version. Give one such as 1.2.3.`);
  for (const [file, content] of Object.entries(versionedFiles(version))) {
    fs.mkdirSync(path.dirname(path.join(ROOT, file)), { recursive: true });
    fs.writeFileSync(path.join(ROOT, file), content);
  }
}

module.exports = { versionedFiles };
