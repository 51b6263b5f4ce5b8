// The main of dist/resident.cjs. The code cache shortens the resident's start and its first calls.

import { BundleLoader } from '../store/code-cache.js';

const bundles = new BundleLoader('resident');
process.on('exit', () => bundles.saveCaches());
bundles.load('./resident-main.cjs');
