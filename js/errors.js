'use strict';
/** @import { ErrorCode, ItemError } from '../index' */

/**
 * An error like those of the Rust core.
 * @param {ErrorCode} code
 * @param {string} cause
 * @param {string} remedy
 */
const codedError = (code, cause, remedy) => revive({ code, cause, remedy, message: `${cause} ${remedy}` });

/**
 * @param {ItemError} details
 * @returns {Error & ItemError}
 */
function revive({ code, message, cause, remedy }) {
  const Class = code === 'INVALID_ARGUMENT' ? TypeError : Error;
  return Object.assign(new Class(message), { code, cause, remedy });
}

/**
 * @param {unknown} thrown
 * @returns {string}
 */
function messageOf(thrown) {
  return String(/** @type {{ message?: unknown } | null} */ (thrown)?.message ?? thrown);
}

module.exports = { codedError, messageOf, revive };
