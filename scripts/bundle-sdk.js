'use strict';
// Puts the part of the MCP SDK that the server uses in one file, so that an install or a vendored
// copy needs no further package.
const fs = require('node:fs');
const path = require('node:path');
const { ROOT, installDependencies } = require('./shell');

const ENTRY = `export { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
export { serveStdio } from '@modelcontextprotocol/server/stdio';`;

/** @param {string[]} inputs The files that went into the bundle. */
function licences(inputs) {
  const packages = new Set(inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notice = (/** @type {string} */ folder) =>
    `${folder.replace(/^.*node_modules\//, '')}\n\n${fs.readFileSync(path.join(ROOT, folder, 'LICENSE'), 'utf8')}`;
  return `/*\n${[...packages].sort().map(notice).join('\n\n').replaceAll('*/', '* /')}*/\n`;
}

function bundleSdk() {
  installDependencies(ROOT);
  const { outputFiles, metafile } = require('esbuild').buildSync({
    stdin: { contents: ENTRY, resolveDir: ROOT },
    absWorkingDir: ROOT,
    bundle: true,
    minify: true,
    keepNames: true,
    platform: 'node',
    target: 'node20',
    metafile: true,
    write: false,
  });
  const file = path.join(ROOT, 'cli/mcp-sdk.bundle.js');
  fs.writeFileSync(`${file}.new`, outputFiles[0].text + licences(Object.keys(metafile.inputs)));
  fs.renameSync(`${file}.new`, file);
}

if (require.main === module) bundleSdk();

module.exports = { bundleSdk };
