'use strict';
// The staleness step of the build handler. Usage: node build-handler.cjs <item folder> [P|Q|A]
const path = require('node:path');
const { acceptItem, checkItem, formatStaleness } = require('blast-radius-native');

const NEXT_STEP = { P: 'build', Q: 'quick-scan', A: 'analyze' };

function stalenessStep(item, askMenu) {
  const result = checkItem(item);
  if (result.stale) console.log(formatStaleness(result, { name: path.basename(item) }));
  if (result.severity === 'none' || result.severity === 'info') return 'build';
  const choice = askMenu();
  if (choice === 'P') acceptItem(item);
  return NEXT_STEP[choice];
}

const [item, choice = 'A'] = process.argv.slice(2);
console.log(`Next: ${stalenessStep(item, () => choice)}`);
