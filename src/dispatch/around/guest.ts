// A guest is a client that also runs the entries in another's files. It calls each one that matches, where their own
// client would call one, and it may have entries of its own as well. Either way, a hook must run once.

import { existsSync, readFileSync } from 'node:fs';
import { currentChains } from '../../clients/profiles.js';
import type { Guest } from '../../clients/types/runtime.js';
import { chained } from '../../model/plan.js';
import { mergeVerdicts } from '../../model/verdict.js';
import { readChains } from '../../store/applied.js';
import { Rendezvous } from '../../store/rendezvous.js';
import { isFirstTime } from '../../store/sessions.js';
import { writePrivate } from '../../support/files.js';
import { join } from '../../support/path.js';
import { uniqueName } from '../../support/system.js';
import { someOf } from '../../support/text.js';
import { type HookCall, showsMessages } from '../hook-call.js';
import type { Recorder } from '../recorder.js';
import type { ChainWrapper, EntryWrapper, Work } from '../work.js';

const OWN = 'own';

/** Whether the session has the guest's own entries. A guest that reads them only at its start misses a later repair. */
function hasOwnEntries(call: HookCall, guest: Guest, isStart: boolean, recorder: Recorder): boolean {
  const { scope, guest: id, sessionDir, runtime } = call;
  if (runtime.reloadMs) return guest.hasOwnEntries(scope);
  const record = join(sessionDir, 'entries');
  const isNamed = Boolean(id && readChains(scope)?.[id]);
  if (!isStart && existsSync(record)) return isNamed && readFileSync(record, 'utf8') === OWN;
  const hasThem = guest.hasOwnEntries(scope);
  recorder.attempt(() => writePrivate(record, hasThem ? OWN : 'borrowed'));
  return isNamed && hasThem;
}

/** Where the entry that ran a chain leaves a reply for each later entry. */
const repeatsOf = ({ sessionDir }: HookCall, key: string) => Rendezvous.of('repeat', sessionDir, key);

function takeRepeat(repeats: Rendezvous): string | undefined {
  for (const topic of repeats.topics('reply')) {
    const reply = repeats.take(topic);
    if (reply !== undefined) return reply;
  }
  return undefined;
}

/** Of the entries that get one payload, the first answers for all. The same payload may come again, for as many. */
function isFirstOf(count: number, { sessionDir, entryEvent, raw }: HookCall): boolean {
  const turns = Rendezvous.of('turn', sessionDir, entryEvent, String(raw).trim());
  let turn = 0;
  while (count > 1 && !turns.claim(`turn-${turn}`, '')) turn++;
  return count < 2 || turn % count === 0;
}

export function asGuest(guest: Guest): EntryWrapper {
  const { repeats } = guest;
  return async (entry, next) => {
    const { call, recorder, flag } = entry;
    const { scope, entryEvent, payload, event } = call;
    if (flag && flag !== '--anchor') return hasOwnEntries(call, guest, false, recorder) ? {} : next(entry);
    const repeated =
      repeats && recorder.attempt(() => takeRepeat(repeatsOf(call, repeats.callKey(entryEvent, payload))));
    if (repeated !== undefined) return { stdout: repeated };
    if (hasOwnEntries(call, guest, event === 'SessionStart', recorder)) return {};

    // Counted first, since a session's start may rewrite the entries.
    const later = (recorder.attempt(() => guest.entryCount(scope, entryEvent, payload)) ?? 1) - 1;
    if (!repeats) return (recorder.attempt(() => isFirstOf(later + 1, call)) ?? true) ? next(entry) : {};
    const answer = await next(entry);
    const repeat = later > 0 && !answer.code && repeats.reply(entryEvent, payload, String(answer.stdout ?? ''));
    // One for each entry, so that two identical calls still get a run each.
    for (let left = later; repeat && left > 0; left--)
      recorder.attempt(() => repeatsOf(call, repeat.key).publish(`reply-${uniqueName()}`, repeat.reply));
    return answer;
  };
}

function lossNotice({ call, plan, chains }: Work): string[] {
  const steps = chained(Object.values(currentChains(plan?.chains, call.client)).flat());
  const running = Object.values(chains).flat();
  const lost = steps.filter(({ id }) => !running.some((step) => step.id === id));
  if (lost.length === 0 || !showsMessages(call) || !isFirstTime(call.sessionDir, 'foreign')) return [];
  const gates = lost.flatMap(({ id, action, failClosed }) =>
    action.kind === 'builtin' && failClosed ? `"${id}"` : [],
  );
  const skipped = gates.length > 0 ? `, and gates and workflows are skipped: ${someOf([...new Set(gates)], 5)}` : '';
  const fix = call.guest ? ` For their order, name "${call.guest}" under "clients" in the baseline.` : '';
  return [`hookctl: this call does not come from Claude Code, so the scripts run in no order${skipped}.${fix}`];
}

/** Says once what is lost where the fallback entries run the scripts. */
export const leaveToFallbacks: ChainWrapper = async (work, next) => {
  if (work.call.sender !== 'foreign') return next(work);
  const messages = work.recorder.attempt(() => lossNotice(work));
  return mergeVerdicts([{ messages }, work.call.guest ? await next(work) : {}]);
};
