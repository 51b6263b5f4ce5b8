// Runs the built CLI and dispatcher on a thread of the test's own process, where they are loaded once. That is ten times
// as fast as starting Node for each call.
import { join } from 'node:path';
import { createSyncFn } from 'synckit';

let send;

/** Blocks until the call has ended. `bundle` is `cli` or `dispatcher`. */
export function inProcess(bundle, args, { cwd, env, input = '' }) {
  send ??= createSyncFn(join(import.meta.dirname, 'in-process-worker.js'), { timeout: 120_000 });
  const before = process.cwd();
  // Threads share the working folder.
  process.chdir(cwd);
  try {
    return send(bundle, args, env, input);
  } finally {
    process.chdir(before);
  }
}
