// A client that starts on wiped settings has no entry for its direct SessionStart hooks, so the dispatcher runs those.
// Several clients may start on them at once, and only one of them makes the repair.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sleep } from '../support/deadline.js';
import { linkTarget, statOf, writePrivate } from '../support/files.js';
import { claimPath, PAIRED_WITHIN_MS, type StartCaller } from './claim.js';
import type { HookCall } from './hook-call.js';

const POLL_MS = 50;
/** The client starts all of an event's entries at once. Under load they have been half a second apart. */
const ENTRY_WAIT_MS = 1000;

/** The ids of the direct hooks that this start has to run. `restored` are those whose entries it has put back itself. */
export async function missedHooks(call: HookCall, caller: StartCaller, restored: readonly string[] = []) {
  const file = join(call.scope.state, 'claims', 'restored');
  if (restored.length > 0) writePrivate(file, restored.join(' '));
  const isRecent = caller === 'plugin' && Date.now() - (statOf(file)?.mtimeMs ?? 0) < PAIRED_WITHIN_MS;
  if (restored.length > 0 || !isRecent) return restored;
  // A client that has read the repaired settings calls their entry too, and that clears the plugin's claim.
  for (let waited = 0; linkTarget(claimPath(call.scope, call)); waited += POLL_MS) {
    if (waited >= ENTRY_WAIT_MS) return readFileSync(file, 'utf8').split(' ');
    await sleep(POLL_MS);
  }
  return [];
}
