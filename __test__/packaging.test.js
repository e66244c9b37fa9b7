'use strict';
// Installs are checked by `npm run test:install`, which needs a registry.
const fs = require('node:fs');
const { VERSION } = require('..');
const { binaryNames, currentPlatform } = require('../js/platforms');
const { version } = require('../package.json');
const { versionedFiles } = require('../scripts/set-version');
const { Folder, ROOT } = require('./support');

const project = new Folder(ROOT);

test('every version is the same, and the platform packages are current', () => {
  expect(VERSION).toBe(version);
  expect(Object.keys(versionedFiles(version))).toContain('package.json');
  for (const [file, content] of Object.entries(versionedFiles(version))) expect(project.read(file)).toBe(content);
  for (const content of Object.values(versionedFiles('98.7.6'))) expect(content).toContain('98.7.6');
});

test('a binary that is missing or broken gives one error with the platform, the package and the remedy', () => {
  const folder = new Folder();
  for (const name of ['index.js', 'js', 'cli']) fs.cpSync(project.path(name), folder.path(name), { recursive: true });
  const failure = () => folder.node(['cli/main.js', 'check', '.']);
  const platform = currentPlatform();
  expect(failure()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(`for ${platform}.*-native-${platform}, and it is not installed.*npm install`),
  });
  folder.write({ [binaryNames(platform)[1]]: 'not a library' });
  const { stderr } = failure();
  expect(stderr).toMatch(/loading failed.*BINARY_NOT_FOUND/);
  expect(stderr).not.toMatch(/\r|\\r\.|\\u\{d\}/);
});
