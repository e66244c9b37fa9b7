'use strict';
// Keeps the process from ending in the middle of a write that runs off the main thread.
const { finishWrites } = require('./binding');

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

let writers = 0;

/** @param {NodeJS.Signals} signal */
function onSignal(signal) {
  // This listener is already gone, so the host's own decide as if it had never been there.
  const isFatal = process.listenerCount(signal) === 0;
  finishWrites(isFatal);
  if (isFatal) process.kill(process.pid, signal);
}

const onExit = () => finishWrites(require('node:worker_threads').isMainThread);

/**
 * @template T
 * @param {boolean} writes Whether `operation` may write at all.
 * @param {() => Promise<T>} operation
 */
async function guardWrites(writes, operation) {
  if (!writes) return operation();
  if (writers++ === 0) {
    for (const signal of SIGNALS) process.prependOnceListener(signal, onSignal);
    process.on('exit', onExit);
  }
  try {
    return await operation();
  } finally {
    if (--writers === 0) {
      for (const signal of SIGNALS) process.off(signal, onSignal);
      process.off('exit', onExit);
    }
  }
}

module.exports = { guardWrites };
