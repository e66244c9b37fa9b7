'use strict';

/**
 * Loads a peer from bench/node_modules. The type checker does not follow this, so it need not be installed.
 * @param {string} name
 */
const requirePeer = (name) => require(name);

module.exports = { requirePeer };
