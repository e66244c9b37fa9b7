'use strict';
// Usage: npm run bench [-- <suite>...]. Exits 1 if a row falls below its floor.
const os = require('node:os');
const { installDependencies } = require('../scripts/shell');

const SUITES = ['staleness', 'backlog', 'scope', 'design', 'edits', 'impact', 'hooks'];

async function main() {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : SUITES;
  const unknown = chosen.find((suite) => !SUITES.includes(suite));
  if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${SUITES.join(', ')}.`);
  installDependencies(__dirname);
  // With this set, every Node process spends some 60 ms on certificates before any code runs.
  delete process.env.NODE_EXTRA_CA_CERTS;
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node ${process.version}. Ours first, then the peer.`,
  );
  for (const suite of chosen) {
    console.log(`\n== ${suite}`);
    await require(`./${suite}`)();
  }
}

main();
