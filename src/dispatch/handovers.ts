import { readHandovers, saveHandovers, sessionHandovers, sharedHandovers } from '../store/handovers.js';
import type { StartCaller } from '../store/start-marks.js';
import { sleep } from '../support/deadline.js';
import { linkTarget } from '../support/files.js';
import { claimPath, PAIRED_WITHIN_MS } from './claim.js';
import type { HookCall } from './hook-call.js';
import { isSessionStart } from './prepare.js';

const POLL_MS = 50;
/** The client starts all of an event's entries at once. Under load they have been half a second apart. */
const ENTRY_WAIT_MS = 1000;

/** Several clients may start on wiped settings at once, and only one of them makes the repair. */
async function ofAnotherStart(call: HookCall): Promise<string[]> {
  const names = readHandovers(sharedHandovers(call.scope), PAIRED_WITHIN_MS);
  // A client that has read the repaired settings calls their entry too, and that clears the plugin's claim.
  for (let waited = 0; names.length > 0 && linkTarget(claimPath(call.scope, call)); waited += POLL_MS) {
    if (waited >= ENTRY_WAIT_MS) return names;
    await sleep(POLL_MS);
  }
  return [];
}

/** The hooks that are handed over for this call. `found` are those that it has found itself, as a session start. */
export async function handoversOf(call: HookCall, caller: StartCaller, found: readonly string[] = []) {
  if (call.runtime.reloadMs) return found.length === 0 && caller === 'plugin' ? ofAnotherStart(call) : found;
  const file = sessionHandovers(call.sessionDir);
  if (!isSessionStart(call)) return readHandovers(file);
  saveHandovers(file, found);
  return found;
}
