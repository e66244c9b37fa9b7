'use strict';
// A throw-away Verdaccio on loopback. It has no uplink, so it serves only what is published to it.
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { scratchFolder } = require('../shell');

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {net.AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * @typedef {object} Registry
 * @property {string} address Its host and port.
 * @property {string} storage The folder in which it keeps the packages.
 */

/** @param {(registry: Registry) => void} use */
async function withRegistry(use) {
  const folder = scratchFolder('registry');
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    storage: './storage',
    max_body_size: '100mb',
    web: { enable: false },
    packages: { '**': { access: '$all', publish: '$all' } },
    log: { type: 'stdout', level: 'fatal' },
  };
  fs.writeFileSync(path.join(folder, 'config.yaml'), JSON.stringify(config));
  const verdaccio = path.join(__dirname, 'node_modules/verdaccio/bin/verdaccio');
  const server = spawn(process.execPath, [verdaccio, '--config', 'config.yaml', '--listen', address], {
    cwd: folder,
    env: { ...process.env, HOME: folder, USERPROFILE: folder },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  try {
    for (let tries = 0; !(await fetch(`http://${address}/-/ping`).catch(() => undefined))?.ok; tries++) {
      if (tries === 150 || server.exitCode !== null) throw new Error('Verdaccio did not start.');
      await sleep(200);
    }
    use({ address, storage: path.join(folder, 'storage') });
  } finally {
    server.kill();
  }
}

module.exports = { withRegistry };
