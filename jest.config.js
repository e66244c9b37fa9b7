'use strict';

module.exports = {
  roots: ['<rootDir>/__test__'],
  testMatch: ['**/*.test.js'],
  globalSetup: '<rootDir>/__test__/support/global-setup.js',
  testTimeout: 60_000,
  transform: {},
};
