'use strict';
// Rehearses the workflow's publish job: its own command, in a bare checkout, against the registry on loopback.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { PLATFORMS, binaryNames, currentPlatform } = require('../../js/platforms');
const { version } = require('../../package.json');
const { ROOT, capture, scratchFolder } = require('../shell');
const { environmentWithoutRust } = require('./consumer');
const { freshEnvironment } = require('./managers');

const PACKAGES = Object.keys(PLATFORMS).length + 1;

/** The script and the folder of binaries, as the workflow names them. */
function workflowCommand() {
  const workflow = fs.readFileSync(path.join(ROOT, '.github/workflows/ci.yml'), 'utf8');
  const found = /run: node (scripts\/publish\.js) (\S+)$/m.exec(workflow);
  assert.ok(found, 'The workflow no longer calls scripts/publish.js.');
  return { script: found[1], binaries: found[2] };
}

/**
 * What git tracks, with this machine's binaries. Those of other platforms are stand-ins that cannot load.
 * @param {string} binaries
 */
function bareCheckout(binaries) {
  const checkout = scratchFolder('checkout');
  const tracked = capture('git', ['ls-files', '-z']).split('\0').filter(Boolean);
  for (const file of tracked.filter((file) => fs.existsSync(path.join(ROOT, file)))) {
    fs.cpSync(path.join(ROOT, file), path.join(checkout, file));
  }
  fs.mkdirSync(path.join(checkout, binaries), { recursive: true });
  for (const platform of Object.keys(PLATFORMS)) {
    for (const name of binaryNames(platform)) {
      const content = platform === currentPlatform() ? fs.readFileSync(path.join(ROOT, name)) : platform;
      fs.writeFileSync(path.join(checkout, binaries, name), content);
    }
  }
  return checkout;
}

/** @param {import('./registry').Registry} registry */
function rehearseRelease({ address, storage }) {
  const { script, binaries } = workflowCommand();
  const cwd = bareCheckout(binaries);
  const settings = path.join(String(freshEnvironment(address).HOME), '.npmrc');
  const args = [script, binaries, '--registry', `http://${address}/`, '--userconfig', settings];
  const env = { ...environmentWithoutRust(), GITHUB_REF_NAME: `v${version}`, ACTIONS_ID_TOKEN_REQUEST_URL: '' };

  // A file in place of a package's folder makes the registry fail on that package.
  const blocked = path.join(storage, `blast-radius-native-${Object.keys(PLATFORMS)[2]}`);
  fs.mkdirSync(storage, { recursive: true });
  fs.writeFileSync(blocked, '');
  assert.throws(() => capture(process.execPath, [...args, '--fetch-retries=0'], { cwd, env }), /is published/);
  fs.rmSync(blocked);

  const output = capture(process.execPath, args, { cwd, env });
  assert.equal(output.match(/is there already/g)?.length, 2);
  assert.equal(output.match(/is published/g)?.length, PACKAGES - 2);
  console.log(`ok: a release from a bare checkout, stopped after 2 of ${PACKAGES} packages and run again`);
}

module.exports = { rehearseRelease };
