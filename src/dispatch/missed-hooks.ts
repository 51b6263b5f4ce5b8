// A client that starts on wiped settings has no entry for its direct SessionStart hooks, so the dispatcher runs those.
// Several clients may start on them at once, and only one of them makes the repair.

import { restoredWithin } from '../store/restored.js';
import { sleep } from '../support/deadline.js';
import { linkTarget } from '../support/files.js';
import { claimPath, PAIRED_WITHIN_MS, type StartCaller } from './claim.js';
import type { HookCall } from './hook-call.js';

const POLL_MS = 50;
/** The client starts all of an event's entries at once. Under load they have been half a second apart. */
const ENTRY_WAIT_MS = 1000;

/** The ids of the direct hooks that this start has to run. `restored` are those whose entries it has put back itself. */
export async function missedHooks(call: HookCall, caller: StartCaller, restored: readonly string[] = []) {
  if (restored.length > 0 || caller !== 'plugin') return restored;
  const byAnother = restoredWithin(call.scope, PAIRED_WITHIN_MS);
  if (byAnother.length === 0) return [];
  // A client that has read the repaired settings calls their entry too, and that clears the plugin's claim.
  for (let waited = 0; linkTarget(claimPath(call.scope, call)); waited += POLL_MS) {
    if (waited >= ENTRY_WAIT_MS) return byAnother;
    await sleep(POLL_MS);
  }
  return [];
}
