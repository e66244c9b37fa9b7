'use strict';
// The build handler loads this file and calls once, so everything here is on its hot path:
// it requires no other JavaScript, and asks the system nothing until loading has failed.

const VERSION = '0.1.0';

/** @returns {typeof import('./js/binding')} */
function loadBinding() {
  const machine = `${process.platform}-${process.arch}`;
  // Trying glibc and then musl is much quicker than finding out which one is in use.
  const suffixes = process.platform === 'linux' ? ['-gnu', '-musl'] : [process.platform === 'win32' ? '-msvc' : ''];
  /** @type {NodeJS.ErrnoException[]} */
  const failures = [];
  for (const suffix of suffixes) {
    const name = `blast-radius-native-${machine}${suffix}`;
    const file = `blast-radius-native.${machine}${suffix}.node`;
    // A build from source, then the package beside this one, then wherever Node finds it.
    const attempts = [
      () => open(`${__dirname}/${file}`),
      () => open(`${__dirname}/../${name}/${file}`),
      () => require(name),
    ];
    for (const attempt of attempts) {
      try {
        const binding = attempt();
        if (binding.VERSION === VERSION) return binding;
        failures.push(new Error(`the binary is version ${binding.VERSION}, not ${VERSION}`));
      } catch (error) {
        failures.push(/** @type {Error} */ (error));
      }
    }
  }
  throw require('./js/missing-binary').missingBinary(VERSION, failures);
}

/**
 * Loads an addon by path, which saves the time that `require` takes to resolve it.
 * @param {string} file
 */
function open(file) {
  const addon = { exports: /** @type {typeof import('./js/binding')} */ ({}) };
  process.dlopen(addon, file);
  return addon.exports;
}

const binding = loadBinding();
Object.defineProperty(exports, Symbol.for('blast-radius-native.binding'), { value: binding });

// Each export is assigned by name, or ESM named imports would not find it.
exports.VERSION = binding.VERSION;
exports.extractFilesFromImpactAnalysis = binding.extractFilesFromImpactAnalysis;
exports.checkBlastRadiusStaleness = binding.checkBlastRadiusStaleness;
exports.checkItem = binding.checkItem;
exports.scanItems = binding.scanItems;
exports.acceptItem = binding.acceptItem;
exports.readPlan = binding.readPlan;
exports.formatStaleness = binding.formatStaleness;
exports.changedFiles = binding.changedFiles;
exports.change = binding.change;
exports.applyEdits = binding.applyEdits;
exports.analyzeImpact = binding.analyzeImpact;
exports.computeExtractionHashFromJson = binding.computeExtractionHashFromJson;
exports.isCacheExpired = binding.isCacheExpired;
exports.hasDesignChanged = binding.hasDesignChanged;
exports.handleDesignChange = binding.handleDesignChange;
exports.getCachePath = binding.getCachePath;
exports.invalidateCache = binding.invalidateCache;
exports.ensureCacheDir = binding.ensureCacheDir;
exports.cleanExpiredCaches = binding.cleanExpiredCaches;

/**
 * What is written in JavaScript loads on first use.
 * @param {string} file
 * @param {string} name
 * @returns {(...args: unknown[]) => unknown}
 */
function lazy(file, name) {
  return (...args) => require(`./js/${file}.js`)[name](...args);
}

exports.runScoped = lazy('run-scoped', 'runScoped');
exports.computeExtractionHash = lazy('design-data', 'computeExtractionHash');
exports.saveCache = lazy('design-data', 'saveCache');
exports.loadCache = lazy('design-data', 'loadCache');
exports.checkDesignFreshness = lazy('design', 'checkDesignFreshness');
exports.detectDesignChange = lazy('design', 'detectDesignChange');
exports.checkDesignBeforePhase0 = lazy('design', 'checkDesignBeforePhase0');
exports.acceptDesignChange = lazy('design', 'acceptDesignChange');
exports.mcpExtractor = lazy('mcp-extractor', 'mcpExtractor');
