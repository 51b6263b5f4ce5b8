// A guest is a client that also runs the entries in another's files. It calls each one that matches, where their own
// client would call one, and it may have entries of its own as well. Either way, a hook must run once.

import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Guest } from '../clients/types/runtime.js';
import { readChains } from '../store/plan.js';
import { listFolder, writePrivate } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import { uniqueName } from '../support/system.js';
import type { HookCall } from './hook-call.js';
import type { Recorder } from './recorder.js';
import type { Answer } from './request.js';

const OWN = 'own';

/** Whether the session has the guest's own entries. It read them at its start, so a later repair changes nothing. */
function hasOwnEntries({ scope, guest: id, sessionDir }: HookCall, guest: Guest, isStart: boolean, recorder: Recorder) {
  const record = join(sessionDir, 'entries');
  const isNamed = Boolean(id && readChains(scope)?.[id]);
  if (!isStart && existsSync(record)) return isNamed && readFileSync(record, 'utf8') === OWN;
  const hasThem = guest.hasOwnEntries(scope);
  recorder.attempt(() => writePrivate(record, hasThem ? OWN : 'borrowed'));
  return isNamed && hasThem;
}

const repeatsFolder = ({ sessionDir }: HookCall) => join(sessionDir, 'repeats');

/** The reply that an earlier entry left for this one. Of several processes, exactly one gets each. */
function takeRepeat(call: HookCall, key: string): string | undefined {
  const folder = repeatsFolder(call);
  const own = join(folder, `taken-${uniqueName()}`);
  for (const name of listFolder(folder).filter((each) => each.startsWith(shortHash(key)) && each.endsWith('.txt'))) {
    try {
      renameSync(join(folder, name), own);
    } catch {
      continue;
    }
    const reply = readFileSync(own, 'utf8');
    rmSync(own);
    return reply;
  }
  return undefined;
}

/** Answers a guest's call of its host's entry. `answer` does the entry's work. */
export async function answerGuest(
  call: HookCall,
  guest: Guest,
  { recorder, isChain }: { recorder: Recorder; isChain: boolean },
  answer: () => Promise<Answer>,
): Promise<Answer> {
  const { scope, entryEvent, payload, event } = call;
  const repeated = isChain ? recorder.attempt(() => takeRepeat(call, guest.callKey(entryEvent, payload))) : undefined;
  if (repeated !== undefined) return { stdout: repeated };
  if (hasOwnEntries(call, guest, isChain && event === 'SessionStart', recorder)) return {};
  if (!isChain) return answer();

  // Counted first, since a session's start may rewrite the entries.
  const later = (recorder.attempt(() => guest.entryCount(scope, entryEvent, payload)) ?? 1) - 1;
  const answered = await answer();
  const sequel = later > 0 && !answered.code && guest.sequel(entryEvent, payload, String(answered.stdout ?? ''));
  // One for each entry, so that two identical calls still get a run each.
  for (let left = later; sequel && left > 0; left--) {
    const file = join(repeatsFolder(call), `${shortHash(sequel.key)}-${uniqueName()}.txt`);
    recorder.attempt(() => writePrivate(file, sequel.reply));
  }
  return answered;
}
