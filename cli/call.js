'use strict';
const { codedError } = require('../js/errors');
const { toJson, wantsColor } = require('./terminal');

/**
 * @typedef {object} Parsed
 * @property {Record<string, unknown>} values
 * @property {string[]} positionals
 * @property {{ kind: string }[]} tokens
 */

/** One invocation of a command: its operands, its flags by type, and its output. */
class Call {
  /**
   * @param {Parsed} parsed
   * @param {string[]} formats The values that `--format` may have.
   */
  constructor({ values, positionals, tokens }, formats) {
    this.values = values;
    this.operands = positionals;
    const dashes = tokens.findIndex((token) => token.kind === 'option-terminator');
    /** How many operands stand after `--`. */
    this.literalOperands = dashes < 0 ? 0 : tokens.length - dashes - 1;
    this.cwd = this.text('cwd');
    const format = this.choice('format', [...formats, 'json']);
    this.format = format;
    this.json = this.has('json') || format === 'json';
    /** @type {import('../index').FormatOptions} */
    this.style = { color: this.colorFor(process.stdout), format: format === 'markdown' ? format : 'text' };
  }

  /** @param {string} name */
  has(name) {
    return this.values[name] === true;
  }

  /** @param {string} name */
  text(name) {
    return /** @type {string | undefined} */ (this.values[name]);
  }

  /** @param {string} name */
  list(name) {
    return /** @type {string[] | undefined} */ (this.values[name]);
  }

  /**
   * @param {string} name
   * @param {number} [least]
   */
  wholeNumber(name, least = 0) {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (/^\s*\d+\s*$/.test(text) && Number(text) >= least) return Number(text);
    throw codedError('USAGE', `--${name} is "${text}".`, `Give a whole number, ${least} or more.`);
  }

  /**
   * @template {string} T
   * @param {string} name
   * @param {readonly T[]} choices
   * @returns {T | undefined}
   */
  choice(name, choices) {
    const text = this.text(name);
    const chosen = choices.find((choice) => choice === text?.trim().toLowerCase());
    if (text === undefined || chosen) return chosen;
    throw codedError('USAGE', `--${name} is "${text}".`, `Give one of ${choices.join(', ')}.`);
  }

  /**
   * A file that the user named, as seen from `-C`.
   * @param {string} file
   */
  path(file) {
    return require('node:path').resolve(this.cwd ?? '', file);
  }

  /** @param {NodeJS.WriteStream} stream */
  colorFor(stream) {
    return !this.has('no-color') && (this.has('color') || wantsColor(stream));
  }

  /**
   * Prints the result as JSON or, without `--json`, in words.
   * @param {unknown} result
   * @param {() => string} wording
   */
  print(result, wording) {
    const text = this.json ? toJson(result) : wording();
    if (text) process.stdout.write(`${text}\n`);
  }
}

module.exports = { Call };
