// What the clients' records show of a hook: the runs that they name, and the events that it must have run on.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { ClientRun } from '../../clients/types/hook-records.js';
import type { ClientId } from '../../model/clients.js';
import { rulesOf } from '../../model/events.js';
import { recordsAt } from '../../records/sessions.js';
import type { TalliedSession } from '../../records/tallies.js';
import type { RunSeries, Series } from '../../records/tally.js';
import { RECENT_RUNS, runKey } from '../../store/summary.js';
import { type DoctorContext, memoised, recordedHooks } from '../context.js';
import { type FoundHook, isDispatched } from '../hooks.js';
import type { RuleContext } from '../rule.js';
import { isNamed, isPublished, mayTake, suspectsOf } from './attribution.js';
import { trustedSince } from './entry-ages.js';
import { isEverywhere, pastSessions } from './past-sessions.js';

/** One session's share of a track record. What is before `since` does not count. */
export interface Part {
  series: RunSeries;
  session: TalliedSession;
  since: number;
}

/** The runs of one hook, or those that may be of any of several. */
export interface TrackRecord {
  hooks: [FoundHook, ...FoundHook[]];
  parts: Part[];
}

export interface PastRun extends Omit<Part, 'since'> {
  time: number;
  ms: number | null;
}

/** Sorted, in whole milliseconds, and without the duplicates that a forked session's transcript has. */
function inOrder(lists: readonly (readonly number[])[]): Float64Array {
  const all = new Float64Array(lists.reduce((sum, { length }) => sum + length, 0));
  let size = 0;
  for (const list of lists) {
    all.set(list, size);
    size += list.length;
  }
  size = 0;
  let last = 0;
  for (const time of all.sort()) {
    if (time !== last) all[size++] = Math.floor(time);
    last = time;
  }
  return all.subarray(0, size);
}

/** What a run printed is not stored, so it is read from the transcript again. */
export function recordOf({ session, series }: Omit<Part, 'since'>): ClientRun | undefined {
  const runs = recordsAt(session.client, series.place).filter((record) => record.kind === 'run');
  return runs.find(({ clues, outcome }) => clues.hook === series.clues.hook && outcome === series.outcome);
}

/** The times of these runs from `from` on, oldest first. */
export function runTimes(parts: readonly Part[], from = 0): Float64Array {
  return inOrder(
    parts.map(({ series: { times }, since }) =>
      since || from ? times.filter((time) => time >= Math.max(since, from)) : times,
    ),
  );
}

/** The latest of these runs from `from` on, oldest first. */
export function latestRuns(parts: readonly Part[], from = 0): PastRun[] {
  const lastOf = ({ series }: Part) => series.times.at(-1) ?? 0;
  const newest = parts.toSorted((a, b) => lastOf(b) - lastOf(a)).slice(0, 2 * RECENT_RUNS);
  const runs = newest.flatMap(({ series, session, since }) => {
    const durations = series.ms.slice(-RECENT_RUNS);
    const own = series.times
      .slice(-RECENT_RUNS)
      .map((time, at) => ({ time, ms: durations[at] ?? null, series, session }));
    return own.filter(({ time }) => time >= Math.max(since, from));
  });
  return [...new Map(runs.map((run) => [run.time, { ...run, time: Math.floor(run.time) }])).values()]
    .sort((a, b) => a.time - b.time)
    .slice(-RECENT_RUNS);
}

export const trackRecords = memoised((context): TrackRecord[] => {
  const { sessions, here } = pastSessions(context);
  const isHere = new Set(here);
  const everywhere = context.hooks.filter((hook) => isEverywhere(hook, context));
  const records = new Map<string, TrackRecord>();
  const known = new Map<string, FoundHook[]>();
  const suspectsIn = (session: TalliedSession, key: string, series: RunSeries) => {
    const { client } = session;
    const name = `${client} ${isHere.has(session)} ${key}`;
    // Another project has hooks that are not known here, so only a record that names its hook counts.
    const isTold = isNamed(series.clues) || series.clues.source !== undefined;
    const hooks = isHere.has(session) ? context.hooks : isTold ? everywhere : [];
    if (!known.has(name)) known.set(name, suspectsOf({ ...series, client }, hooks));
    return known.get(name) ?? [];
  };
  for (const session of sessions) {
    for (const [key, series] of Object.entries(session.runs)) {
      const [first, ...others] = suspectsIn(session, key, series);
      if (!first) continue;
      const name = [first, ...others].map((hook) => context.hooks.indexOf(hook)).join();
      const record = records.get(name) ?? { hooks: [first, ...others], parts: [] };
      records.set(name, record);
      record.parts.push({ series, session, since: trustedSince(first, series.clues, context) });
    }
  }
  return [...records.values()];
});

export const trackRecordOf = (hook: FoundHook, context: DoctorContext): TrackRecord =>
  trackRecords(context).find(({ hooks }) => hooks.length === 1 && hooks[0] === hook) ?? { hooks: [hook], parts: [] };

/** Until hookctl has run an imported hook, the client's records still count for that hook. */
export function isInLedger(hook: FoundHook, context: RuleContext): boolean {
  // The other baseline's ledger is read in its own scope.
  if (!recordedHooks(context).includes(hook)) return isDispatched(hook);
  return runKey(hook.client, hook.event, hook.id) in context.evidence.summary.hooks;
}

/** The hooks that have no runs in the ledger. */
export const unledgered = (context: RuleContext) =>
  trackRecords(context).filter(({ hooks }) => !hooks.every((hook) => isInLedger(hook, context)));

/** The times of the events of some kind in these sessions, oldest first. */
export function timesOf(
  sessions: readonly TalliedSession[],
  isWanted: (series: Series, client: ClientId) => boolean,
): Float64Array {
  const verdicts = new Map<string, boolean>();
  const lists = sessions.flatMap(({ client, events }) =>
    Object.entries(events).flatMap(([key, series]) => {
      const name = `${client} ${key}`;
      if (!verdicts.has(name)) verdicts.set(name, isWanted(series, client));
      return verdicts.get(name) ? [series.times] : [];
    }),
  );
  return inOrder(lists);
}

const isNarrow = ({ matcher, event }: FoundHook) =>
  Boolean(rulesOf(event).matchField && matcher && !/^\.?\*$/.test(matcher));

/** Whether the records show each time that the hook was due. Only the client knows when an `if` holds. */
export function isInferable(hook: FoundHook): boolean {
  const { client, event, fields, component } = hook;
  const isSubjectKnown = !isNarrow(hook) || !['SubagentStart', 'SubagentStop'].includes(event);
  return (
    Boolean(HOOK_RECORDS[client]?.events.includes(event)) &&
    isSubjectKnown &&
    !fields.if &&
    !fields.once &&
    !component &&
    !isPublished(hook)
  );
}

/** The times at which all of these hooks would have been due if registered. Empty when that is unknown. */
export function occurrencesOf(hooks: TrackRecord['hooks'], sessions: readonly TalliedSession[]): Float64Array {
  return timesOf(hooks.every(isInferable) ? sessions : [], (series, client) =>
    hooks.every((hook) => mayTake(hook, { ...series, client })),
  );
}

/** When a hook was due. A session leaves no sign of its end, so each but the latest counts as having ended. */
export function dueTimes(hook: FoundHook, sessions: readonly TalliedSession[]): Float64Array {
  if (isInferable(hook) || hook.event !== 'SessionEnd' || isNarrow(hook) || hook.component || isPublished(hook))
    return occurrencesOf([hook], sessions);
  return timesOf(sessions, ({ event, subject }) => event === 'SessionStart' && subject !== 'compact').slice(0, -1);
}
