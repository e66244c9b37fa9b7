'use strict';
// One fresh process: times `require` plus the first call, then warm calls, and reports memory.
const [implementation, hash, analysis, warmCalls] = process.argv.slice(2);

const memoryBefore = process.memoryUsage.rss();
const start = process.hrtime.bigint();
const { checkBlastRadiusStaleness } = require(implementation);
const call = () => checkBlastRadiusStaleness({ codebase_hash: hash }, 'HEAD', analysis, null);
const result = call();
/** @param {bigint} since */
const elapsed = (since) => Number(process.hrtime.bigint() - since) / 1e6;
const first = elapsed(start);

const warmStart = process.hrtime.bigint();
for (let round = 0; round < Number(warmCalls); round++) call();
const warm = elapsed(warmStart) / Number(warmCalls);

const extraMegabytes = (process.resourceUsage().maxRSS * 1024 - memoryBefore) / 1e6;
console.log(JSON.stringify({ first, warm, extraMegabytes, changed: result.changedFileCount }));
