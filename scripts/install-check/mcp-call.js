'use strict';
// Calls one tool of an MCP server with the real client, and prints the answer.
// Usage: node mcp-call.js <the call, as JSON> <command> [arguments...]
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

async function main() {
  const [call, command, ...args] = process.argv.slice(2);
  const client = new Client({ name: 'install-check', version: '1' });
  await client.connect(new StdioClientTransport({ command, args }));
  console.log(JSON.stringify(await client.callTool(JSON.parse(call))));
  await client.close();
}

main();
