// Leaves out the steps that the client runs from an entry of their own, and adds those that it has no entry for.

import type { Step } from '../../model/plan.js';
import { readSessionHandovers, readSharedHandovers, saveSessionHandovers } from '../../store/handovers.js';
import { waitUntil } from '../../store/rendezvous.js';
import { eventRendezvous, type HookCall, isSessionStart } from '../hook-call.js';
import { wasFoundAbsent } from '../ready.js';
import { type ChainWrapper, callerOf, type Work } from '../work.js';

/** The client starts all of an event's entries at once. Under load they have been half a second apart. */
const ENTRY_WAIT_MS = 1000;

/** Several clients may start on wiped settings at once, and only one of them makes the repair. */
async function ofAnotherStart(call: HookCall): Promise<string[]> {
  const names = readSharedHandovers(call.scope);
  // A client that has read the repaired settings calls their entry too, and that clears the plugin's claim.
  const hasReadRepair = () => eventRendezvous(call, call.scope.folder).read('lead') === undefined;
  return names.length === 0 || (await waitUntil(hasReadRepair, ENTRY_WAIT_MS)) ? [] : names;
}

async function handoversOf(work: Work): Promise<readonly string[]> {
  const { call, handovers: found = [] } = work;
  if (call.runtime.reloadMs) return found.length === 0 && callerOf(work) === 'plugin' ? ofAnotherStart(call) : found;
  if (!isSessionStart(call)) return readSessionHandovers(call.sessionDir);
  saveSessionHandovers(call.sessionDir, found);
  return found;
}

export const handOver: ChainWrapper = async (work, next) => {
  const { call, chains } = work;
  const handovers = await handoversOf(work).catch(() => work.handovers ?? []);
  const isLate = wasFoundAbsent(call.raw);
  const isHandedOver = ({ id }: Step) => handovers.includes(`${call.event}/${id}`);
  const isOurs = (step: Step) =>
    step.direct ? isHandedOver(step) : step.action.kind === 'builtin' || !(isLate || isHandedOver(step));
  return next({ ...work, steps: (chains[call.event] ?? []).filter((step) => !step.standalone && isOurs(step)) });
};
