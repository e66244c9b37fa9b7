'use strict';
// Loaded into every Node under Wine, where a socket with keep-alive cannot connect.
require('node:net').Socket.prototype.setKeepAlive = function () {
  return this;
};
