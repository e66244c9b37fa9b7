'use strict';
// Shows, without any of the product's code, each fault of Wine that the tests skip or work around.
// It fails when one is gone, so that no test stays skipped for nothing.
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const path = require('node:path');

/** Each throws on Wine, and would not on Windows. @type {Record<string, () => unknown>} */
const FAULTS = {
  'a junction cannot be made'() {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'junction-'));
    fs.symlinkSync(folder, path.join(folder, 'link'), 'junction');
  },

  async 'fetch cannot connect to loopback, as it sets keep-alive first'() {
    const server = http.createServer((_, response) => response.end()).unref();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    await fetch(`http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
  },

  'taskkill cannot end a tree of processes'() {
    const child = spawn(process.execPath, ['--eval', 'setTimeout(() => {}, 60_000)']);
    const { status } = spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    child.kill();
    if (status !== 0) throw new Error(`it exits ${status}`);
  },
};

async function main() {
  for (const [fault, attempt] of Object.entries(FAULTS)) {
    try {
      await attempt();
      console.log(`FAILED: it is no longer true that ${fault}. Run the tests that were skipped for it.`);
      process.exitCode = 1;
    } catch (error) {
      console.log(`ok: without our code, ${fault} (${String(error).split(',')[0]})`);
    }
  }
}

main();
