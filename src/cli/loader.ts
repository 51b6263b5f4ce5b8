// The main of dist/hookctl.cjs. Compiling the commands' libraries takes longer than most commands' work, so they run
// from the code cache.

import { existsSync } from 'node:fs';
import { BundleLoader, cacheHome } from '../store/code-cache.js';
import { errorCode } from '../support/errors.js';
import { EXIT } from './output.js';

const args = process.argv.slice(2);
// Each command runs different functions, so each has a cache of its own.
const bundles = new BundleLoader(args.find((arg) => /^[a-z]+$/.test(arg)) ?? '');
process.on('exit', () => {
  // On a machine where hookctl has never run a hook, a command leaves nothing behind.
  if (existsSync(cacheHome()) && process.exitCode !== EXIT.couldNotRun) bundles.saveCaches();
});
// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? EXIT.fine : EXIT.couldNotRun));

const { main } = bundles.load('./cli.cjs') as typeof import('./main.js');
void main(args);
