import type { Chains } from '../model/plan.js';
import { textField } from '../model/verdict.js';
import { isCurrent, readChains, readCheckMark, readSyncMark } from '../store/applied.js';
import { readSession, saveSession } from '../store/sessions.js';
import { readSummary, saveSummary } from '../store/summary.js';
import { REPEAT_AFTER_MS, troubleDigest } from '../store/trouble.js';
import { sleep } from '../support/deadline.js';
import { describeError } from '../support/errors.js';
import { unchanged } from '../support/files.js';
import type { Journal } from './journal.js';
import type { Occasion } from './occasion.js';

// Decides from small records whether there is any upkeep to do. Only then is the baseline's machinery loaded.

export interface Footing {
  /** Undefined when there has never been a good plan. */
  chains: Chains | undefined;
  messages: string[];
}

const loadUpkeep = () => import('../upkeep/index.js');

export function isSessionStart({ event, payload, sender }: Occasion): boolean {
  return event === 'SessionStart' && payload.source !== 'compact' && sender !== 'foreign';
}

function isCheckDue({ scope }: Occasion, chains: Chains, journal: Journal): boolean {
  const { summary, added } = readSummary(scope);
  if (added > 50) journal.attempt(() => saveSummary(scope, summary));
  const mark = readCheckMark(scope);
  if (!mark || !unchanged(mark.stamps) || mark.trouble !== troubleDigest(chains, summary)) return true;
  return Object.values(mark.shown).some((shownAt) => Date.now() - shownAt >= REPEAT_AFTER_MS);
}

async function startSession(occasion: Occasion, chains: Chains | undefined, journal: Journal): Promise<Footing> {
  const { scope, client, protocol, payload } = occasion;
  const mark = readSyncMark(scope);
  const isHealthy = chains && isCurrent(mark) && mark.settled && !mark.clears && !isCheckDue(occasion, chains, journal);
  const done = isHealthy
    ? undefined
    : await (await loadUpkeep()).startSession(scope, client, textField(payload, 'source'));
  // The first prompt waits for this hook, so waiting here means that the first tool call is guarded.
  const repairedAt = done?.repairedAt ?? readSyncMark(scope)?.repairedAt ?? 0;
  const wait = Math.min(protocol.reloadMs ?? 0, repairedAt + (protocol.reloadMs ?? 0) - Date.now());
  if (wait > 0) await sleep(wait);
  return { chains: done?.chains ?? chains, messages: done?.messages ?? [] };
}

function recordSession(occasion: Occasion): void {
  const { scope, session: id, client, protocol, payload, event } = occasion;
  const now = new Date().toISOString();
  if (event === 'SessionEnd') {
    const started = readSession(scope, id);
    if (started) saveSession(scope, { ...started, endedAt: now });
    return;
  }
  const pid = Number(protocol.pidVariable && process.env[protocol.pidVariable]) || undefined;
  saveSession(scope, { format: 1, id, client, pid, transcript: textField(payload, 'transcript_path'), startedAt: now });
}

async function upkeep(occasion: Occasion, chains: Chains | undefined, journal: Journal): Promise<Footing> {
  const { scope, event, sender } = occasion;
  const starting = isSessionStart(occasion);
  if (sender === 'client' && (starting || event === 'SessionEnd')) journal.attempt(() => recordSession(occasion));
  if (starting) return startSession(occasion, chains, journal);
  if (!chains) return (await loadUpkeep()).recoverPlan(scope);
  const holds = (event === 'ConfigChange' || event === 'SessionEnd') && sender !== 'foreign';
  if (!holds || isCurrent(readSyncMark(scope))) return { chains, messages: [] };
  const done = (await loadUpkeep()).holdSession(scope);
  return { chains: done.chains ?? chains, messages: done.messages };
}

/** Does what hookctl itself owes this event, and finds the plan to run. Never rejects. */
export async function maintain(occasion: Occasion, journal: Journal): Promise<Footing> {
  const chains = readChains(occasion.scope);
  try {
    return await upkeep(occasion, chains, journal);
  } catch (error) {
    return { chains, messages: [`hookctl could not check the settings: ${describeError(error)}`] };
  }
}
