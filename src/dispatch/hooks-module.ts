// Where the client's hooks module wraps an event, the cleanup hooks wait for the hooks of every other source.

import { currentChains } from '../clients/profiles.js';
import { byEvent } from '../model/events.js';
import { type EventChains, lastSteps, type Step } from '../model/plan.js';
import { turnsOff } from '../model/plugins.js';
import { joined, mergeVerdicts, type Verdict } from '../model/verdict.js';
import { moduleRecordFile } from '../store/module-record.js';
import type { AppliedPlan } from '../store/plan.js';
import { isFirstTime, sessionDirOf } from '../store/sessions.js';
import { markStart, type StartCaller } from '../store/start-marks.js';
import { sleep } from '../support/deadline.js';
import { variable } from '../support/environment.js';
import { stampOf } from '../support/files.js';
import { isObject, sameValue } from '../support/json.js';
import { POLL_MS } from './cleaner.js';
import { CleanupSlot } from './cleanup-slot.js';
import type { HookCall } from './hook-call.js';
import type { Answer } from './request.js';

/** The steps that the module will ask for, once the other hooks of this call have ended. */
export function stepsForModule(call: HookCall, chains: EventChains): Step[] {
  const { event, scope, sender, moduleReport } = call;
  if (sender !== 'client' || !moduleReport?.events.includes(event)) return [];
  const slot = new CleanupSlot(scope, call);
  // Two calls that look alike are under way, and the module could not tell which of them has ended.
  return slot.cleaner && slot.isAtWork(slot.cleaner) && !slot.released(slot.cleaner) ? [] : lastSteps(event, chains);
}

const expectsRepairPlugin = ({ runtime, launchFolder }: HookCall) =>
  runtime.module && !launchFolder && variable(runtime.pidVariable);

/** Notes who has heard of a launch. The client says nothing when it skips the repair plugin. */
export function recordLaunch(call: HookCall, caller: StartCaller): void {
  if (expectsRepairPlugin(call) && call.common.source === 'startup') markStart(call.sessionDir, caller);
}

/** Notes at a session start whether the client has run the module, for doctor and the start-up check. */
export function recordModule(call: HookCall, plan?: AppliedPlan) {
  const { scope, client, runtime, moduleReport } = call;
  const { module } = runtime;
  if (!module || !expectsRepairPlugin(call)) return;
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
  if (!runtime.module || !isObject(payload)) return {};
  const slot = new CleanupSlot(scope, { runtime, event, payload });
  const { cleaner } = slot;
  if (!cleaner) return {};
  const others = isObject(given) ? given : {};
  slot.release(cleaner, runtime.module.isBlocked(event, others));
  while (slot.isAtWork(cleaner)) await sleep(POLL_MS);
  // An interrupted call has no result, and nobody reads the answer.
  const lost: Verdict = {
    messages: given ? [`hookctl: the ${event} cleanup hooks were ended before they answered.`] : [],
  };
  const verdict = mergeVerdicts([slot.take(cleaner) ?? lost]);
  const { result, dropped } = runtime.module.merge(event, others, verdict);
  const message = joined([...(verdict.messages ?? []), ...droppedNotice(call, dropped)]);
  return { stdout: JSON.stringify({ result, message }) };
}
