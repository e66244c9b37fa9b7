'use strict';
// The reference's tables of options: those of the functions, and the keys of the configuration.
const { firstParagraph, table } = require('./markdown');
/** @import { Operation, Schema } from './schema' */

/** @param {string} reference */
const nameOf = (reference) => reference.split('/').at(-1) ?? '';

/**
 * The names of the types that a schema is made of, at any depth.
 * @param {Schema} schema
 * @param {Record<string, Schema>} types
 * @returns {string[]}
 */
function typesIn(schema, types) {
  if (schema.$ref) return [nameOf(schema.$ref), ...typesIn(types[nameOf(schema.$ref)], types)];
  const { allOf = [], anyOf = [], oneOf = [], items, properties = {} } = schema;
  const parts = [...allOf, ...anyOf, ...oneOf, ...(items ? [items] : []), ...Object.values(properties)];
  return parts.flatMap((part) => typesIn(part, types));
}

/**
 * @param {Operation[]} operations
 * @param {Record<string, Schema>} types
 */
function functionOptions(operations, types) {
  const sections = [];
  for (const [name, { properties, isData }] of Object.entries(types)) {
    const users = operations.filter(({ isPublic, request }) => isPublic && typesIn(request, types).includes(name));
    const rows = Object.entries(properties ?? {}).map(([key, schema]) => [`\`${key}\``, firstParagraph(schema)]);
    if (isData || users.length === 0 || !rows.some(([, meaning]) => meaning)) continue;
    const functions = users.map((operation) => `\`${operation.name}\``).join(', ');
    sections.push(`### ${name}\n\nFor ${functions}.\n\n${table(['Key', 'Meaning'], rows)}`);
  }
  return sections.join('\n\n');
}

/**
 * @param {Schema} schema
 * @param {string} path
 * @param {Record<string, Schema>} types
 * @returns {string[][]}
 */
function keysOf(schema, path, types) {
  if (schema.$ref) return keysOf(types[nameOf(schema.$ref)], path, types);
  if (schema.items) return keysOf(schema.items, `${path}[]`, types);
  const rows = (schema.anyOf ?? schema.oneOf ?? []).flatMap((choice) => keysOf(choice, path, types));
  for (const [key, member] of Object.entries(schema.properties ?? {})) {
    const inner = path ? `${path}.${key}` : key;
    if (key !== '$schema')
      rows.push([`\`${inner}\``, firstParagraph(member) || firstParagraph(schema)], ...keysOf(member, inner, types));
  }
  return rows;
}

/** @param {Schema} config */
const configurationKeys = (config) => table(['Key', 'Meaning'], keysOf(config, '', config.$defs ?? {}));

module.exports = { configurationKeys, functionOptions };
