'use strict';
// The commands, and the flags that all of them take.
/** @import { Command, Flag } from './main' */

/** By the job that they do. */
const GROUPS = {
  'Keep plans and guides true': ['status', 'verify', 'close', 'accept', 'files'],
  'Work on the changed files only': ['run', 'changed'],
  'Edit safely': ['change', 'impact'],
  'Watch designs': ['design'],
  'Set up an agent or a project': ['init', 'mcp', 'hook', 'vendor'],
  "Count changed files, by iSDLC's rule": ['check', 'scan'],
};

const COMMAND_NAMES = Object.values(GROUPS).flat();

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
const command = (name) => require(`./commands/${name}`);

const commands = () => COMMAND_NAMES.map(command);

module.exports = { COMMAND_NAMES, COMMON_FLAGS, GROUPS, command, commands };
