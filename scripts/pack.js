'use strict';
// Writes tarballs to dist/. With no argument: builds, then packs the main package and this
// machine's. With a folder of binaries for all platforms: packs a release from them.
const fs = require('node:fs');
const path = require('node:path');
const { PLATFORMS, binaryNames, currentPlatform, packageName } = require('../js/platforms');
const manifest = require('../package.json');
const { bundleSdk } = require('./bundle-sdk');
const { ROOT, npm, runScript, scratchFolder } = require('./shell');

const DIST = path.join(ROOT, 'dist');

/** npm accepts provenance only from the repository that the manifest names, and only GitHub knows ours. */
function repository() {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
  return server && name ? { repository: { type: 'git', url: `git+${server}/${name}.git` } } : {};
}

/**
 * The checkout's manifest builds from source, for installs from git. The packed one does not, and
 * names only the platforms packed with it: anyone could register the name of another.
 */
function mainManifest() {
  return {
    ...manifest,
    files: manifest.files.filter((pattern) => pattern !== '*.node'),
    // Yarn's Plug'n'Play would keep the files in a zip, where neither pwsh nor `vendor` can read them.
    preferUnplugged: true,
    scripts: undefined,
    devDependencies: undefined,
  };
}

/**
 * For a registry, from which the package manager takes the platform that fits.
 * @param {string[]} platforms
 */
function releaseManifest(platforms) {
  const optional = platforms.map((platform) => [packageName(platform), manifest.version]);
  return { ...mainManifest(), optionalDependencies: Object.fromEntries(optional) };
}

/**
 * For installing beside the platform's tarball. pnpm and Yarn would ask the registry for a
 * dependency even when the project has it, but not for an optional peer.
 * @param {string} platform
 */
function localManifest(platform) {
  const name = packageName(platform);
  return {
    ...mainManifest(),
    peerDependencies: { ...manifest.peerDependencies, [name]: manifest.version },
    peerDependenciesMeta: { ...manifest.peerDependenciesMeta, [name]: { optional: true } },
  };
}

/**
 * @param {{ name: string, version: string }} packageJson
 * @param {string[]} sources Files and folders for the top of the package.
 * @param {string} destination
 * @returns {string} The tarball.
 */
function packOne(packageJson, sources, destination) {
  const stage = scratchFolder('pack');
  for (const source of [...sources, path.join(ROOT, 'LICENSE')]) {
    fs.cpSync(source, path.join(stage, path.basename(source)), { recursive: true });
  }
  fs.writeFileSync(
    path.join(stage, 'package.json'),
    `${JSON.stringify({ ...packageJson, ...repository() }, null, 2)}\n`,
  );
  npm(['pack', '--pack-destination', destination], { cwd: stage, stdio: 'pipe' });
  return path.join(destination, `${packageJson.name}-${packageJson.version}.tgz`);
}

/** @param {string} file */
const hasContent = (file) => Boolean(fs.statSync(file, { throwIfNoEntry: false })?.size);

/**
 * @param {ReturnType<typeof mainManifest>} main
 * @param {string[]} platforms
 * @param {string} binaries The folder that holds their binaries.
 * @param {string} destination Emptied first.
 * @returns {string[]} The tarballs, with the main one last, which is the order to publish them in.
 */
function pack(main, platforms, binaries, destination) {
  const missing = platforms.flatMap(binaryNames).filter((name) => !hasContent(path.join(binaries, name)));
  if (missing.length > 0) throw new Error(`${binaries} lacks ${missing.join(', ')}. Nothing was packed.`);
  // The one file of the package that git does not hold.
  bundleSdk();
  fs.rmSync(destination, { recursive: true, force: true });
  fs.mkdirSync(destination);
  return [
    ...platforms.map((platform) =>
      packOne(
        require(`../npm/${platform}/package.json`),
        binaryNames(platform).map((name) => path.join(binaries, name)),
        destination,
      ),
    ),
    packOne(
      main,
      [...main.files, 'README.md'].map((file) => path.join(ROOT, file)),
      destination,
    ),
  ];
}

function packLocal() {
  require('./build').build({ profile: 'release' });
  const platform = currentPlatform();
  return pack(localManifest(platform), [platform], ROOT, DIST);
}

/** @param {string} binaries The folder that holds the binaries of every platform. */
function packRelease(binaries, destination = DIST) {
  const platforms = Object.keys(PLATFORMS);
  return pack(releaseManifest(platforms), platforms, binaries, destination);
}

/** @param {string[]} args */
function main([binaries]) {
  const tarballs = binaries ? packRelease(path.resolve(binaries)) : packLocal();
  for (const tarball of tarballs) console.log(path.relative(ROOT, tarball));
}

if (require.main === module) runScript(main);

module.exports = { localManifest, packLocal, packRelease };
