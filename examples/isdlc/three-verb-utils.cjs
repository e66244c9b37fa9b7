'use strict';
// Add this at the end of three-verb-utils.cjs. Its own two functions stay, as the fallback.
let blastRadius;
function loadBlastRadius() {
  try {
    if (blastRadius === undefined) blastRadius = require('./blast-radius');
  } catch {
    blastRadius = null;
  }
  return blastRadius;
}

for (const name of ['extractFilesFromImpactAnalysis', 'checkBlastRadiusStaleness']) {
  const fallback = module.exports[name];
  module.exports[name] = (...args) => (loadBlastRadius()?.[name] ?? fallback)(...args);
}
