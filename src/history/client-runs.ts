// The runs in the clients' records, in the form that the ledger has them.

import type { ClientRun } from '../clients/types/hook-records.js';
import { type FoundHook, isDispatched } from '../doctor/hooks.js';
import { isNamed, suspectsOf } from '../doctor/records/attribution.js';
import type { TalliedSession } from '../records/tallies.js';
import { hashed } from '../records/tally.js';
import type { RunRecord } from '../store/ledger.js';
import type { Place } from '../support/errors.js';
import { maskText } from '../support/secrets.js';
import { nameHook } from '../sync/naming/ids.js';

/** A run from the ledger or from a client's records. The fields that are added here are never stored. */
export interface RecordedRun extends RunRecord {
  from?: 'client';
  /** The client's record has no duration. */
  isUntimed?: true;
  /** The hooks that may have made this run, if the record does not identify one. */
  candidates?: string[];
  place?: Place;
  /** Not masked yet. */
  printed?: { stdout: string; stderr: string };
}

const STDERR_TAIL = 1000;
/** Without a call id, a client's record of a block matches a ledger record that is at most this much older. */
const SAME_BLOCK_MS = 5000;

export const printedBy = ({ stdout = '', stderr = '' }: ClientRun) =>
  stdout || stderr ? { stdout, stderr } : undefined;

/** The ledger's record of the same run, among those of its session. */
export function sameRunInLedger(
  run: ClientRun,
  possibleHooks: readonly FoundHook[],
  ledger: readonly RecordedRun[],
): RecordedRun | undefined {
  const { clues, call, event, time, ruling } = run;
  if (isNamed(clues) && possibleHooks.some((hook) => !isDispatched(hook)) && !clues.hook) return undefined;
  const ids = clues.hook ? [clues.hook] : possibleHooks.every(isDispatched) ? possibleHooks.map(({ id }) => id) : [];
  if (ids.length === 0 && !ruling) return undefined;
  return ledger.findLast((each) => {
    const hasRuled = each.ruling || each.outcome === 'blocked';
    if (each.event !== event || !(ruling && !clues.hook ? hasRuled : ids.includes(each.hook))) return false;
    const gap = time - Date.parse(each.time);
    return call && each.call ? call === each.call : gap >= 0 && (ids.length > 0 || gap < SAME_BLOCK_MS);
  });
}

/** Finds the hooks that may have made a run. The results are cached, since a session repeats a few records many times. */
export function candidateFinder(hooks: readonly FoundHook[]) {
  const known = new Map<string, FoundHook[]>();
  return ({ client }: TalliedSession, { event, subject, clues }: ClientRun): FoundHook[] => {
    const key = JSON.stringify([client, event, subject, clues]);
    if (!known.has(key)) known.set(key, suspectsOf({ client, event, subject, clues: hashed(clues) }, hooks));
    return known.get(key) ?? [];
  };
}

/** A hook that is no longer there is named after its command. */
function nameOf(
  { event, clues: { hook, label } }: ClientRun,
  possibleHooks: readonly FoundHook[],
): Pick<RecordedRun, 'hook' | 'candidates'> {
  const ids = possibleHooks.map(({ id }) => id);
  const former = hook ?? (label && nameHook({ event, handler: { type: 'command', command: maskText(label) } }));
  const id = ids.length > 1 ? undefined : (ids[0] ?? former);
  return id ? { hook: id } : { hook: ids.join(' or ') || 'unknown', candidates: ids };
}

export function asRecordedRun(
  run: ClientRun,
  session: TalliedSession,
  possibleHooks: readonly FoundHook[],
): RecordedRun {
  const { event, call, outcome, ms, error, ruling, reason, stderr = '', subject } = run;
  const [hook, ...others] = possibleHooks;
  return {
    kind: 'run',
    from: 'client',
    time: new Date(run.time).toISOString(),
    session: session.id,
    client: session.client,
    via: hook && hook.client !== session.client ? hook.client : undefined,
    event,
    call,
    ...nameOf(run, possibleHooks),
    outcome,
    ms: ms ?? 0,
    isUntimed: ms === undefined || undefined,
    error,
    stderr:
      (error &&
        maskText(stderr.slice(-2 * STDERR_TAIL))
          .slice(-STDERR_TAIL)
          .trim()) ||
      undefined,
    ruling,
    reason: error ? undefined : reason && maskText(reason),
    tool: call ? subject : undefined,
    transcript: session.path,
    project: session.cwd,
    place: others.length === 0 ? hook?.place() : undefined,
  };
}
