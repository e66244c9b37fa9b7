'use strict';
// In iSDLC's three-verb-utils.cjs: delete the two functions and take them from here.
const { checkBlastRadiusStaleness, extractFilesFromImpactAnalysis } = require('blast-radius-native');

module.exports = { checkBlastRadiusStaleness, extractFilesFromImpactAnalysis };
