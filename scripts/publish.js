'use strict';
// Packs a release and publishes it: the platform packages, then the main one. What the registry
// has already is left out, so a run that stopped half way can be repeated.
// Usage: node scripts/publish.js <folder of binaries> [options for npm...]
const path = require('node:path');
const { name: MAIN, version } = require('../package.json');
const { packRelease } = require('./pack');
const { npm, runScript, scratchFolder } = require('./shell');

/** @param {string} tarball */
const packageOf = (tarball) => path.basename(tarball, `-${version}.tgz`);

/**
 * @param {string} name
 * @param {string[]} options
 * @param {string} cwd
 */
function isPublished(name, options, cwd) {
  try {
    const args = ['view', `${name}@${version}`, 'version', '--prefer-online', ...options];
    return npm(args, { cwd, stdio: 'pipe' }) === version;
  } catch (error) {
    if (String(error).includes('E404')) return false;
    throw error;
  }
}

/** @param {string[]} args */
function publish([binaries, ...options]) {
  if (!binaries) throw new Error('Name the folder that holds the binaries of every platform.');
  const { GITHUB_REF_NAME: gitTag, ACTIONS_ID_TOKEN_REQUEST_URL: canSign } = process.env;
  if (gitTag && gitTag !== `v${version}`) {
    throw new Error(`The tag is ${gitTag}, but the version is ${version}. Run "npm run version:set", and tag that.`);
  }
  // npm refuses to publish a prerelease without a tag of its own.
  const flags = ['--access', 'public', '--tag', version.includes('-') ? 'next' : 'latest'];
  if (canSign) flags.push('--provenance');
  // In the checkout, npm would read its manifest and its settings.
  const cwd = scratchFolder('publish');
  for (const tarball of packRelease(path.resolve(binaries))) {
    const name = packageOf(tarball);
    if (isPublished(name, options, cwd)) {
      console.log(`${name} ${version} is there already`);
      continue;
    }
    npm(['publish', tarball, ...flags, ...options], { cwd, stdio: ['inherit', 2, 2] });
    console.log(`${name} ${version} is published`);
  }
  console.log(`${MAIN} ${version} is complete`);
}

runScript(publish);
