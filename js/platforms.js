'use strict';

/**
 * @typedef {object} Platform
 * @property {string} target Rust's name for it.
 * @property {string} os
 * @property {string} cpu
 * @property {string} [libc]
 */

/** @type {Record<string, Platform>} */
const PLATFORMS = {
  'darwin-arm64': { target: 'aarch64-apple-darwin', os: 'darwin', cpu: 'arm64' },
  'darwin-x64': { target: 'x86_64-apple-darwin', os: 'darwin', cpu: 'x64' },
  'linux-arm64-gnu': { target: 'aarch64-unknown-linux-gnu', os: 'linux', cpu: 'arm64', libc: 'glibc' },
  'linux-arm64-musl': { target: 'aarch64-unknown-linux-musl', os: 'linux', cpu: 'arm64', libc: 'musl' },
  'linux-x64-gnu': { target: 'x86_64-unknown-linux-gnu', os: 'linux', cpu: 'x64', libc: 'glibc' },
  'linux-x64-musl': { target: 'x86_64-unknown-linux-musl', os: 'linux', cpu: 'x64', libc: 'musl' },
  'win32-arm64-msvc': { target: 'aarch64-pc-windows-msvc', os: 'win32', cpu: 'arm64' },
  'win32-x64-msvc': { target: 'x86_64-pc-windows-msvc', os: 'win32', cpu: 'x64' },
};

/** @returns {string} */
function currentPlatform() {
  const machine = `${process.platform}-${process.arch}`;
  if (process.platform === 'win32') return `${machine}-msvc`;
  if (process.platform !== 'linux') return machine;
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return `${machine}-${report.header.glibcVersionRuntime ? 'gnu' : 'musl'}`;
}

/** @param {string} platform */
const packageName = (platform) => `blast-radius-native-${platform}`;

/** The whole addon, and the small one that holds only the drop-in functions. */
const BINARIES = ['blast-radius-native', 'blast-radius-drop-in'];

/** @param {string} platform */
const binaryNames = (platform) => BINARIES.map((binary) => `${binary}.${platform}.node`);

module.exports = { BINARIES, PLATFORMS, binaryNames, currentPlatform, packageName };
