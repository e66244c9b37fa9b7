'use strict';
const { codedError } = require('./errors');

const MAX_DEPTH = 1000;

/**
 * Like `JSON.stringify`, but it writes big integers, `NaN` and `Infinity` as Python does, and
 * refuses what it would otherwise lose, such as the contents of a `Map`.
 * @param {unknown} data
 * @returns {string}
 */
function toJsonText(data) {
  const text = write(data, new Set());
  if (text === undefined) throw notJson(typeof data);
  return text;
}

/** @param {string} kind */
const notJson = (kind) =>
  codedError('INVALID_ARGUMENT', `A design cannot be or hold a value of type ${kind}.`, 'Pass plain JSON data.');

/**
 * @param {unknown} given
 * @param {Set<object>} ancestors
 * @returns {string | undefined}
 */
function write(given, ancestors) {
  const { toJSON } = /** @type {{ toJSON?: unknown }} */ (given ?? {});
  const value = typeof toJSON === 'function' ? toJSON.call(given) : given;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (ancestors.has(value))
    throw codedError('DESIGN_CYCLE', 'The design refers to itself.', 'Remove the circular reference.');
  if (ancestors.size === MAX_DEPTH) {
    throw codedError(
      'DESIGN_TOO_DEEP',
      `The design is nested more than ${MAX_DEPTH} levels deep.`,
      'Extract one node of it.',
    );
  }
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind !== 'Object' && kind !== 'Array') throw notJson(kind);

  ancestors.add(value);
  const parts = [];
  for (const [key, member] of kind === 'Array' ? value.entries() : Object.entries(value)) {
    const text = write(member, ancestors);
    if (kind === 'Array') parts.push(text ?? 'null');
    else if (text !== undefined) parts.push(`${JSON.stringify(key)}:${text}`);
  }
  ancestors.delete(value);
  return kind === 'Array' ? `[${parts.join()}]` : `{${parts.join()}}`;
}

/**
 * UTF-8 cannot hold half a surrogate pair, but in JSON text an escape can.
 * @param {string} text
 */
function escapeLoneSurrogates(text) {
  if (typeof text !== 'string' || text.isWellFormed()) return text;
  return text.replace(/\p{Surrogate}/gu, (half) => JSON.stringify(half).slice(1, -1));
}

module.exports = { escapeLoneSurrogates, toJsonText };
