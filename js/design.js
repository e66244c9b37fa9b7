'use strict';
// Calls the extractor between the two halves of a check, which the Rust core decides.
const { codedError, messageOf } = require('./errors');
const { toJsonText } = require('./json-text');
const native = require('./native');

/**
 * @typedef {object} DesignExtraction
 * @property {string | null} [design_url]
 * @property {string | Date | null} [extracted_at]
 * @property {string | null} [extraction_hash]
 * @property {string} [pending_action] A demand that stands until `acceptDesignChange`.
 * @property {string} [pending_old_hash]
 */

/**
 * @typedef {object} TaskMetadata
 * @property {string | null} [status]
 * @property {string | null} [design_url] Wins over the one in `design_extraction`.
 * @property {DesignExtraction | null} [design_extraction]
 */

/**
 * Gives design data or JSON text, or a promise of either. If it declares a second parameter, that
 * is a signal which aborts when time runs out.
 * @typedef {(url: string, signal: AbortSignal) => unknown} DesignExtractor
 */

/**
 * @typedef {object} DesignDifference
 * @property {string} path Such as `$.document.children[0].name`.
 * @property {'added' | 'removed' | 'changed'} kind
 * @property {unknown} [oldValue] A long value is cut, and is then a string.
 * @property {unknown} [newValue]
 */

/**
 * @typedef {object} DesignCheckResult
 * @property {import('./binding').DesignStateResult['action'] | 'error'} action
 * @property {boolean} changed Also true while an earlier change is not accepted.
 * @property {DesignExtraction | null} freshMetadata The new `design_extraction`; after an error, the old one.
 * @property {import('./binding').DesignStateResult | null} stateResult Null after an error.
 * @property {DesignDifference[]} changes At most 50.
 * @property {boolean} changesTruncated
 * @property {string | null} oldHash
 * @property {string | null} newHash
 * @property {boolean} extracted Whether the extractor gave a design.
 * @property {string} message
 * @property {string} [error] With `action: 'error'`: the same message.
 * @property {import('./binding').Note[]} notes
 */

const DEFAULT_TIMEOUT_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Both shapes are accepted wherever metadata is: a task's, or its `design_extraction` alone.
 * @param {TaskMetadata & DesignExtraction} metadata
 */
function extractionOf(metadata) {
  const isBare = !('design_extraction' in metadata) && ('extraction_hash' in metadata || 'extracted_at' in metadata);
  return isBare ? metadata : (metadata.design_extraction ?? null);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function requireObject(value, name) {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return;
  throw codedError(
    'INVALID_ARGUMENT',
    `${name} is not an object.`,
    'Pass { status, design_extraction: { design_url } }.',
  );
}

/**
 * Whether an extraction is still fresh. A missing or invalid `extracted_at` needs a refresh.
 * @param {TaskMetadata | DesignExtraction | null | undefined} metadata
 * @param {number | null} [ttlSeconds] Default: 3600.
 * @returns {import('./binding').DesignFreshness}
 */
function checkDesignFreshness(metadata, ttlSeconds) {
  return native.freshnessOf(extractionOf(Object(metadata))?.extracted_at, ttlSeconds);
}

/**
 * Checks a task against its design and applies the policy for its state. The extractor is not
 * called while the extraction is fresh. Save `freshMetadata` as the task's `design_extraction`.
 *
 * ```ts
 * const result = await checkDesignBeforePhase0(task, extractor);
 * if (result.stateResult?.notifyUser) console.log(result.message);
 * ```
 * @param {TaskMetadata} taskMetadata
 * @param {DesignExtractor} extractor
 * @param {import('./binding').DesignOptions | null} [options]
 * @returns {Promise<DesignCheckResult>}
 */
async function checkDesignBeforePhase0(taskMetadata, extractor, options) {
  requireObject(taskMetadata, 'The metadata');
  const stored = extractionOf(taskMetadata);
  if (stored !== null) requireObject(stored, 'design_extraction');
  if (typeof extractor !== 'function')
    throw codedError('INVALID_ARGUMENT', 'The extractor is not a function.', 'Pass one from URL to design.');
  // Other keys may hold anything, and are only carried along.
  const known = ['design_url', 'extracted_at', 'extraction_hash', ...native.pendingDesignKeys()];
  const extraction = Object.fromEntries(Object.entries(stored ?? {}).filter(([key]) => known.includes(key)));
  const task = { status: taskMetadata.status, design_url: taskMetadata.design_url, design_extraction: extraction };
  const settings = options ?? {};

  const url = native.designUrlToExtract(task, settings);
  try {
    const text = url === null ? undefined : await extract(extractor, url, settings.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    const { updates, changes, ...verdict } = native.judgeDesign(task, settings, text);
    const { action, message } = verdict.stateResult;
    const freshMetadata = url === null ? stored : { ...stored, ...Object.fromEntries(updates) };
    return {
      action,
      changed: action !== 'no_action',
      freshMetadata,
      ...verdict,
      changes: changes.map(toDifference),
      extracted: url !== null,
      message,
    };
  } catch (thrown) {
    const message = messageOf(thrown);
    const unknown = {
      stateResult: null,
      oldHash: stored?.extraction_hash ?? null,
      newHash: null,
      changes: [],
      changesTruncated: false,
    };
    return {
      action: 'error',
      changed: false,
      freshMetadata: stored,
      ...unknown,
      notes: [],
      extracted: false,
      message,
      error: message,
    };
  }
}

/**
 * Fetches the design now, unless `ttlSeconds` is given and has not passed, and compares it with the
 * stored extraction. For an extraction alone no state is known, so a change gives `pause_and_notify`.
 * @param {TaskMetadata | DesignExtraction} oldMetadata
 * @param {DesignExtractor} extractor
 * @param {import('./binding').DesignOptions | null} [options]
 * @returns {Promise<DesignCheckResult>}
 */
function detectDesignChange(oldMetadata, extractor, options) {
  return checkDesignBeforePhase0(oldMetadata, extractor, { ...options, ttlSeconds: options?.ttlSeconds ?? 0 });
}

/**
 * A copy of the metadata without its pause, review flag or demand for a new task.
 * @template {TaskMetadata | DesignExtraction} Metadata
 * @param {Metadata} metadata
 * @returns {Metadata}
 */
function acceptDesignChange(metadata) {
  requireObject(metadata, 'The metadata');
  const stored = extractionOf(metadata);
  if (stored === null) return { ...metadata };
  const pending = native.pendingDesignKeys();
  const cleared = Object.fromEntries(Object.entries(stored).filter(([key]) => !pending.includes(key)));
  return /** @type {Metadata} */ (stored === metadata ? cleared : { ...metadata, design_extraction: cleared });
}

/**
 * @param {DesignExtractor} extractor
 * @param {string} url
 * @param {number} timeoutMs
 * @returns {Promise<string>} JSON text.
 */
async function extract(extractor, url, timeoutMs) {
  const controller = new AbortController();
  const timer = setTimeout(
    () => {
      controller.abort(
        codedError(
          'EXTRACTOR_TIMEOUT',
          `The extractor timed out after ${timeoutMs} ms.`,
          'Check its source, or raise the timeout.',
        ),
      );
    },
    Math.min(timeoutMs, LONGEST_TIMER_MS),
  );
  const timeout = new Promise((_, reject) =>
    controller.signal.addEventListener('abort', () => reject(controller.signal.reason)),
  );
  try {
    const design = await Promise.race([
      timeout,
      Reflect.apply(extractor, undefined, extractor.length > 1 ? [url, controller.signal] : [url]),
    ]);
    return typeof design === 'string' ? design : toJsonText(design ?? null);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * @param {[string, string | null, string | null]} change
 * @returns {DesignDifference}
 */
function toDifference([path, before, after]) {
  if (before === null) return { path, kind: 'added', newValue: JSON.parse(after ?? 'null') };
  if (after === null) return { path, kind: 'removed', oldValue: JSON.parse(before) };
  return { path, kind: 'changed', oldValue: JSON.parse(before), newValue: JSON.parse(after) };
}

module.exports = { acceptDesignChange, checkDesignBeforePhase0, checkDesignFreshness, detectDesignChange };
