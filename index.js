'use strict';
// The build handler loads this file and calls once, so everything here is on its hot path:
// it requires no other JavaScript, and asks the system nothing until loading has failed.

const VERSION = '0.1.0';

/**
 * @param {string} binary The start of its file name.
 * @returns {typeof import('./js/binding')}
 */
function loadBinding(binary) {
  const machine = `${process.platform}-${process.arch}`;
  // Trying glibc and then musl is much quicker than finding out which one is in use.
  const suffixes = process.platform === 'linux' ? ['-gnu', '-musl'] : [process.platform === 'win32' ? '-msvc' : ''];
  /** @type {Error[]} */
  const failures = [];
  for (const suffix of suffixes) {
    const file = `${binary}.${machine}${suffix}.node`;
    const packaged = `blast-radius-native-${machine}${suffix}/${file}`;
    // A build from source, then the package beside this one, then wherever Node finds it.
    for (const place of [`${__dirname}/${file}`, `${__dirname}/../${packaged}`, undefined]) {
      try {
        const binding = place ? open(place) : require(packaged);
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

/**
 * Everything but the drop-in functions loads on first use.
 * @param {string} file
 * @param {string} name
 * @returns {(...args: unknown[]) => unknown}
 */
function lazy(file, name) {
  return (...args) => require(`./js/${file}.js`)[name](...args);
}

Object.defineProperty(exports, Symbol.for('blast-radius-native.loadBinding'), { value: loadBinding });
const dropIn = loadBinding('blast-radius-drop-in');

// Each export is assigned by name, or ESM named imports would not find it.
exports.VERSION = VERSION;
exports.extractFilesFromImpactAnalysis = dropIn.extractFilesFromImpactAnalysis;
exports.checkBlastRadiusStaleness = dropIn.checkBlastRadiusStaleness;
exports.checkItem = lazy('native', 'checkItem');
exports.scanItems = lazy('native', 'scanItems');
exports.acceptItem = lazy('native', 'acceptItem');
exports.readPlan = lazy('native', 'readPlan');
exports.formatStaleness = lazy('native', 'formatStaleness');
exports.changedFiles = lazy('native', 'changedFiles');
exports.change = lazy('native', 'change');
exports.applyEdits = lazy('native', 'applyEdits');
exports.analyzeImpact = lazy('native', 'analyzeImpact');
exports.computeExtractionHashFromJson = lazy('native', 'computeExtractionHashFromJson');
exports.isCacheExpired = lazy('native', 'isCacheExpired');
exports.hasDesignChanged = lazy('native', 'hasDesignChanged');
exports.handleDesignChange = lazy('native', 'handleDesignChange');
exports.getCachePath = lazy('native', 'getCachePath');
exports.invalidateCache = lazy('native', 'invalidateCache');
exports.ensureCacheDir = lazy('native', 'ensureCacheDir');
exports.cleanExpiredCaches = lazy('native', 'cleanExpiredCaches');
exports.runScoped = lazy('run-scoped', 'runScoped');
exports.computeExtractionHash = lazy('design-data', 'computeExtractionHash');
exports.saveCache = lazy('design-data', 'saveCache');
exports.loadCache = lazy('design-data', 'loadCache');
exports.checkDesignFreshness = lazy('design', 'checkDesignFreshness');
exports.detectDesignChange = lazy('design', 'detectDesignChange');
exports.checkDesignBeforePhase0 = lazy('design', 'checkDesignBeforePhase0');
exports.acceptDesignChange = lazy('design', 'acceptDesignChange');
exports.mcpExtractor = lazy('mcp-extractor', 'mcpExtractor');
