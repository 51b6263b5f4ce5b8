// The main of dist/dispatch.cjs. The `run` scripts that users commit call that path, so it must never move.

import { BundleLoader } from '../store/code-cache.js';

// Each event runs different functions, so each has a cache of its own.
const bundles = new BundleLoader(process.argv[4] ?? '');
process.on('exit', () => bundles.saveCaches());
bundles.load('./dispatcher.cjs');
