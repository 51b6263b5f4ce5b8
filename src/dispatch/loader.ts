// The main of dist/dispatch.cjs. The `run` scripts that users commit call that path, so it must never move.

import { writeSync } from 'node:fs';
import { MARKS_VARIABLE, SELF_TEST } from '../model/run-marks.js';
import { BundleLoader } from '../store/code-cache.js';
import { answerAfterFailure } from './fallback.js';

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
  const cause = `it cannot start: ${(error as Error).message}. Run hookctl doctor.`;
  // A version 2 script goes on to the next Node or copy by itself.
  const answer =
    process.env[MARKS_VARIABLE] || argv[1] === SELF_TEST
      ? { stderr: `hookctl: ${cause}\n`, code: 1 }
      : answerAfterFailure(argv, process.env, cause);
  writeSync(1, String(answer.stdout ?? ''));
  writeSync(2, String(answer.stderr ?? ''));
  process.exit(answer.code);
}
