'use strict';
const { codedError } = require('./errors');
const { PLATFORMS, currentPlatform, packageName } = require('./platforms');

const ABSENT = /no such file|cannot find module|could not be found|image not found/i;

/**
 * One error for every way in which the addon can fail to load.
 * @param {string} version
 * @param {Error[]} failures
 */
function missingBinary(version, failures) {
  const platform = currentPlatform();
  const name = packageName(platform);
  const broken = failures.find((failure) => !ABSENT.test(failure.message));
  const finding = broken ? `loading failed: ${broken.message.split('\n')[0]}` : 'it is not installed';
  const fromSource = 'run "npm run build" in a checkout, which needs Rust and a C compiler';
  return codedError(
    'BINARY_NOT_FOUND',
    `blast-radius-native has no usable binary for ${platform}. It looked for the package ${name}, and ${finding}.`,
    platform in PLATFORMS
      ? `Run "npm install ${name}@${version}", or reinstall without --omit=optional, or ${fromSource}.`
      : `There is no prebuilt package for this platform, so ${fromSource}.`,
  );
}

module.exports = { missingBinary };
