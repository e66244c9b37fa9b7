'use strict';
const { codedError, messageOf } = require('../../js/errors');
/** @import { Call } from '../call' */

/** @param {string} cause */
const usage = (cause) => codedError('USAGE', cause, 'See "blast-radius design --help".');

/** @param {Call} call */
function taskPath(call) {
  const [action, ...files] = call.plainOperands;
  if (files.length !== 1) throw usage(`design ${action} takes one task file.`);
  return files[0];
}

/**
 * The host that asks an MCP server, if one was named.
 * @param {Call} call
 */
function serverHost(call) {
  const url = call.text('mcp-url');
  const [command, ...args] = call.literalOperands;
  if ([call.text('file'), url, command].filter(Boolean).length > 1)
    throw usage('Give only one of --file, --mcp-url and a server command.');
  if (!url && !command) return undefined;
  let extra;
  try {
    extra = JSON.parse(call.text('arguments') ?? '{}');
  } catch (error) {
    throw usage(`--arguments is not JSON: ${messageOf(error)}.`);
  }
  const server = url ? { url } : { command, args, cwd: call.cwd };
  const extractor = require('../../js/mcp-extractor').mcpExtractor(server, {
    tool: call.text('tool'),
    arguments: extra,
  });
  return require('../../js/design').designHost(extractor);
}

/** @type {Record<string, (call: Call) => Promise<number>>} */
const ACTIONS = {
  check(call) {
    const [path, file, host] = [taskPath(call), call.text('file'), serverHost(call)];
    const seconds = call.wholeNumber('timeout', 1);
    const options = {
      ttlSeconds: call.wholeNumber('ttl'),
      cacheDir: call.text('cache-dir'),
      ignore: call.list('ignore'),
      timeoutMs: seconds && seconds * 1000,
    };
    const source = file ? { file } : host && 'host';
    return call.show('checkTask', [call.folder, path, source, options], { host, writes: true });
  },

  accept: (call) => call.show('acceptTask', [call.folder, taskPath(call)], { writes: true }),

  clean(call) {
    if (call.operands.length > 1) throw usage('design clean takes no file.');
    return call.show('cleanCache', [call.folder, call.text('cache-dir'), call.wholeNumber('ttl')]);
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
