'use strict';
// The whole binding, with the internal exports that index.js keeps from its callers.

/** @type {typeof import('./binding')} */
module.exports = Reflect.get(
  require('../index.js'),
  Symbol.for('blast-radius-native.loadBinding'),
)('blast-radius-native');
