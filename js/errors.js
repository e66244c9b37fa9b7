'use strict';

/**
 * An error like those of the Rust core: a code, the cause and the remedy.
 * @param {string} code
 * @param {string} cause
 * @param {string} remedy
 * @returns {Error & { code: string }}
 */
function codedError(code, cause, remedy) {
  const Class = code === 'INVALID_ARGUMENT' ? TypeError : Error;
  return Object.assign(new Class(`${cause} ${remedy}`), { code });
}

/**
 * @param {unknown} thrown
 * @returns {string}
 */
function messageOf(thrown) {
  return String(/** @type {{ message?: unknown } | null} */ (thrown)?.message ?? thrown);
}

module.exports = { codedError, messageOf };
