#!/usr/bin/env node
'use strict';
// Parses the arguments, runs one command and sets the exit code. Decisions and wording are in Rust.
const { parseArgs } = require('node:util');
const { codedError, messageOf } = require('../js/errors');
const { COMMAND_NAMES, COMMON_FLAGS, command: load } = require('./catalogue');

const VERSION = '0.1.0';
const EXIT_ERROR = 2;

let errorExit = EXIT_ERROR;

/**
 * @typedef {object} Flag
 * @property {string} help
 * @property {string} [value] The name of its value; a switch has none.
 * @property {string} [short]
 * @property {boolean} [multiple]
 *
 * @typedef {object} Command
 * @property {string} usage
 * @property {string} summary
 * @property {[number, number]} operands The fewest and the most.
 * @property {Record<string, Flag>} flags
 * @property {string[]} examples
 * @property {string} [exits]
 * @property {number} [errorExit] The exit code for an error, where 2 would mean something else.
 * @property {(call: import('./call').Call) => Promise<number>} run Returns the exit code.
 */

/**
 * @param {string} cause
 * @param {string} [name]
 */
const usageError = (cause, name) => codedError('USAGE', cause, `See "blast-radius ${name ? `${name} ` : ''}--help".`);

/**
 * @param {string[]} args
 * @param {Record<string, Flag>} flags
 * @param {boolean} strict
 */
function parse(args, flags, strict) {
  const options = Object.entries(flags).map(([name, { value, short, multiple = false }]) => [
    name,
    { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) },
  ]);
  const parsed = parseArgs({
    args,
    options: Object.fromEntries(options),
    strict,
    allowPositionals: true,
    tokens: true,
  });
  return { ...parsed, values: /** @type {Record<string, unknown>} */ (parsed.values) };
}

/** @param {string[]} args */
async function main(args) {
  const loose = parse(args, COMMON_FLAGS, false);
  const word = loose.tokens.find((token) => token.kind === 'positional');
  if (loose.values.version && !word) return print(VERSION);
  if (!word || word.value === 'help') {
    const topic = loose.positionals[1];
    if (COMMAND_NAMES.includes(topic)) return print(require('./help').commandHelp(load(topic), COMMON_FLAGS));
    const overview = require('./help').overview();
    if (word || loose.values.help) return print(overview);
    process.stderr.write(`${overview}\n`);
    return EXIT_ERROR;
  }
  const name = word.value;
  if (!COMMAND_NAMES.includes(name))
    throw usageError(`There is no command "${name}". The commands are ${COMMAND_NAMES.join(', ')}.`);
  const command = load(name);
  errorExit = command.errorExit ?? EXIT_ERROR;
  let parsed;
  try {
    parsed = parse(args.toSpliced(word.index, 1), { ...COMMON_FLAGS, ...command.flags }, true);
  } catch (error) {
    throw usageError(`${messageOf(error).split(/\.\s/)[0]}.`, name);
  }
  if (parsed.values.help) return print(require('./help').commandHelp(command, COMMON_FLAGS));
  if (parsed.values.version) return print(VERSION);
  const [fewest, most] = command.operands;
  if (parsed.positionals.length < fewest || parsed.positionals.length > most) {
    throw usageError(`Usage: blast-radius ${command.usage}.`, name);
  }
  const { Call } = require('./call');
  return command.run(new Call(parsed, command.flags.format?.value?.split('|') ?? []));
}

/** @param {string} text */
function print(text) {
  process.stdout.write(`${text}\n`);
  return 0;
}

/** @param {Partial<import('../index').ItemError>} error */
function fail(error) {
  const { printable, toJson } = require('./terminal');
  const { code, message, cause, remedy } = /** @type {import('../index').ItemError} */ (
    error?.remedy
      ? error
      : codedError('INTERNAL_ERROR', messageOf(error), 'This is a bug. Please report it with the input.')
  );
  const { json, format } = parse(
    process.argv.slice(2),
    { ...COMMON_FLAGS, format: { value: 'format', help: '' } },
    false,
  ).values;
  const [form, line] = [String(format).trim().toLowerCase(), `${printable(message)} [${code}]`];
  if (json || form === 'json') print(toJson({ error: { code, message, cause, remedy } }));
  if (form === 'github' && !json) print(`::error title=blast-radius::${line.replaceAll('%', '%25')}`);
  else process.stderr.write(`blast-radius: ${line}\n`);
  return errorExit;
}

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'EPIPE') process.exit(errorExit);
  });
}

// Setting the code, rather than exiting, lets a pipe take all of the output.
main(process.argv.slice(2))
  .catch(fail)
  .then((code) => (process.exitCode = code));
