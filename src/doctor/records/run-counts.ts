// What `list` and the UI show of a hook that its client runs.

import { HOOK_RECORDS } from '../../clients/hook-records.js';
import type { HookStatus } from '../../evidence/hook-status.js';
import { median } from '../../support/numbers.js';
import { estimateTokens } from '../../support/tokens.js';
import type { DoctorContext } from '../context.js';
import { type FoundHook, isDispatched, scriptsOf } from '../hooks.js';
import { ageOf } from './entry-ages.js';
import { sessionsWith } from './past-sessions.js';
import {
  dueTimes,
  isInferable,
  latestRuns,
  occurrencesOf,
  type Part,
  runTimes,
  timesOf,
  trackRecordOf,
  trackRecords,
} from './track-record.js';

/** Since when the hook has been registered, as far as can be told. An entry is usually as old as its script. */
function registeredAt(
  hook: FoundHook,
  context: DoctorContext,
  firstRun: number | undefined,
  due: Float64Array,
): number {
  const { since, change } = ageOf(hook, context);
  const scripts = change === 'added' ? [] : scriptsOf(hook).flatMap((path) => context.disk.stat(path)?.mtimeMs ?? []);
  const firstDue = firstRun && (due.findLast((time) => time <= firstRun) ?? firstRun);
  return Math.min(since, scripts.length > 0 ? Math.max(...scripts) : since, firstDue ?? since);
}

function runsInTurn(
  hook: FoundHook,
  context: DoctorContext,
  parts: readonly Part[],
  since: number,
  named?: string,
): number {
  const sessions = sessionsWith(hook, context, { isHereOnly: context.scope.kind === 'project' });
  const session = sessions.find(({ id }) => id === (named ?? id));
  if (!session) return 0;
  const began = Math.max(since, timesOf([session], ({ event }) => event === 'UserPromptSubmit').at(-1) ?? 0);
  return Math.max(
    occurrencesOf([hook], [session]).filter((time) => time >= began).length,
    runTimes(
      parts.filter((part) => part.session === session),
      began,
    ).length,
  );
}

/** Empty for a hook whose runs are in the ledger, or nowhere. `session` is the one whose latest turn counts. */
export function runCounts(hook: FoundHook | undefined, context: DoctorContext, session?: string): Partial<HookStatus> {
  if (!hook || isDispatched(hook) || !HOOK_RECORDS[hook.client]) return {};
  const { parts } = trackRecordOf(hook, context);
  const [times, recent] = [runTimes(parts), latestRuns(parts)];
  const allDue = dueTimes(hook, sessionsWith(hook, context));
  const since = registeredAt(hook, context, times[0], allDue);
  const due = allDue.filter((time) => time >= since);
  const lastDue = due.at(-1) ?? 0;
  const latest = recent.findLast(({ time }) => time >= lastDue);
  const mayBeItsOwn = trackRecords(context).some(
    (record) =>
      record.hooks.includes(hook) &&
      record.parts.some(({ series }) => series.error && ((series.times.at(-1) ?? 0) >= lastDue || series.isToldOnce)),
  );
  const last = latest?.time ?? lastDue;
  return {
    runsFrom: isInferable(hook) || allDue.length > 0 || times.length > 0 ? 'client' : null,
    runs: Math.max(times.length, due.length),
    runsInferred: due.length > times.length,
    runsThisTurn: runsInTurn(hook, context, parts, since, session),
    lastRun: last ? new Date(last).toISOString() : null,
    // The client records no failure at a session's end.
    lastOutcome: latest?.series.outcome ?? (last && isInferable(hook) && !mayBeItsOwn ? 'ok' : null),
    medianMs: median(recent.flatMap(({ ms }) => ms ?? [])) ?? null,
    tokens:
      recent.length > 0 ? estimateTokens(median(recent.flatMap(({ series }) => series.context ?? [])) ?? 0) : null,
  };
}
