'use strict';
// The markdown that the reference is written in.
/** @import { Schema } from './schema' */

/**
 * @param {string[]} header
 * @param {string[][]} rows
 */
function table(header, rows) {
  const lines = [header, ...rows].map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`);
  return lines.toSpliced(1, 0, `|${'---|'.repeat(header.length)}`).join('\n');
}

/** @param {Schema} schema */
const firstParagraph = ({ description = '' }) => description.split('\n\n')[0].replaceAll('\n', ' ');

module.exports = { firstParagraph, table };
