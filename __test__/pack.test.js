'use strict';
// What the packed manifests say. `npm run test:install` checks that package managers accept them.
const fs = require('node:fs');
const { gunzipSync } = require('node:zlib');
const { PLATFORMS, binaryNames, packageName } = require('../js/platforms');
const { version } = require('../package.json');
const { localManifest } = require('../scripts/pack');
const { Folder, unixTest } = require('./support');

const platforms = Object.keys(PLATFORMS);

/** The files of a tarball, by name. */
function unpack(tarball) {
  const tar = gunzipSync(tarball);
  const files = {};
  for (let at = 0; tar[at];) {
    const size = parseInt(tar.toString('ascii', at + 124, at + 136), 8);
    files[tar.toString('utf8', at, at + 100).split('\0')[0]] = tar.toString('utf8', at + 512, at + 512 + size);
    at += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}

test.each(platforms)('a local pack for %s names no other platform', (platform) => {
  const manifest = localManifest(platform);
  expect(manifest.peerDependenciesMeta[packageName(platform)]).toEqual({ optional: true });
  expect(new Set(JSON.stringify(manifest).match(/blast-radius-native-[\w-]+/g))).toEqual(
    new Set([packageName(platform)]),
  );
});

unixTest('a release names every platform, and each manifest names the repository for provenance', () => {
  const folder = new Folder().write(Object.fromEntries(platforms.flatMap(binaryNames).map((name) => [name, name])));
  const script = "console.log(require(process.argv[1]).packRelease('.', path.resolve('dist')).join('\\n'))";
  const env = { GITHUB_SERVER_URL: 'https://example.invalid', GITHUB_REPOSITORY: 'owner/name' };
  const { status, stdout } = folder.node(['--eval', script, require.resolve('../scripts/pack')], { env });
  expect(status).toBe(0);

  const packages = stdout
    .trim()
    .split('\n')
    .map((tarball) => unpack(fs.readFileSync(tarball)));
  const manifests = packages.map((files) => JSON.parse(files['package/package.json']));
  expect(manifests.map(({ name }) => name)).toEqual([...platforms.map(packageName), 'blast-radius-native']);
  for (const { repository } of manifests) {
    expect(repository).toEqual({ type: 'git', url: 'git+https://example.invalid/owner/name.git' });
  }
  const main = manifests.at(-1);
  expect(main.optionalDependencies).toEqual(Object.fromEntries(platforms.map((name) => [packageName(name), version])));
  expect(Object.keys(packages.at(-1)).filter((file) => file.endsWith('.node'))).toEqual([]);
  expect(Object.keys(packages.at(-1))).toContain('package/cli/mcp-sdk.bundle.js');
});

test('a release is refused when a binary is missing or empty, or the tag is not the version', () => {
  const [missing, empty, ...others] = platforms.flatMap(binaryNames);
  const folder = new Folder().write({ [empty]: '', ...Object.fromEntries(others.map((name) => [name, name])) });
  expect(folder.node([require.resolve('../scripts/pack'), '.'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`lacks ${missing}, ${empty}. Nothing was packed.`),
  });
  expect(
    folder.node([require.resolve('../scripts/publish'), '.'], { env: { GITHUB_REF_NAME: 'v9.9.9' } }),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`The tag is v9.9.9, but the version is ${version}.`),
  });
});
