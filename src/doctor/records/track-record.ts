// What the clients' records show of a hook: the runs that they name, and the events that it must have run on.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { ClientId } from '../../model/clients.js';
import { rulesOf } from '../../model/events.js';
import type { TalliedSession } from '../../records/tallies.js';
import type { RunSeries, Series } from '../../records/tally.js';
import { RECENT_RUNS } from '../../store/summary.js';
import { type DoctorContext, memoised } from '../context.js';
import { type FoundHook, isDispatched } from '../hooks.js';
import { isNamed, mayTake, suspectsOf } from './attribution.js';
import { eventAgeOf } from './entry-ages.js';
import { isEverywhere, pastSessions, sessionsWith } from './past-sessions.js';

export interface PastRun {
  time: number;
  ms: number | null;
  series: RunSeries;
  session: TalliedSession;
}

/** One session's share of a track record. What is before `since` does not count. */
interface Part {
  series: RunSeries;
  session: TalliedSession;
  since: number;
}

/** The runs of one hook, or those that may be of any of several. */
export interface TrackRecord {
  hooks: [FoundHook, ...FoundHook[]];
  /** Of every run, oldest first. */
  times: Float64Array;
  /** The runs that failed or were not heard, and at least the latest of the others. Oldest first. */
  runs: PastRun[];
}

/** In order and in whole milliseconds, with each line once, although a fork of its session has a copy. */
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

function trackOf(hooks: TrackRecord['hooks'], parts: readonly Part[]): TrackRecord {
  const runs: PastRun[] = [];
  for (const { series, session, since } of parts) {
    const { times, ms, error, unheard } = series;
    for (let index = error || unheard ? 0 : Math.max(0, times.length - RECENT_RUNS); index < times.length; index++) {
      const time = times[index] ?? 0;
      if (time >= since) runs.push({ time, ms: ms[index] ?? null, series, session });
    }
  }
  runs.sort((a, b) => a.time - b.time);
  const distinct = runs.filter(
    ({ time, session }, at) => time !== runs[at - 1]?.time || session === runs[at - 1]?.session,
  );
  for (const run of distinct) run.time = Math.floor(run.time);
  const lists = parts.map(({ series: { times }, since }) => (since ? times.filter((time) => time >= since) : times));
  return { hooks, times: inOrder(lists), runs: distinct };
}

export const trackRecords = memoised((context): TrackRecord[] => {
  const { sessions, here } = pastSessions(context);
  const isHere = new Set(here);
  const everywhere = context.hooks.filter((hook) => isEverywhere(hook, context));
  const records = new Map<string, { hooks: TrackRecord['hooks']; parts: Part[] }>();
  const known = new Map<string, FoundHook[]>();
  const suspectsIn = (session: TalliedSession, key: string, series: RunSeries) => {
    const { client } = session;
    const name = `${client} ${isHere.has(session)} ${key}`;
    // Another project has hooks that are not known here, so only a record that says whose it is counts.
    const isTold = isNamed(series.clues) || series.clues.source !== undefined;
    const hooks = isHere.has(session) ? context.hooks : isTold ? everywhere : [];
    if (!known.has(name)) known.set(name, suspectsOf({ ...series, client }, hooks));
    return known.get(name) ?? [];
  };
  // Oldest first, so that a line counts for the session that it was first written in.
  for (const session of sessions.toReversed()) {
    for (const [key, series] of Object.entries(session.runs)) {
      const [first, ...others] = suspectsIn(session, key, series);
      if (!first) continue;
      const name = [first, ...others].map((hook) => context.hooks.indexOf(hook)).join();
      const record = records.get(name) ?? { hooks: [first, ...others], parts: [] };
      records.set(name, record);
      // A record without a name may be of a hook that has gone since.
      const since = isNamed(series.clues) ? 0 : eventAgeOf(first, context);
      record.parts.push({ series, session, since });
    }
  }
  return [...records.values()].map(({ hooks, parts }) => trackOf(hooks, parts));
});

export const trackRecordOf = (hook: FoundHook, context: DoctorContext): TrackRecord =>
  trackRecords(context).find(({ hooks }) => hooks.length === 1 && hooks[0] === hook) ?? trackOf([hook], []);

/** Those that the ledger has nothing of. */
export const unledgered = (context: DoctorContext) =>
  trackRecords(context).filter(({ hooks }) => !hooks.every(isDispatched));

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
    Boolean(HOOK_RECORDS[client]?.events.includes(event)) && isSubjectKnown && !fields.if && !fields.once && !component
  );
}

/** When all of these hooks were due, had they been registered. None when that cannot be told. */
export function occurrencesOf(hooks: TrackRecord['hooks'], sessions: readonly TalliedSession[]): Float64Array {
  return timesOf(hooks.every(isInferable) ? sessions : [], (series, client) =>
    hooks.every((hook) => mayTake(hook, { ...series, client })),
  );
}

/** When a hook was due. A session leaves no sign of its end, so each but the latest two counts as having ended. */
export function dueTimes(hook: FoundHook, context: DoctorContext, options?: { isHereOnly: boolean }): Float64Array {
  const sessions = sessionsWith(hook, context, options);
  if (isInferable(hook) || hook.event !== 'SessionEnd' || isNarrow(hook) || hook.component)
    return occurrencesOf([hook], sessions);
  return timesOf(sessions, ({ event, subject }) => event === 'SessionStart' && subject !== 'compact').slice(0, -2);
}
