'use strict';
const { COMMON_FLAGS, GROUPS, command, commands } = require('./catalogue');
/** @import { Command, Flag } from './main' */

/** @param {[string, string][]} rows */
function columns(rows) {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

/** @param {Record<string, Flag>} flags */
function flagList(flags) {
  /** @type {(entry: [string, Flag]) => [string, string]} */
  const row = ([name, { short, value, help }]) => [
    `${short ? `-${short},` : '   '} --${name}${value ? ` <${value}>` : ''}`,
    help,
  ];
  return `Options:\n${columns(Object.entries(flags).map(row))}`;
}

/** @param {string[]} examples */
const exampleList = (examples) => `Examples:\n${examples.map((example) => `  blast-radius ${example}`).join('\n')}`;

function overview() {
  const width = Math.max(...commands().map(({ usage }) => usage.length));
  /** @type {(command: Command) => [string, string]} */
  const row = ({ usage, summary }) => [usage.padEnd(width), summary];
  return [
    'Usage: blast-radius <command> [options]',
    ...Object.entries(GROUPS).map(([job, names]) => `${job}:\n${columns(names.map(command).map(row))}`),
    flagList(COMMON_FLAGS),
    exampleList(commands().map(({ examples }) => examples[0])),
    'Run "blast-radius <command> --help" for the options and exit codes of one command.',
  ].join('\n\n');
}

/**
 * @param {Command} command
 * @param {Record<string, Flag>} commonFlags
 */
function commandHelp({ usage, summary, flags, examples, exits = '0 on success, 2 on error' }, commonFlags) {
  const parts = [`Usage: blast-radius ${usage}`, `${summary}.`, flagList({ ...flags, ...commonFlags })];
  return [...parts, exampleList(examples), `Exit code: ${exits}.`].join('\n\n');
}

module.exports = { commandHelp, flagList, overview };
