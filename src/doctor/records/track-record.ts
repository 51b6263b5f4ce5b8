// What the clients' records show of a hook: the runs that they name, and the events that it must have run on.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { ClientId } from '../../model/clients.js';
import { rulesOf } from '../../model/events.js';
import type { TalliedSession } from '../../records/tallies.js';
import type { RunSeries, Series } from '../../records/tally.js';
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

/** The runs of one hook, or those that may be of any of several. */
export interface TrackRecord {
  hooks: [FoundHook, ...FoundHook[]];
  /** Oldest first. */
  runs: PastRun[];
}

/** Takes each line once, although a fork of its session has a copy. */
class Copies {
  private readonly seen = new Map<number, TalliedSession>();

  has(time: number, session: TalliedSession): boolean {
    const first = this.seen.get(time);
    if (!first) this.seen.set(time, session);
    return first !== undefined && first !== session;
  }
}

/** Oldest first, so that a line counts for the session that it was first written in. */
const inOrder = (sessions: readonly TalliedSession[]) => sessions.toReversed();

export const trackRecords = memoised((context): TrackRecord[] => {
  const { sessions, here } = pastSessions(context);
  const isHere = new Set(here);
  const everywhere = context.hooks.filter((hook) => isEverywhere(hook, context));
  const records = new Map<string, TrackRecord & { copies: Copies }>();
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
  for (const session of inOrder(sessions)) {
    for (const [key, series] of Object.entries(session.runs)) {
      const [first, ...others] = suspectsIn(session, key, series);
      if (!first) continue;
      const name = [first, ...others].map((hook) => context.hooks.indexOf(hook)).join();
      const record = records.get(name) ?? { hooks: [first, ...others], runs: [], copies: new Copies() };
      records.set(name, record);
      // A record without a name may be of a hook that has gone since.
      const since = isNamed(series.clues) ? 0 : eventAgeOf(first, context);
      for (const [index, time] of series.times.entries())
        if (time >= since && !record.copies.has(time, session))
          record.runs.push({ time: Math.floor(time), ms: series.ms[index] ?? null, series, session });
    }
  }
  return [...records.values()].map(({ hooks, runs }) => ({ hooks, runs: runs.sort((a, b) => a.time - b.time) }));
});

export const runsOf = (hook: FoundHook, context: DoctorContext): PastRun[] =>
  trackRecords(context).find(({ hooks }) => hooks.length === 1 && hooks[0] === hook)?.runs ?? [];

/** Those that the ledger has nothing of. */
export const unledgered = (context: DoctorContext) =>
  trackRecords(context).filter(({ hooks }) => !hooks.every(isDispatched));

/** The times of the events of some kind in these sessions, oldest first. */
export function timesOf(
  sessions: readonly TalliedSession[],
  isWanted: (series: Series, client: ClientId) => boolean,
): number[] {
  const copies = new Copies();
  const verdicts = new Map<string, boolean>();
  const times: number[] = [];
  for (const session of sessions) {
    for (const [key, series] of Object.entries(session.events)) {
      const name = `${session.client} ${key}`;
      if (!verdicts.has(name)) verdicts.set(name, isWanted(series, session.client));
      if (!verdicts.get(name)) continue;
      for (const time of series.times) if (!copies.has(time, session)) times.push(Math.floor(time));
    }
  }
  return Array.from(Float64Array.from(times).sort());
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
export function occurrencesOf(hooks: TrackRecord['hooks'], sessions: readonly TalliedSession[]): number[] {
  if (!hooks.every(isInferable)) return [];
  return timesOf(sessions, (series, client) => hooks.every((hook) => mayTake(hook, { ...series, client })));
}

/** When a hook was due. A session leaves no sign of its end, so each but the latest two counts as having ended. */
export function dueTimes(hook: FoundHook, context: DoctorContext, options?: { isHereOnly: boolean }): number[] {
  const sessions = sessionsWith(hook, context, options);
  if (isInferable(hook) || hook.event !== 'SessionEnd' || isNarrow(hook) || hook.component)
    return occurrencesOf([hook], sessions);
  return timesOf(sessions, ({ event, subject }) => event === 'SessionStart' && subject !== 'compact').slice(0, -2);
}
