'use strict';
// The staleness step of the build handler. Usage: node build-handler.cjs <item folder> [P|Q|A]
const path = require('node:path');

const NEXT_STEP = { P: 'build', Q: 'quick-scan', A: 'analyze' };

function stalenessStep(item, askMenu) {
  let result, warning;
  try {
    const { checkItem, formatStaleness } = require('./blast-radius');
    result = checkItem(item);
    warning = formatStaleness(result, { name: path.basename(item) });
  } catch (error) {
    console.error(error.message);
    return 'the JavaScript check';
  }
  if (warning) console.log(warning);
  // [P] records nothing, so the next build asks again.
  return result.severity === 'none' || result.severity === 'info' ? 'build' : NEXT_STEP[askMenu()];
}

const [item, choice = 'A'] = process.argv.slice(2);
console.log(`Next: ${stalenessStep(item, () => choice)}`);
