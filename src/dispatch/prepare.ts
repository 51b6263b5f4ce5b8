import { failureDigest, REPEAT_AFTER_MS } from '../evidence/failure-digest.js';
import type { Chains } from '../model/plan.js';
import { textField } from '../model/verdict.js';
import { isCurrent, readCheckMark, readSyncMark } from '../store/marks.js';
import { readChains } from '../store/plan.js';
import { readSession, saveSession } from '../store/sessions.js';
import { readSummary, saveSummary } from '../store/summary.js';
import { sleep } from '../support/deadline.js';
import { variable } from '../support/environment.js';
import { describeFailure } from '../support/errors.js';
import { unchanged } from '../support/files.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';

// Decides from small records whether there is anything to repair or check. Only then is the baseline's machinery loaded.

export interface PreparedPlan {
  /** Undefined when there has never been a good plan. */
  chains: Chains | undefined;
  messages: string[];
}

const loadSessionWork = () => import('../session/index.js');

export function isSessionStart({ event, payload, sender }: HookCall): boolean {
  return event === 'SessionStart' && payload.source !== 'compact' && sender !== 'foreign';
}

function isCheckDue({ scope }: HookCall, chains: Chains, recorder: Recorder): boolean {
  const { summary, added } = readSummary(scope);
  if (added > 50) recorder.attempt(() => saveSummary(scope, summary));
  const mark = readCheckMark(scope);
  if (!mark || !unchanged(mark.stamps) || mark.failureDigest !== failureDigest(chains, summary)) return true;
  return Object.values(mark.shown).some((shownAt) => Date.now() - shownAt >= REPEAT_AFTER_MS);
}

async function prepareStart(call: HookCall, chains: Chains | undefined, recorder: Recorder): Promise<PreparedPlan> {
  const { scope, client, runtime, payload } = call;
  const mark = readSyncMark(scope);
  const isHealthy = chains && isCurrent(mark) && mark.isComplete && !mark.clears && !isCheckDue(call, chains, recorder);
  const done = isHealthy
    ? undefined
    : await (await loadSessionWork()).startSession(scope, client, textField(payload, 'source'));
  // The first prompt waits for this hook, so waiting here means that the first tool call is guarded.
  const repairedAt = done?.repairedAt ?? readSyncMark(scope)?.repairedAt ?? 0;
  const wait = Math.min(runtime.reloadMs ?? 0, repairedAt + (runtime.reloadMs ?? 0) - Date.now());
  if (wait > 0) await sleep(wait);
  return { chains: done?.chains ?? chains, messages: done?.messages ?? [] };
}

function recordSession(call: HookCall): void {
  const { scope, session: id, client, runtime, payload, event } = call;
  const now = new Date().toISOString();
  if (event === 'SessionEnd') {
    const started = readSession(scope, id);
    if (started) saveSession(scope, { ...started, endedAt: now });
    return;
  }
  const pid = Number(variable(runtime.pidVariable)) || undefined;
  saveSession(scope, { id, client, pid, transcript: textField(payload, 'transcript_path'), startedAt: now });
}

async function prepare(call: HookCall, chains: Chains | undefined, recorder: Recorder): Promise<PreparedPlan> {
  const { scope, event, sender } = call;
  const starting = isSessionStart(call);
  if (sender === 'client' && (starting || event === 'SessionEnd')) recorder.attempt(() => recordSession(call));
  if (starting) return prepareStart(call, chains, recorder);
  if (!chains) return (await loadSessionWork()).recoverPlan(scope);
  const holds = (event === 'ConfigChange' || event === 'SessionEnd') && sender !== 'foreign';
  if (!holds || isCurrent(readSyncMark(scope))) return { chains, messages: [] };
  const done = await (await loadSessionWork()).holdSession(scope);
  return { chains: done.chains ?? chains, messages: done.messages };
}

/** Does what hookctl itself owes this event, and finds the plan to run. Never rejects. */
export async function prepareEvent(call: HookCall, recorder: Recorder): Promise<PreparedPlan> {
  const chains = readChains(call.scope);
  try {
    return await prepare(call, chains, recorder);
  } catch (error) {
    return { chains, messages: [`hookctl could not check the settings: ${describeFailure(error)}`] };
  }
}
