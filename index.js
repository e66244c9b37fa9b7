'use strict';
// The build handler loads this file and calls once, so everything here is on its hot path:
// it requires no other JavaScript, and asks the system nothing until loading has failed.

const VERSION = '0.1.0';

/**
 * @typedef {Record<string, unknown>} Addon
 * @param {string} binary The start of its file name.
 * @returns {{ addon: Addon, file: string }}
 */
function loadBinary(binary) {
  const machine = `${process.platform}-${process.arch}`;
  // Trying glibc and then musl is much quicker than finding out which one is in use.
  const suffixes = process.platform === 'linux' ? ['-gnu', '-musl'] : [process.platform === 'win32' ? '-msvc' : ''];
  /** @type {import('./js/missing-binary').Failure[]} */
  const failures = [];
  for (const suffix of suffixes) {
    const name = `${binary}.${machine}${suffix}.node`;
    const packaged = `blast-radius-native-${machine}${suffix}/${name}`;
    // A build from source, then the package beside this one, then wherever Node finds it.
    for (const place of [`${__dirname}/${name}`, `${__dirname}/../${packaged}`, undefined]) {
      try {
        const addon = place ? open(place) : require(packaged);
        if (addon.VERSION === VERSION) return { addon, file: place ?? require.resolve(packaged) };
        failures.push({ place, error: new Error(`the binary is version ${addon.VERSION}, not ${VERSION}`) });
      } catch (error) {
        failures.push({ place, error: /** @type {Error} */ (error) });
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
  const addon = { exports: /** @type {Addon} */ ({}) };
  process.dlopen(addon, file);
  return addon.exports;
}

/**
 * Everything but the drop-in functions loads on first use.
 * @param {string} name
 * @returns {(...args: unknown[]) => unknown}
 */
function lazy(name) {
  return (...args) => {
    const adapter = Reflect.get(require('./js/api'), name);
    return adapter ? adapter(...args) : Reflect.apply(require('./js/binding').call, undefined, [name, args]);
  };
}

Object.defineProperty(exports, Symbol.for('blast-radius-native.loadBinary'), { value: loadBinary });
const dropIn = loadBinary('blast-radius-drop-in').addon;

// Each export is assigned by name, or ESM named imports would not find it.
exports.VERSION = VERSION;
exports.extractFilesFromImpactAnalysis = dropIn.extractFilesFromImpactAnalysis;
exports.checkBlastRadiusStaleness = dropIn.checkBlastRadiusStaleness;
exports.checkItem = lazy('checkItem');
exports.planStatus = lazy('planStatus');
exports.fixDocuments = lazy('fixDocuments');
exports.findPlans = lazy('findPlans');
exports.scanItems = lazy('scanItems');
exports.acceptItem = lazy('acceptItem');
exports.closePlans = lazy('closePlans');
exports.readPlan = lazy('readPlan');
exports.formatStaleness = lazy('formatStaleness');
exports.verifyPlan = lazy('verifyPlan');
exports.currentPlan = lazy('currentPlan');
exports.changedFiles = lazy('changedFiles');
exports.runScoped = lazy('runScoped');
exports.checkDesignBeforePhase0 = lazy('checkDesignBeforePhase0');
exports.detectDesignChange = lazy('detectDesignChange');
exports.acceptDesignChange = lazy('acceptDesignChange');
exports.mcpExtractor = lazy('mcpExtractor');
exports.figmaExtractor = lazy('figmaExtractor');
exports.computeExtractionHash = lazy('computeExtractionHash');
exports.computeExtractionHashFromJson = lazy('computeExtractionHashFromJson');
exports.isCacheExpired = lazy('isCacheExpired');
exports.checkDesignFreshness = lazy('checkDesignFreshness');
exports.hasDesignChanged = lazy('hasDesignChanged');
exports.handleDesignChange = lazy('handleDesignChange');
exports.getCachePath = lazy('getCachePath');
exports.saveCache = lazy('saveCache');
exports.loadCache = lazy('loadCache');
exports.invalidateCache = lazy('invalidateCache');
exports.ensureCacheDir = lazy('ensureCacheDir');
exports.cleanExpiredCaches = lazy('cleanExpiredCaches');
exports.change = lazy('change');
exports.applyEdits = lazy('applyEdits');
exports.analyzeImpact = lazy('analyzeImpact');
exports.vendor = lazy('vendor');
