// A guest is a client that also runs the entries in another's files. It calls each one that matches, where their own
// client would call one, and it may have entries of its own as well. Either way, a hook must run once.

import { existsSync, readFileSync } from 'node:fs';
import type { Guest } from '../../clients/types/runtime.js';
import { readChains } from '../../store/applied.js';
import { Rendezvous } from '../../store/rendezvous.js';
import { writePrivate } from '../../support/files.js';
import { join } from '../../support/path.js';
import { uniqueName } from '../../support/system.js';
import type { HookCall } from '../hook-call.js';
import type { Recorder } from '../recorder.js';
import type { EntryWrapper } from '../work.js';

const OWN = 'own';

/** Whether the session has the guest's own entries. The guest reads them only at its start, so a later repair changes nothing. */
function hasOwnEntries({ scope, guest: id, sessionDir }: HookCall, guest: Guest, isStart: boolean, recorder: Recorder) {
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

export function asGuest(guest: Guest): EntryWrapper {
  return async (entry, next) => {
    const { call, recorder, flag } = entry;
    const { scope, entryEvent, payload, event } = call;
    if (flag === '--hook' || flag === '--notices')
      return hasOwnEntries(call, guest, false, recorder) ? {} : next(entry);
    const repeated = recorder.attempt(() => takeRepeat(repeatsOf(call, guest.callKey(entryEvent, payload))));
    if (repeated !== undefined) return { stdout: repeated };
    if (hasOwnEntries(call, guest, event === 'SessionStart', recorder)) return {};

    // Counted first, since a session's start may rewrite the entries.
    const later = (recorder.attempt(() => guest.entryCount(scope, entryEvent, payload)) ?? 1) - 1;
    const answer = await next(entry);
    const repeat = later > 0 && !answer.code && guest.replyForRepeats(entryEvent, payload, String(answer.stdout ?? ''));
    // One for each entry, so that two identical calls still get a run each.
    for (let left = later; repeat && left > 0; left--)
      recorder.attempt(() => repeatsOf(call, repeat.key).publish(`reply-${uniqueName()}`, repeat.reply));
    return answer;
  };
}
