// The main of dist/resident.cjs. The code cache shortens the resident's start and its first calls.

import { BundleLoader } from '../store/code-cache.js';
import { stateHome } from '../store/scope.js';
import { statOf } from '../support/files.js';

const bundles = new BundleLoader('resident');
process.on('exit', () => {
  // The resident also exits when the state folder is deleted, and must not make it again.
  if (statOf(stateHome())) bundles.saveCaches();
});
bundles.load('./resident-main.cjs');
