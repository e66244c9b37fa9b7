'use strict';
// Writes tarballs to dist/. With no argument: builds, then packs the main package and this
// machine's. With a folder of binaries for all platforms: packs a release from them.
const fs = require('node:fs');
const path = require('node:path');
const { PLATFORMS, binaryNames, currentPlatform, packageName } = require('../js/platforms');
const manifest = require('../package.json');
const { ROOT, npm, scratchFolder } = require('./shell');

const DIST = path.join(ROOT, 'dist');

/**
 * The checkout's manifest builds from source, for installs from git. The published one does not,
 * and lists the platform packages, which would break `npm ci` in the checkout until they exist.
 */
function publishedManifest() {
  const optional = Object.keys(PLATFORMS).map((platform) => [packageName(platform), manifest.version]);
  return {
    ...manifest,
    files: manifest.files.filter((pattern) => pattern !== '*.node'),
    optionalDependencies: Object.fromEntries(optional),
    scripts: undefined,
    devDependencies: undefined,
    napi: undefined,
  };
}

/**
 * @param {{ name: string, version: string }} packageJson
 * @param {string[]} sources Files and folders for the top of the package.
 * @returns {string} The tarball.
 */
function packOne(packageJson, sources) {
  const stage = scratchFolder('pack');
  for (const source of [...sources, path.join(ROOT, 'LICENSE')]) {
    fs.cpSync(source, path.join(stage, path.basename(source)), { recursive: true });
  }
  fs.writeFileSync(path.join(stage, 'package.json'), `${JSON.stringify(packageJson, null, 2)}\n`);
  npm(['pack', '--pack-destination', DIST], { cwd: stage, stdio: 'pipe' });
  return path.join(DIST, `${packageJson.name}-${packageJson.version}.tgz`);
}

/**
 * @param {string[]} platforms
 * @param {string} binaries The folder that holds their binaries.
 * @returns {string[]} The tarballs, with the main one last, which is the order to publish them in.
 */
function pack(platforms, binaries) {
  fs.rmSync(DIST, { recursive: true, force: true });
  fs.mkdirSync(DIST);
  const main = publishedManifest();
  return [
    ...platforms.map((platform) =>
      packOne(
        require(`../npm/${platform}/package.json`),
        binaryNames(platform).map((name) => path.join(binaries, name)),
      ),
    ),
    packOne(
      main,
      [...main.files, 'README.md'].map((file) => path.join(ROOT, file)),
    ),
  ];
}

function packLocal() {
  require('./build').build();
  return pack([currentPlatform()], ROOT);
}

if (require.main === module) {
  const [binaries] = process.argv.slice(2);
  const tarballs = binaries ? pack(Object.keys(PLATFORMS), path.resolve(binaries)) : packLocal();
  for (const tarball of tarballs) console.log(path.relative(ROOT, tarball));
}

module.exports = { packLocal };
