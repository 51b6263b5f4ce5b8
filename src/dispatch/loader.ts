// The main of dist/dispatch.cjs. The `run` scripts that users commit call that path, so it must never move.

import { writeSync } from 'node:fs';
import { SELF_TEST } from '../model/run-marks.js';
import { BundleLoader } from '../store/code-cache.js';

const argv = process.argv.slice(2);

function load(): void {
  if (typeof process.getBuiltinModule !== 'function')
    throw new Error(`it needs Node 20.19 or later, and ${process.execPath} is ${process.version}`);
  // Each event runs different functions, so each has a cache of its own.
  const bundles = new BundleLoader(argv[2] ?? '');
  if (argv[1] === SELF_TEST) bundles.load('./builtins.cjs');
  else process.on('exit', () => bundles.saveCaches());
  const { main } = bundles.load('./dispatcher.cjs') as typeof import('./main.js');
  void main();
}

try {
  load();
} catch (error) {
  // The script goes on to the next Node or copy.
  writeSync(2, `hookctl: it cannot start: ${(error as Error).message}. Run hookctl doctor.\n`);
  process.exit(1);
}
