// Whether a hook is failing, by the ledger or by its client's records.

import { basename } from 'node:path';
import { causeIn } from '../../records/tally.js';
import { runKey } from '../../store/summary.js';
import { median } from '../../support/numbers.js';
import { type DoctorContext, recordedHooks } from '../context.js';
import type { FoundHook } from '../hooks.js';
import type { RuleContext } from '../rule.js';
import { changedAt, scriptsOf } from './entry-ages.js';
import { isEverywhere, pastSessions, sessionsWith } from './past-sessions.js';
import { isInferable, occurrencesOf, type PastRun, type TrackRecord, unledgered } from './track-record.js';

export interface Failing {
  /** Several when the records do not tell which of them it is. */
  hooks: TrackRecord['hooks'];
  failures: number;
  /** Set when good runs came between them: about how many runs there were in all. */
  among?: number;
  first?: number;
  last: number;
  /** A clause, and the line of stderr that goes with it. */
  error: string;
  cause?: string;
}

export const PERSISTENT_FAILURES = 3;
/** A hook that fails more seldom than this, and not in its last run, is left alone. */
const NOTABLE_SHARE = 0.05;

/** Making a script executable, or moving it into place, leaves the time of its last edit as it was. */
function isMended(hook: FoundHook, { last, cause = '' }: Failing, context: DoctorContext): boolean {
  const isAbout = (path: string) =>
    ['Permission denied', 'not found', 'No such file'].some((words) => cause.includes(`${basename(path)}: ${words}`));
  return (
    changedAt(hook, context) > last ||
    scriptsOf(hook).some((path) => isAbout(path) && (context.disk.stat(path)?.ctimeMs ?? 0) > last + 1)
  );
}

function inLedger(context: RuleContext): Failing[] {
  return recordedHooks(context).flatMap((hook): Failing[] => {
    const tally = context.evidence.summary.hooks[runKey(hook.client, hook.event, hook.id)];
    if (!tally?.failures) return [];
    const { failures, failingSince, lastRun, error = 'it failed', stderr } = tally;
    const first = failingSince === undefined ? undefined : Date.parse(failingSince);
    return [{ hooks: [hook], failures, first, last: Date.parse(lastRun), error, cause: stderr && causeIn(stderr) }];
  });
}

/** For each of some times in order, how many of `times` are not later. */
function ranks(at: readonly number[], times: Float64Array): number[] {
  let rank = 0;
  return at.map((time) => {
    while ((times[rank] ?? Number.POSITIVE_INFINITY) <= time) rank += 1;
    return rank;
  });
}

/** A good run may leave no record, so `all` has the times at which the hook was due, and `recorded` those of its records. */
function judge(
  hooks: Failing['hooks'],
  failed: readonly PastRun[],
  all: Float64Array,
  recorded: Float64Array,
): Failing | undefined {
  const latest = failed.at(-1);
  if (!latest) return undefined;
  const times = failed.map(({ time }) => time);
  const ranked = ranks(times, all);
  const end = ranked.at(-1) ?? 0;
  const goodSince = Math.max(all.length - end, recorded.length - (ranks([latest.time], recorded)[0] ?? 0));
  const streak = failed.length - ranked.findIndex((rank, index) => end - rank <= failed.length - 1 - index);
  const { error = '', cause } = latest.series;
  const common = { hooks, last: latest.time, error, cause };
  const inRow = goodSince === 0 ? { ...common, failures: streak, first: times.at(-streak) } : undefined;
  if (inRow && streak >= Math.min(PERSISTENT_FAILURES, failed.length)) return inRow;

  // One that fails now and then is mended once it has gone far longer than usual without.
  const usualGap = median(ranked.slice(1).map((rank, index) => rank - (ranked[index] ?? 0) - 1)) ?? 0;
  const among = Math.max(failed.length, end - (ranked[0] ?? 0) + 1) + goodSince;
  const isFrequent = failed.length >= PERSISTENT_FAILURES && failed.length / among >= NOTABLE_SHARE;
  return isFrequent && goodSince <= 3 * Math.max(0, usualGap)
    ? { ...common, failures: failed.length, among, first: times[0] }
    : inRow;
}

function inRecords({ hooks, runs, times }: TrackRecord, context: DoctorContext): Failing | undefined {
  const since = Math.max(...hooks.map((hook) => changedAt(hook, context)));
  // After a time limit was raised, a timeout under the old one says nothing.
  const isUnderOldLimit = ({ series: { clues } }: PastRun) =>
    hooks.every(({ timeoutMs = 0 }) => timeoutMs > (clues.withinMs ?? Number.POSITIVE_INFINITY));
  const failed = runs.filter((run) => run.series.error && run.time >= since && !isUnderOldLimit(run));
  if (failed.length === 0) return undefined;
  if (!hooks.every(isInferable)) return judge(hooks, failed, times, times);
  const toldOnce = failed.filter(({ series }) => series.isToldOnce);
  const untold = new Set(toldOnce.map(({ session }) => session));
  const dueIn = (isHereOnly: boolean) => {
    const due = occurrencesOf(
      hooks,
      sessionsWith(hooks[0], context, { isHereOnly }).filter((session) => !untold.has(session)),
    );
    return untold.size > 0 ? Float64Array.from([...due, ...toldOnce.map(({ time }) => time)]).sort() : due;
  };
  const here = new Set(pastSessions(context).here);
  const failedHere = () => failed.filter(({ session }) => here.has(session));
  // One of the user's hooks may fail in this project alone.
  return (
    judge(hooks, failed, dueIn(false), times) ??
    (isEverywhere(hooks[0], context) ? judge(hooks, failedHere(), dueIn(true), new Float64Array()) : undefined)
  );
}

export function failingHooks(context: RuleContext): Failing[] {
  return [...inLedger(context), ...unledgered(context).flatMap((record) => inRecords(record, context) ?? [])].filter(
    (failing) => !failing.hooks.some((hook) => isMended(hook, failing, context)),
  );
}
