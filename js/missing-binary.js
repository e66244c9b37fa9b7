'use strict';
const fs = require('node:fs');
const path = require('node:path');
const { codedError } = require('./errors');
const { PLATFORMS, currentPlatform, packageName } = require('./platforms');

/** In a vendored copy, the folder that holds the folder of each version. */
const COPY = path.resolve(__dirname, '../..');

/** @typedef {{ place: string | undefined, error: Error & { code?: string } }} Failure */

/**
 * The message cannot tell: Windows words it in the user's language, and alike for a library that the binary needs.
 * @param {Failure} failure
 */
const isAbsent = ({ place, error }) => (place ? !fs.existsSync(place) : error.code === 'MODULE_NOT_FOUND');

function isVendored() {
  try {
    return 'vendored' in require(path.join(COPY, 'package.json'));
  } catch {
    return false;
  }
}

/**
 * One error for every way in which the addon can fail to load.
 * @param {string} version
 * @param {Failure[]} failures
 */
function missingBinary(version, failures) {
  const platform = currentPlatform();
  const name = packageName(platform);
  const broken = failures.find((failure) => !isAbsent(failure));
  const finding = broken
    ? `loading failed: ${broken.error.message.split(/[\r\n]/)[0].replace(/\.$/, '')}`
    : 'it is not installed';
  if (isVendored()) {
    return codedError(
      'BINARY_NOT_FOUND',
      `The copy of blast-radius-native in ${COPY} has no usable binary for this on ${platform}: ${finding}.`,
      'Git does not carry the binaries, so run "blast-radius vendor" on that folder. For more than the two drop-in functions, leave out --drop-in-only.',
    );
  }
  const fromSource = 'run "npm run build" in a checkout, which needs Rust and a C compiler';
  return codedError(
    'BINARY_NOT_FOUND',
    `blast-radius-native has no usable binary for ${platform}. It looked for the package ${name}, and ${finding}.`,
    platform in PLATFORMS
      ? `Run "npm install" without --omit=optional (from tarballs, on both of version ${version}), or ${fromSource}.`
      : `There is no prebuilt package for this platform, so ${fromSource}.`,
  );
}

module.exports = { missingBinary };
