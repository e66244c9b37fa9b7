'use strict';
// Calls a design's extractor, and carries along the parts of a task's metadata that JSON cannot hold.
const { call, start } = require('./binding');
const { codedError } = require('./errors');
const { escapeLoneSurrogates, toJsonText } = require('./json-text');
/** @import { DesignCheckResult, DesignExtraction, DesignExtractor, DesignOptions, TaskMetadata } from '../index' */

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Both shapes are accepted wherever metadata is: a task's, or its `design_extraction` alone.
 * @param {TaskMetadata & DesignExtraction} metadata
 */
function extractionOf(metadata) {
  const isBare = !('design_extraction' in metadata) && ('extraction_hash' in metadata || 'extracted_at' in metadata);
  return isBare ? metadata : (metadata.design_extraction ?? null);
}

/** @param {unknown} value */
const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * @param {unknown} value
 * @param {string} name
 */
function requireObject(value, name) {
  if (!isObject(value))
    throw codedError(
      'INVALID_ARGUMENT',
      `${name} is not an object.`,
      'Pass { status, design_extraction: { design_url } }.',
    );
}

/**
 * The metadata in one shape, and one level deep: other programs' keys may hold anything.
 * @param {TaskMetadata & DesignExtraction} metadata
 * @returns {TaskMetadata}
 */
function plainMetadata(metadata) {
  const plain = (/** @type {unknown} */ value) => {
    if (Object.prototype.toString.call(value) === '[object Date]')
      return /** @type {Date} */ (value).toJSON() ?? 'Invalid Date';
    return typeof value === 'object' && value !== null ? {} : value;
  };
  const members = Object.entries(extractionOf(metadata) ?? {}).map(([key, value]) => [key, plain(value)]);
  return { status: metadata.status, design_url: metadata.design_url, design_extraction: Object.fromEntries(members) };
}

/**
 * @param {'checkDesignBeforePhase0' | 'detectDesignChange'} operation
 * @param {TaskMetadata & DesignExtraction} metadata
 * @param {DesignExtractor} extractor
 * @param {DesignOptions | null} [options]
 * @returns {Promise<DesignCheckResult>}
 */
async function checkDesign(operation, metadata, extractor, options) {
  requireObject(metadata, 'The metadata');
  const stored = extractionOf(metadata);
  if (stored !== null) requireObject(stored, 'design_extraction');
  if (typeof extractor !== 'function')
    throw codedError('INVALID_ARGUMENT', 'The extractor is not a function.', 'Pass one from URL to design.');
  const task = plainMetadata(metadata);
  const result = await start(operation, [task, extractor, options], designHost(extractor));
  // The check writes only text. Every member that it left alone stays the caller's own value.
  const written = Object.entries(result.freshMetadata ?? {}).filter(
    ([key, value]) => typeof value === 'string' && value !== Reflect.get(task.design_extraction ?? {}, key),
  );
  return { ...result, freshMetadata: result.extracted ? { ...stored, ...Object.fromEntries(written) } : stored };
}

/** @type {typeof import('../index').acceptDesignChange} */
function acceptDesignChange(metadata) {
  requireObject(metadata, 'The metadata');
  const stored = extractionOf(metadata);
  if (stored === null) return { ...metadata };
  const pending = call('acceptDesignChange', [{}]);
  const cleared = Object.fromEntries(Object.entries(stored).filter(([key]) => !pending.includes(key)));
  return /** @type {typeof metadata} */ (stored === metadata ? cleared : { ...metadata, design_extraction: cleared });
}

/**
 * @param {DesignExtractor} extractor
 * @returns {import('./binding').Host}
 */
const designHost = (extractor) => ({ design: ({ url, timeoutMs }) => extract(extractor, url, timeoutMs) });

/**
 * @param {DesignExtractor} extractor
 * @param {string} url
 * @param {number} timeoutMs
 * @returns {Promise<string>} JSON text.
 */
async function extract(extractor, url, timeoutMs) {
  const controller = new AbortController();
  const [cause, remedy] = [`The extractor timed out after ${timeoutMs} ms.`, 'Check its source, or raise the timeout.'];
  const giveUp = () => controller.abort(codedError('EXTRACTOR_TIMEOUT', cause, remedy));
  const timer = setTimeout(giveUp, Math.min(timeoutMs, LONGEST_TIMER_MS));
  const timeout = new Promise((_, reject) =>
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason)),
  );
  try {
    const design = await Promise.race([
      timeout,
      Reflect.apply(extractor, undefined, extractor.length > 1 ? [url, controller.signal] : [url]),
    ]);
    return typeof design === 'string' ? escapeLoneSurrogates(design) : toJsonText(design ?? null);
  } finally {
    clearTimeout(timer);
  }
}

module.exports = { acceptDesignChange, checkDesign, designHost, plainMetadata };
