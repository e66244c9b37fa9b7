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
 * @param {(settings: NodeJS.ProcessEnv) => void} use Gets the variables that point npm and pnpm at it.
 */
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
  fs.writeFileSync(path.join(folder, 'npmrc'), `registry=http://${address}/\n//${address}/:_authToken=unused\n`);
  const verdaccio = path.join(__dirname, 'node_modules/verdaccio/bin/verdaccio');
  const server = spawn(process.execPath, [verdaccio, '--config', 'config.yaml', '--listen', address], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  try {
    for (let tries = 0; !(await fetch(`http://${address}/-/ping`).catch(() => undefined))?.ok; tries++) {
      if (tries === 150 || server.exitCode !== null) throw new Error('Verdaccio did not start.');
      await sleep(200);
    }
    use({
      npm_config_userconfig: path.join(folder, 'npmrc'),
      npm_config_cache: path.join(folder, 'cache'),
      npm_config_noproxy: '127.0.0.1',
      npm_config_audit: 'false',
      npm_config_update_notifier: 'false',
      XDG_CACHE_HOME: folder,
      XDG_DATA_HOME: folder,
    });
  } finally {
    server.kill();
  }
}

module.exports = { withRegistry };
