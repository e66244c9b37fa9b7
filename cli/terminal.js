'use strict';
// What depends on whether a person is watching. Works even when the addon cannot be loaded.

// Controls, and the characters that reorder text on screen. JSON already escapes the first 32.
const UNSAFE_IN_JSON = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
const PROGRESS_DELAY_MS = 300;

/** @param {string} character */
const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** @param {string} text */
const printable = (text) =>
  /^[ -~]*$/.test(text) ? text : text.replace(/\p{Cc}/gu, escape).replace(UNSAFE_IN_JSON, escape);

/** @param {unknown} value */
const toJson = (value) => JSON.stringify(value, null, 2).replace(UNSAFE_IN_JSON, escape);

/** @param {NodeJS.WriteStream} stream */
function wantsColor(stream) {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : Boolean(stream.isTTY) && TERM !== 'dumb';
}

/**
 * A counter on standard error that appears only on a terminal, and only once the work is slow.
 * @param {string} label
 * @returns {(done: number, total: number) => void}
 */
function progress(label) {
  let next = Date.now() + PROGRESS_DELAY_MS;
  let isShown = false;
  return (done, total) => {
    if (isShown && done === total) process.stderr.write('\r\x1b[K');
    if (!process.stderr.isTTY || done === total || Date.now() < next) return;
    [next, isShown] = [Date.now() + 100, true];
    process.stderr.write(`\r${label} ${done}/${total}`);
  };
}

/**
 * Asks until one of the letters is typed. Resolves to undefined with no terminal, or if input ends.
 * @param {string} question
 * @param {string[]} letters In lower case.
 * @returns {Promise<string | undefined>}
 */
async function ask(question, letters) {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const lines = require('node:readline').createInterface({ input: process.stdin, terminal: false });
  process.stderr.write(question);
  try {
    for await (const line of lines) {
      const answer = line.trim().toLowerCase();
      if (letters.includes(answer)) return answer;
      process.stderr.write(question);
    }
    return undefined;
  } finally {
    lines.close();
  }
}

module.exports = { ask, printable, progress, toJson, wantsColor };
