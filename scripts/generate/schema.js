'use strict';
// Writes the JSON schemas of src/api as TypeScript. Only the keywords that those use are known.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {Record<string, Schema>} [$defs]
 * @property {string | string[]} [type]
 * @property {string} [description]
 * @property {unknown} [const]
 * @property {unknown[]} [enum]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [allOf]
 * @property {Schema} [items]
 * @property {Schema[]} [prefixItems]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {boolean} [isData] Not options: it may have any other key, and nulls.
 * @property {string} [tsType] What JSON cannot express.
 * @property {string} [tsReturns]
 * @property {string} [tsGenerics]
 *
 * @typedef {{ name: string, isPublic: boolean, isAsync: boolean, request: Schema, response: Schema }} Operation
 * @typedef {{ operations: Operation[], requests: Record<string, Schema>, responses: Record<string, Schema> }} Description
 */

/** @param {string} type */
const grouped = (type) => (/ [&|] |=>/.test(type) ? `(${type})` : type);

/**
 * The alternatives of a schema's type.
 * @param {Schema} schema
 * @returns {string[]}
 */
function alternatives(schema) {
  if (schema.tsType) return [schema.tsType];
  if (schema.$ref) return [schema.$ref.split('/').at(-1) ?? ''];
  if (schema.const !== undefined) return alternatives({ enum: [schema.const] });
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value).replaceAll('"', "'"));
  if (schema.allOf) return [schema.allOf.map(typeOf).join(' & ')];
  const union = schema.anyOf ?? schema.oneOf;
  if (union) return union.flatMap(alternatives);
  return [schema.type ?? 'unknown'].flat().map((type) => {
    if (type === 'integer') return 'number';
    if (type === 'object') return schema.properties ? `{ ${membersOf(schema).join(', ')} }` : 'Record<string, unknown>';
    if (type !== 'array') return type;
    if (schema.prefixItems) return `readonly [${schema.prefixItems.map(typeOf).join(', ')}]`;
    return `${grouped(typeOf(schema.items ?? {}))}[]`;
  });
}

/** @type {(schema: Schema) => string} */
const typeOf = (schema) => [...new Set(alternatives(schema))].join(' | ');

/** @param {Schema} schema */
const withoutNull = (schema) => [...new Set(alternatives(schema))].filter((type) => type !== 'null').join(' | ');

/** @param {Schema} schema */
function membersOf({ properties = {}, required = [], isData }) {
  return Object.entries(properties).map(([name, member]) =>
    required.includes(name)
      ? `${name}: ${typeOf(member)}`
      : `${name}?: ${isData ? typeOf(member) : withoutNull(member)}`,
  );
}

/**
 * @param {string | undefined} text
 * @param {string} [indent]
 */
function comment(text, indent = '') {
  if (!text) return '';
  const lines = text.replaceAll('*/', '*\\/').split('\n');
  if (lines.length === 1) return `${indent}/** ${lines[0]} */\n`;
  return `${indent}/**\n${lines.map((line) => `${`${indent} * ${line}`.trimEnd()}\n`).join('')}${indent} */\n`;
}

/**
 * @param {string} name
 * @param {Schema} schema
 */
function declareType(name, schema) {
  if (!schema.properties || schema.tsType) {
    const types = [...new Set(alternatives(schema))];
    const body =
      types.join(' | ').length > 90 ? types.map((type) => `\n  | ${type}`).join('') : ` ${types.join(' | ')}`;
    return `${comment(schema.description)}export type ${name} =${body}`;
  }
  const comments = Object.values(schema.properties).map((member) => comment(member.description, '  '));
  const members = membersOf(schema).map((member, index) => `${comments[index]}  ${member}\n`);
  return `${comment(schema.description)}export interface ${name} {\n${members.join('')}}`;
}

/**
 * A request's members as a function's parameters. One that may be left out may also be null.
 * @param {Schema} request
 */
function parametersOf({ properties = {}, required = [] }) {
  const names = Object.keys(properties);
  const lastRequired = names.findLastIndex((name) => required.includes(name));
  return names.map((name, position) => {
    const type = withoutNull(properties[name]).replace(/^\w+\[\]$/, 'readonly $&');
    if (required.includes(name)) return `${name}: ${typeOf(properties[name]).replace(/^\w+\[\]$/, 'readonly $&')}`;
    const nullable = `${type.includes(' & ') ? `(${type})` : type} | null`;
    return position < lastRequired ? `${name}: ${nullable} | undefined` : `${name}?: ${nullable}`;
  });
}

/** @param {Operation} operation */
function declareFunction({ name, isAsync, request, response }) {
  const returns = request.tsReturns ?? (isAsync ? `Promise<${typeOf(response)}>` : typeOf(response));
  const generics = request.tsGenerics ? `<${request.tsGenerics}>` : '';
  return `${comment(request.description)}export declare function ${name}${generics}(${parametersOf(request).join(', ')}): ${returns}`;
}

module.exports = { declareFunction, declareType, parametersOf, typeOf };
