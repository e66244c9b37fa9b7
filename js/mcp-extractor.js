'use strict';
// An extractor that asks an MCP server. The SDK is an optional peer, and is loaded only here.
const { VERSION } = require('../index');
const binding = require('./binding');
const { codedError, messageOf } = require('./errors');
const { escapeLoneSurrogates } = require('./json-text');
/** @import { McpServer } from '../index' */

const MAX_QUOTED_ERROR = 2000;
/** The SDK's own limit is a minute, which would cut a longer `timeoutMs` short. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** @type {typeof import('../index').mcpExtractor} */
function mcpExtractor(server, call) {
  binding.call('mcpExtractor', [server, call]);
  if ('command' in Object(server) === 'url' in Object(server)) {
    throw codedError(
      'INVALID_ARGUMENT',
      'An MCP server needs either a command or a url.',
      'Pass { command, args } or { url }.',
    );
  }
  const [tool, given] = [call?.tool ?? 'get_design_context', call?.['arguments']];
  return async (url, signal) => {
    const node = figmaNode(url);
    const args = typeof given === 'function' ? given({ url, ...node }) : { ...(node ?? { url }), ...given };
    return designText(await callTool(server, { name: tool, arguments: args }, signal), tool);
  };
}

/** @param {string} url */
function figmaNode(url) {
  const { hostname = '', pathname = '', searchParams } = URL.canParse(url) ? new URL(url) : {};
  const [, file, branch] = /^\/(?:design|file|proto|board|slides|make)\/(\w+)(?:\/branch\/(\w+))?/.exec(pathname) ?? [];
  if (!/(^|\.)figma\.com$/.test(hostname) || !file) return undefined;
  // Links write the node 12:34 as 12-34.
  const nodeId = searchParams?.get('node-id')?.replaceAll('-', ':');
  return { fileKey: branch ?? file, ...(nodeId && { nodeId }) };
}

function loadSdk() {
  try {
    return {
      ...require('@modelcontextprotocol/sdk/client/index.js'),
      ...require('@modelcontextprotocol/sdk/client/stdio.js'),
      ...require('@modelcontextprotocol/sdk/client/streamableHttp.js'),
    };
  } catch (error) {
    throw codedError(
      'MCP_SDK_MISSING',
      `The MCP SDK could not be loaded: ${messageOf(error).split('\n')[0]}.`,
      'Run: npm install @modelcontextprotocol/sdk',
    );
  }
}

/**
 * @param {McpServer} server
 * @param {{ name: string, arguments: Record<string, unknown> }} request
 * @param {AbortSignal | undefined} signal
 */
async function callTool(server, request, signal) {
  const { Client, StdioClientTransport, StreamableHTTPClientTransport } = loadSdk();
  const transport =
    'url' in server
      ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
      : // Servers read their tokens from the environment, of which the SDK would pass on almost nothing.
        new StdioClientTransport({
          ...server,
          env: /** @type {Record<string, string>} */ ({ ...process.env, ...server.env }),
          stderr: 'pipe',
        });
  let complaints = '';
  if ('stderr' in transport)
    transport.stderr?.on('data', (chunk) => (complaints = `${complaints}${chunk}`.slice(-MAX_QUOTED_ERROR)));
  const client = new Client({ name: 'blast-radius-native', version: VERSION });
  const close = () => client.close();
  const limits = signal && { signal, timeout: NO_TIMEOUT };
  signal?.addEventListener('abort', close);
  try {
    await client.connect(transport, limits);
    return /** @type {import('@modelcontextprotocol/sdk/types.js').CallToolResult} */ (
      await client.callTool(request, undefined, limits)
    );
  } catch (error) {
    throw codedError(
      'MCP_FAILED',
      `The MCP server failed: ${`${messageOf(error)}. ${complaints}`.trim()}`,
      'Check that it starts and has that tool.',
    );
  } finally {
    if ('terminateSession' in transport) await transport.terminateSession().catch(() => {});
    signal?.removeEventListener('abort', close);
    await close();
  }
}

/**
 * The server's own JSON text where it gave any, so that the hash is exact. Several parts make an array.
 * @param {import('@modelcontextprotocol/sdk/types.js').CallToolResult} result
 * @param {string} tool
 */
function designText({ content, structuredContent, isError }, tool) {
  const texts = content.flatMap((part) => (part.type === 'text' && part.text.trim() ? [part.text] : []));
  if (isError)
    throw codedError(
      'MCP_FAILED',
      `The MCP tool ${tool} failed: ${texts.join(' ').slice(0, MAX_QUOTED_ERROR)}`,
      'Check the URL and the access to it.',
    );
  if (structuredContent && !texts.some(isJson)) return JSON.stringify(structuredContent);
  const others = content.filter((part) => part.type !== 'text').map((part) => JSON.stringify(part));
  // A screenshot beside the text would differ from one rendering to the next.
  const parts = texts.length > 0 ? texts.map((text) => (isJson(text) ? text : JSON.stringify(text))) : others;
  if (parts.length === 0)
    throw codedError('MCP_FAILED', `The MCP tool ${tool} returned nothing.`, 'Check its name and arguments.');
  return parts.length === 1 ? parts[0] : `[${parts.join()}]`;
}

/** @param {string} text */
function isJson(text) {
  try {
    return Boolean(binding.call('computeExtractionHashFromJson', [escapeLoneSurrogates(text)]));
  } catch {
    return false;
  }
}

module.exports = { mcpExtractor };
