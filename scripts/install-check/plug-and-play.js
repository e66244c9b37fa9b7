'use strict';
// What a project must be able to do under Yarn's Plug'n'Play, which has no node_modules.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { createDemoRepository } = require('../demo-repository');

/**
 * Loads both binaries from CommonJS and ESM, and runs the command.
 * @param {string} project
 * @param {(args: string[]) => string} yarn Runs Yarn in the project.
 */
function checkPlugAndPlay(project, yarn) {
  const { root, items } = createDemoRepository();
  assert.ok(!fs.existsSync(path.join(project, 'node_modules')));

  const print = `console.log(checkItem(${JSON.stringify(items[1])}, { cwd: ${JSON.stringify(root)} }).severity);\n`;
  const callers = {
    'caller.cjs': `const { checkItem } = require('blast-radius-native');\n${print}`,
    'caller.mjs': `import { checkItem } from 'blast-radius-native';\n${print}`,
  };
  for (const [file, source] of Object.entries(callers)) {
    fs.writeFileSync(path.join(project, file), source);
    assert.equal(yarn(['node', file]), 'info');
  }
  assert.match(yarn(['run', 'blast-radius', 'check', items[0], '--cwd', root]), /^Current/);

  const script = yarn(['node', '--print', "require.resolve('blast-radius-native/js/psscriptanalyzer.ps1')"]);
  assert.doesNotMatch(script, /\.zip/, 'pwsh cannot read a script in a zip');
}

module.exports = { checkPlugAndPlay };
