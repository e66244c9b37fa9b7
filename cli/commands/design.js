'use strict';
const api = require('../../index');
const { codedError, messageOf } = require('../../js/errors');
const native = require('../../js/native');
const { printable, warn, warnOfNotes } = require('../terminal');
/** @import { Call } from '../call' */

/** @param {string} cause */
const usage = (cause) => codedError('USAGE', cause, 'See "blast-radius design --help".');

/** @param {Call} call */
const cacheDir = (call) => call.path(call.text('cache-dir') ?? '.guardkit/cache/design');

/** @param {Call} call */
function taskPath(call) {
  const [action, ...files] = call.operands.slice(0, call.operands.length - call.literalOperands);
  if (files.length !== 1) throw usage(`design ${action} takes one task file.`);
  return call.path(files[0]);
}

/**
 * @param {Call} call
 * @returns {import('../../index').DesignExtractor}
 */
function chooseSource(call) {
  const [file, url] = [call.text('file'), call.text('mcp-url')];
  const [command, ...args] = call.operands.slice(call.operands.length - call.literalOperands);
  if ([file, url, command].filter(Boolean).length > 1)
    throw usage('Give only one of --file, --mcp-url and a server command.');
  if (file) return () => native.readTextFile(call.path(file));
  // A fresh extraction needs no source, so the lack of one is an error only when it is asked.
  if (!url && !command)
    return () =>
      Promise.reject(usage('The design must be fetched. Give --file, --mcp-url, or a server command after --.'));
  let extra;
  try {
    extra = JSON.parse(call.text('arguments') ?? '{}');
  } catch (error) {
    throw usage(`--arguments is not JSON: ${messageOf(error)}.`);
  }
  return api.mcpExtractor(url ? { url } : { command, args, cwd: call.cwd }, {
    tool: call.text('tool'),
    arguments: extra,
  });
}

/** @param {import('../../index').DesignCheckResult} result */
function describe({ action, message, extracted, oldHash, newHash, changes, changesTruncated, stateResult }) {
  if (action === 'error' || newHash === null) return '';
  if (oldHash === null) return `Recorded the design as ${newHash}.`;
  if (action === 'no_action' && !extracted)
    return 'The extraction is fresh, so the design was not fetched. --ttl 0 fetches it now.';
  const shown = (/** @type {unknown} */ value) => JSON.stringify(value) ?? '(absent)';
  const lines = [
    message,
    ...changes.map(({ path, oldValue, newValue }) => `  ${path}: ${shown(oldValue)} -> ${shown(newValue)}`),
  ];
  if (changesTruncated) lines.push('  and more');
  if (stateResult?.notifyUser) lines.push('Once that is settled, run: blast-radius design accept <task>');
  return lines.map(printable).join('\n');
}

/** @type {Record<string, (call: Call) => Promise<number> | number>} */
const ACTIONS = {
  async check(call) {
    const path = taskPath(call);
    const task = JSON.parse(native.readTaskFile(path));
    const seconds = call.wholeNumber('timeout', 1);
    const options = {
      ttlSeconds: call.wholeNumber('ttl'),
      cacheDir: cacheDir(call),
      ignore: call.list('ignore'),
      timeoutMs: seconds && seconds * 1000,
    };
    const result = await api.checkDesignBeforePhase0({ design_extraction: null, ...task }, chooseSource(call), options);
    const updates = Object.entries(result.freshMetadata ?? {}).filter(
      ([key, value]) => value !== task.design_extraction?.[key],
    );
    native.updateTaskFile(
      path,
      updates.map(([key, value]) => [key, String(value)]),
      result.stateResult?.reviewNote,
    );
    call.print(result, () => describe(result));
    warnOfNotes(result.notes);
    if (result.error) warn(result.error);
    return result.action === 'error' ? 2 : Number(result.stateResult?.notifyUser);
  },

  accept(call) {
    const accepted = native.updateTaskFile(
      taskPath(call),
      native.pendingDesignKeys().map((key) => [key, null]),
    );
    call.print({ accepted }, () => (accepted ? 'Accepted the design change.' : 'No design change was waiting.'));
    return 0;
  },

  clean(call) {
    if (call.operands.length > 1) throw usage('design clean takes no file.');
    const removed = api.cleanExpiredCaches(cacheDir(call), call.wholeNumber('ttl'));
    call.print({ removed }, () => `Removed ${removed} expired ${removed === 1 ? 'entry' : 'entries'}.`);
    return 0;
  },
};

/** @type {import('../main').Command} */
module.exports = {
  usage: 'design check|accept|clean [task.md]',
  summary: "Check whether a task's design changed, accept the change, or clean the cache",
  operands: [1, Infinity],
  flags: {
    file: { value: 'design.json', help: 'Take the design from a JSON file' },
    'mcp-url': { value: 'url', help: 'Take it from an MCP server over HTTP; for stdio, give its command after --' },
    tool: { value: 'name', help: 'The MCP tool (default get_design_context)' },
    arguments: { value: 'json', help: 'More arguments for that tool' },
    ttl: { value: 'seconds', help: 'How long an extraction stays fresh (default 3600)' },
    timeout: { value: 'seconds', help: 'How long to wait for the design (default 60)' },
    ignore: { value: 'key', multiple: true, help: 'A key or JSON path to leave out of the comparison' },
    'cache-dir': { value: 'dir', help: 'Default: .guardkit/cache/design' },
  },
  examples: [
    'design check task.md --file design.json',
    'design check task.md --tool get_design -- node server.js',
    'design accept task.md',
    'design clean --ttl 86400',
  ],
  exits: '0 to go on, 1 when a person must decide, 2 on error',

  run(call) {
    const [action] = call.operands;
    if (!Object.hasOwn(ACTIONS, action)) throw usage(`There is no command "design ${action}".`);
    return ACTIONS[action](call);
  },
};
