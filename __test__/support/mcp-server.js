'use strict';
// A real MCP server that serves a design file, read anew on each call.
// Usage: node mcp-server.js <design file> [http]. It logs its pid and each call beside the file.
const fs = require('node:fs');
const http = require('node:http');
const { Server } = require('@modelcontextprotocol/sdk/server/index.js');
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js');
const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
const { CallToolRequestSchema } = require('@modelcontextprotocol/sdk/types.js');

const [file, mode] = process.argv.slice(2);

async function serve(transport) {
  const server = new Server({ name: 'designs', version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    fs.writeFileSync(`${file}.call`, JSON.stringify({ pid: process.pid, ...params }));
    if (params.name === 'hang') await new Promise((resolve) => setTimeout(resolve, 50_000));
    if (params.name === 'refuse') return { isError: true, content: [{ type: 'text', text: 'No access' }] };
    return { content: [{ type: 'text', text: fs.readFileSync(file, 'utf8') }] };
  });
  await server.connect(transport);
  return transport;
}

if (mode === 'http') {
  const listener = http.createServer(async (request, response) => {
    const transport = await serve(new StreamableHTTPServerTransport({ sessionIdGenerator: undefined }));
    await transport.handleRequest(request, response);
  });
  listener.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
} else {
  serve(new StdioServerTransport());
}
