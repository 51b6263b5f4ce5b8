// Where the client's hooks module wraps an event, the cleanup hooks wait for the hooks of every other source.

import { currentChains } from '../../clients/profiles.js';
import type { HooksModule } from '../../clients/types/runtime.js';
import { byEvent } from '../../model/events.js';
import { lastSteps, type Step } from '../../model/plan.js';
import { turnsOff } from '../../model/plugins.js';
import { joined, mergeVerdicts, type Verdict } from '../../model/verdict.js';
import { moduleRecordFile } from '../../store/module-record.js';
import { waitUntil } from '../../store/rendezvous.js';
import { isFirstTime, sessionDirOf } from '../../store/sessions.js';
import { variable } from '../../support/environment.js';
import { stampOf } from '../../support/files.js';
import { isObject, sameValue } from '../../support/json.js';
import { blocks, rewritten } from '../chain.js';
import { startCleaner } from '../cleaner.js';
import { CleanupSlot } from '../cleanup-slot.js';
import { type HookCall, hasRepairPlugin, isSessionStart } from '../hook-call.js';
import { mayTake } from '../protocol.js';
import type { Answer } from '../request.js';
import type { ChainWrapper, Work } from '../work.js';

/** From a subfolder the project's module does not load, so a module that reports there is a package's. */
const reportOf = ({ runtime, scope, launchFolder }: HookCall) =>
  launchFolder ? undefined : runtime.wrappers.hooksModule?.report(scope);

/** The steps that the module will ask for, once the other hooks of this call have ended. */
function stepsForModule({ call, chains, steps }: Work): Step[] {
  const { event, scope, sender } = call;
  if (sender !== 'client' || !reportOf(call)?.events.includes(event)) return [];
  const slot = new CleanupSlot(scope, call);
  // Two calls that look alike are under way, and the module could not tell which of them has ended.
  if (slot.cleaner && slot.isAtWork(slot.cleaner) && !slot.released(slot.cleaner)) return [];
  return lastSteps(event, chains).filter((step) => steps.includes(step) && mayTake(step, call));
}

/** Runs the other steps, and hands the cleanup hooks to a cleaner that waits for the module. */
export const cleanupLast: ChainWrapper = async (work, next) => {
  const { call, recorder, signal } = work;
  const last = recorder.attempt(() => stepsForModule(work)) ?? [];
  if (last.length === 0) return next(work);
  // Without a listener, a signal would end the process before it has handed the cleanup hooks over.
  signal.addEventListener('abort', () => {});
  const verdict = await next({ ...work, steps: work.steps.filter((step) => !last.includes(step)) }).catch(
    async (error) => {
      await startCleaner(call, { steps: last, waits: false });
      throw error;
    },
  );
  const final = rewritten(call.common, verdict);
  const input = final === call.common ? undefined : JSON.stringify(final);
  if (await startCleaner(call, { steps: last, waits: !signal.aborted, input })) return verdict;
  return mergeVerdicts([verdict, await next({ ...work, steps: last, blocked: blocks(call.event, verdict) })]);
};

function recordModule(module: HooksModule, { call, plan }: Work): void {
  const { scope, client } = call;
  const moduleReport = reportOf(call);
  const chains = currentChains(plan?.chains, client);
  const wraps = byEvent(chains).some(([event]) => lastSteps(event, chains).length > 0);
  const record = {
    ran: Boolean(moduleReport && !moduleReport.isOnlyLoaded),
    ...(moduleReport?.isOnlyLoaded && { isOnlyLoaded: moduleReport.isOnlyLoaded }),
    wanted: wraps || Boolean(plan?.plugins.some((rule) => turnsOff(rule))),
    stamp: stampOf(module.file(scope)),
    off: [...new Set(moduleReport?.off)],
    clientVersion: module.clientVersion() ?? '',
  };
  const file = moduleRecordFile(scope);
  if (!sameValue(file.peek(), record)) file.write(record);
}

/** Notes at a session start whether the client has run the module, for doctor and the start-up check. */
export function noteModule(module: HooksModule): ChainWrapper {
  return (work, next) => {
    if (isSessionStart(work.call) && hasRepairPlugin(work.call))
      work.recorder.attempt(() => recordModule(module, work));
    return next(work);
  };
}

function droppedNotice({ scope, runtime, event }: HookCall, dropped: readonly string[]): string[] {
  const sessionDir = sessionDirOf(scope, variable(runtime.sessionVariable) ?? 'unknown');
  if (dropped.length === 0 || !isFirstTime(sessionDir, `dropped-${event}`)) return [];
  return [
    `hookctl: a ${event} cleanup hook replied with ${dropped.join(' and ')}, which the client takes from no hook that runs last. Give that reply from a hook without "cleanup".`,
  ];
}

/** Answers the module, which sends the event and the other hooks' result. It gets the result with the cleanup's in it. */
export async function answerLast(call: HookCall): Promise<Answer> {
  const { runtime, scope, event } = call;
  const { e: payload, result: given } = call.payload;
  const { hooksModule: module } = runtime.wrappers;
  if (!module || !isObject(payload)) return {};
  const slot = new CleanupSlot(scope, { runtime, event, payload });
  const { cleaner } = slot;
  if (!cleaner) return {};
  const others = isObject(given) ? given : {};
  slot.release(cleaner, module.isBlocked(event, others));
  await waitUntil(() => !slot.isAtWork(cleaner));
  // An interrupted call has no result, and nobody reads the answer.
  const lost: Verdict = {
    messages: given ? [`hookctl: the ${event} cleanup hooks were ended before they answered.`] : [],
  };
  const verdict = mergeVerdicts([slot.take(cleaner) ?? lost]);
  const { result, dropped } = module.merge(event, others, verdict);
  const message = joined([...(verdict.messages ?? []), ...droppedNotice(call, dropped)]);
  return { stdout: JSON.stringify({ result, message }) };
}
