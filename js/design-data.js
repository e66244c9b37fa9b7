'use strict';
// The design functions that take or give JavaScript data, which crosses to Rust as JSON text.
const { toJsonText } = require('./json-text');
const native = require('./native');

/**
 * @typedef {object} DesignCacheEntry
 * @property {number} format_version
 * @property {string} cached_at
 * @property {string | null} design_url
 * @property {unknown} data
 */

/**
 * The first 16 hex digits of the SHA-256 of what Python's
 * `json.dumps(data, sort_keys=True, separators=(',', ':'))` writes. A whole number counts as an
 * integer; for `1.0`, use `computeExtractionHashFromJson`.
 * @param {unknown} data
 * @returns {string}
 */
function computeExtractionHash(data) {
  return native.computeExtractionHashFromJson(toJsonText(data));
}

/**
 * Stores a design, atomically, and returns the file.
 * @param {string} entry The design's URL, or the file that `getCachePath` gave.
 * @param {unknown} data
 * @param {string | null} [cacheDir] With a URL.
 * @returns {string}
 */
function saveCache(entry, data, cacheDir) {
  return native.saveCacheText(entry, toJsonText(data), cacheDir);
}

/**
 * An entry, or null if it is missing or corrupt.
 * @param {string} entry The design's URL, or the file that `getCachePath` gave.
 * @param {string | null} [cacheDir] With a URL.
 * @returns {DesignCacheEntry | null}
 */
function loadCache(entry, cacheDir) {
  return JSON.parse(native.loadCacheText(entry, cacheDir) ?? 'null');
}

module.exports = { computeExtractionHash, loadCache, saveCache };
