#!/usr/bin/env node
'use strict';
// Parses the arguments, runs one command and sets the exit code. Decisions and wording are in Rust.
const { parseArgs } = require('node:util');
const { codedError, messageOf } = require('../js/errors');

const EXIT_ERROR = 2;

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
 * @property {(call: import('./call').Call) => number | Promise<number>} run Returns the exit code.
 */

const COMMANDS = ['check', 'scan', 'accept', 'files', 'changed', 'run', 'design', 'change', 'impact'];

/** @type {Record<string, Flag>} */
const COMMON_FLAGS = {
  cwd: { short: 'C', value: 'dir', help: 'Work as if started in this folder' },
  json: { help: "Print the API's result as JSON" },
  color: { help: 'Always use colour' },
  'no-color': { help: 'Never use colour (also NO_COLOR)' },
  help: { short: 'h', help: 'Show this help' },
  version: { short: 'V', help: 'Show the version' },
};

/** @type {(name: string) => Command} */
const load = (name) => require(`./commands/${name}`);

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
  if (loose.values.version && !word) return print(require('../package.json').version);
  if (!word || word.value === 'help') {
    const topic = loose.positionals[1];
    if (COMMANDS.includes(topic)) return print(require('./help').commandHelp(load(topic), COMMON_FLAGS));
    const overview = require('./help').overview(COMMANDS.map(load), COMMON_FLAGS);
    if (word || loose.values.help) return print(overview);
    process.stderr.write(`${overview}\n`);
    return EXIT_ERROR;
  }
  const name = word.value;
  if (!COMMANDS.includes(name))
    throw usageError(`There is no command "${name}". The commands are ${COMMANDS.join(', ')}.`);
  const command = load(name);
  let parsed;
  try {
    parsed = parse(args.toSpliced(word.index, 1), { ...COMMON_FLAGS, ...command.flags }, true);
  } catch (error) {
    throw usageError(`${messageOf(error).split(/\.\s/)[0]}.`, name);
  }
  if (parsed.values.help) return print(require('./help').commandHelp(command, COMMON_FLAGS));
  if (parsed.values.version) return print(require('../package.json').version);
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

/** @param {NodeJS.ErrnoException} error */
function fail(error) {
  const { printable } = require('./terminal');
  const [code, message] = [error?.code ?? 'INTERNAL_ERROR', messageOf(error)];
  if (parse(process.argv.slice(2), COMMON_FLAGS, false).values.json)
    print(JSON.stringify({ error: { code, message } }, null, 2));
  process.stderr.write(`blast-radius: ${printable(message)} [${code}]\n`);
  return EXIT_ERROR;
}

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (/** @type {NodeJS.ErrnoException} */ error) => {
    if (error.code !== 'EPIPE') process.exit(EXIT_ERROR);
  });
}

// Setting the code, rather than exiting, lets a pipe take all of the output.
main(process.argv.slice(2))
  .catch(fail)
  .then((code) => (process.exitCode = code));
