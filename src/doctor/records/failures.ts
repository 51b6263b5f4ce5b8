// Whether a hook is failing, by the ledger or by its client's records.

import type { TalliedSession } from '../../records/tallies.js';
import { causeIn } from '../../records/tally.js';
import { runKey } from '../../store/summary.js';
import { median } from '../../support/numbers.js';
import { basename } from '../../support/path.js';
import { maskText } from '../../support/secrets.js';
import { type DoctorContext, memoised, recordedHooks } from '../context.js';
import { type FoundHook, scriptsOf } from '../hooks.js';
import type { RuleContext } from '../rule.js';
import { ageOf, changedAt } from './entry-ages.js';
import { isEverywhere, sessionsWith } from './past-sessions.js';
import {
  isInferable,
  latestRuns,
  occurrencesOf,
  type Part,
  recordOf,
  runTimes,
  type TrackRecord,
  trackRecords,
  unledgered,
} from './track-record.js';

export interface Failing {
  /** Several hooks, when the records do not say which one failed. */
  hooks: TrackRecord['hooks'];
  failures: number;
  /** Set when good runs came between the failures: the approximate number of all runs. */
  among?: number;
  first?: number;
  last: number;
  /** A clause, and the line of stderr that goes with it. */
  error: string;
  cause?: string;
  /** The folder of the session with the last failure. */
  folder?: string;
}

export const PERSISTENT_FAILURES = 3;
/** A hook that fails less often than this, and whose last run succeeded, is not reported. */
const NOTABLE_SHARE = 0.05;
/** After this many good runs in a row, any hook counts as fixed. */
const MOST_GOOD_RUNS = 30;
const OUTPUT_LOOKED_AT = 4000;

/** Making a script executable, or moving it into place, leaves the time of its last edit as it was. */
function isFixed(hook: FoundHook, { last, cause = '' }: Failing, context: DoctorContext): boolean {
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
    const failure = tally?.failures ? { ...tally, time: tally.lastRun } : tally?.lastFailure;
    const { since, change } = ageOf(hook, context);
    if (!tally || !failure || (change && since > Date.parse(failure.time))) return [];
    const runs = Float64Array.from([...(tally.recentOutcomes ?? '')].keys());
    const failed = runs.filter((at) => tally.recentOutcomes?.[at] === 'x');
    const first = tally.failingSince === undefined ? undefined : Date.parse(tally.failingSince);
    const recent = judge(failed, runs, runs);
    const verdict = recent?.among
      ? { ...recent, first: undefined }
      : tally.failures > 0 && { failures: tally.failures, first };
    const { time, error = 'it failed', stderr } = failure;
    return verdict
      ? [{ hooks: [hook], last: Date.parse(time), error, cause: stderr && causeIn(stderr), ...verdict }]
      : [];
  });
}

/** For each of the sorted times in `at`, how many of `times` are not later. */
function ranks(at: Float64Array, times: Float64Array): Float64Array {
  let rank = 0;
  return at.map((time) => {
    while ((times[rank] ?? Number.POSITIVE_INFINITY) <= time) rank += 1;
    return rank;
  });
}

/** A good run may leave no record. So `due` has the times at which the hook was due, and `recorded` those of its records. */
function judge(
  failed: Float64Array,
  due: Float64Array,
  recorded: Float64Array,
): Pick<Failing, 'failures' | 'among' | 'first'> | undefined {
  const last = failed.at(-1);
  if (last === undefined) return undefined;
  const ranked = ranks(failed, due);
  const end = ranked.at(-1) ?? 0;
  const goodSince = Math.max(due.length - end, recorded.filter((time) => time > last).length);
  const streak = failed.length - ranked.findIndex((rank, index) => end - rank <= failed.length - 1 - index);
  const inRow = goodSince === 0 ? { failures: streak, first: failed.at(-streak) } : undefined;
  if (inRow && streak >= Math.min(PERSISTENT_FAILURES, failed.length)) return inRow;

  // A hook that fails intermittently counts as fixed once it has gone far longer than usual without a failure.
  const gaps = ranked.slice(1).map((rank, index) => rank - (ranked[index] ?? 0) - 1);
  const usualGap = median([...gaps.filter((gap) => gap > 0)]) ?? 0;
  const among = Math.max(failed.length, end - (ranked[0] ?? 0) + 1) + goodSince;
  const isFrequent = failed.length >= PERSISTENT_FAILURES && failed.length / among >= NOTABLE_SHARE;
  return isFrequent && goodSince <= Math.min(3 * usualGap, MOST_GOOD_RUNS)
    ? { failures: failed.length, among, first: failed[0] }
    : inRow;
}

function inSessions(
  { hooks, parts }: TrackRecord,
  sessions: readonly TalliedSession[],
  since: number,
): Failing | undefined {
  const chosen = new Set(sessions);
  const own = parts.filter(({ session }) => chosen.has(session));
  // After a time limit was raised, a timeout under the old one says nothing.
  const isUnderOldLimit = ({ series: { clues } }: Part) =>
    hooks.every(({ timeoutMs = 0 }) => timeoutMs > (clues.withinMs ?? Number.POSITIVE_INFINITY));
  const failed = own.filter((part) => part.series.error && !isUnderOldLimit(part));
  const latest = latestRuns(failed, since).at(-1);
  if (!latest) return undefined;
  const toldOnce = failed.filter(({ series }) => series.isToldOnce);
  for (const { session } of toldOnce) chosen.delete(session);
  const recorded = runTimes(own);
  const occurrences = occurrencesOf(hooks, [...chosen]);
  const due = toldOnce.length > 0 ? Float64Array.from([...occurrences, ...runTimes(toldOnce)]).sort() : occurrences;
  const verdict = judge(runTimes(failed, since), hooks.every(isInferable) ? due : recorded, recorded);
  if (!verdict) return undefined;
  const { stderr, stdout } = recordOf(latest) ?? {};
  const cause = causeIn(maskText((stderr?.trim() || stdout || '').slice(-OUTPUT_LOOKED_AT)));
  return { hooks, last: latest.time, error: latest.series.error ?? '', cause, folder: latest.session.cwd, ...verdict };
}

function inRecords(record: TrackRecord, context: DoctorContext): Failing | undefined {
  const { hooks, parts } = record;
  if (!parts.some(({ series }) => series.error)) return undefined;
  const since = Math.max(...hooks.map((hook) => changedAt(hook, context)));
  // A session with a failure that may be this hook's shows no good run of it.
  const shared = trackRecords(context).filter(
    (other) => other !== record && other.hooks.includes(hooks[0]) && other.hooks.length > hooks.length,
  );
  const unclear = new Set(
    shared.flatMap((other) => other.parts.flatMap(({ series, session }) => (series.error ? session : []))),
  );
  for (const { session } of parts) unclear.delete(session);
  const over = (isHereOnly: boolean) =>
    inSessions(
      record,
      sessionsWith(hooks[0], context, { isHereOnly }).filter((session) => !unclear.has(session)),
      since,
    );
  // One of the user's hooks may fail in this project alone.
  return over(false) ?? (isEverywhere(hooks[0], context) ? over(true) : undefined);
}

/** Whether a file that the hook's code loads has changed since. The parsers are loaded only for a failing hook. */
async function withoutFixedModules(failing: readonly Failing[], context: DoctorContext): Promise<Failing[]> {
  const codes = failing.length > 0 ? (await import('../analysis/hook-code.js')).hookCodes(context) : [];
  const isNewer = (file: string | undefined, time: number) =>
    file && (context.disk.stat(file)?.mtimeMs ?? 0) > time + 1;
  return failing.filter(
    ({ hooks, last }) =>
      !codes.some(({ hook, all }) => hooks.includes(hook) && all.some(({ file }) => isNewer(file, last))),
  );
}

export const failingHooks = memoised((context: RuleContext): Promise<Failing[]> => {
  const all = [...inLedger(context), ...unledgered(context).flatMap((record) => inRecords(record, context) ?? [])];
  return withoutFixedModules(
    all.filter((failing) => !failing.hooks.some((hook) => isFixed(hook, failing, context))),
    context,
  );
});
