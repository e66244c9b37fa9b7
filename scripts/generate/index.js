'use strict';
// Writes everything that follows from src/api and cli/commands.
const fs = require('node:fs');
const path = require('node:path');
const { ROOT } = require('../shell');
const { declarations } = require('./declarations');
const { reference } = require('./reference');

/** @returns {Record<string, string>} Each file's content. */
function generatedFiles() {
  const { config, ...api } = /** @type {import('./schema').Description & { config: import('./schema').Schema }} */ (
    require('../../js/binding').call('describe', [])
  );
  const json = (/** @type {object} */ value) => `${JSON.stringify(value, null, 2)}\n`;
  const { index, protocol, published } = declarations(api);
  return {
    'index.d.ts': index,
    'js/protocol.d.ts': protocol,
    'schemas/api.json': json({ $schema: Reflect.get(config, '$schema'), ...published }),
    'schemas/config.json': json(config),
    'docs/reference.md': reference(api, config),
  };
}

const read = (/** @type {string} */ file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '');

if (require.main === module) {
  for (const [name, content] of Object.entries(generatedFiles())) {
    const file = path.join(ROOT, name);
    if (read(file) === content) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
}

module.exports = { generatedFiles };
