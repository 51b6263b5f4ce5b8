// The part of `slow-chain` that is based on how long hooks really took.

import { type EventName, isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { batchesOf, chained, type Step } from '../../model/plan.js';
import { SLOW_MS } from '../../records/tally.js';
import { eventKey, medianMs, runKey } from '../../store/summary.js';
import { formatDuration } from '../../support/duration.js';
import { groupBy } from '../../support/json.js';
import { median } from '../../support/numbers.js';
import { declaredHooks } from '../context.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import type { RuleContext, RuleFinding } from '../rule.js';
import { isAsync } from './attribution.js';
import { changedAt } from './entry-ages.js';
import { sessionsWith } from './past-sessions.js';
import { latestRuns, occurrencesOf, type TrackRecord, unledgered } from './track-record.js';
import { blame, UNTOLD, whoOf } from './wording.js';

const SLOW_RUNS = 3;

const isFrequent = (event: EventName) => isToolEvent(event) || event === 'UserPromptSubmit' || event === 'Stop';

const severityOf = (ms: number) => (ms >= 2 * SLOW_MS ? 'warning' : 'info');

const delayed = (event: EventName, tool?: string) =>
  isToolEvent(event) ? `${tool || 'tool'} call` : event === 'Stop' ? 'turn' : 'prompt';

/** The hooks of one client and event, by the slowest tool that the ledger has seen. */
function inLedger(hooks: readonly FoundHook[], { plan, evidence: { summary } }: RuleContext): RuleFinding[] {
  const [first] = hooks;
  if (!first) return [];
  const { client, event } = first;
  const usualMs = ({ id }: Step) => {
    const tally = summary.hooks[runKey(client, event, id)];
    return tally && tally.runs >= SLOW_RUNS ? medianMs(tally) : 0;
  };
  const steps = chained(plan?.chains[client]?.[event]);
  const subjects = new Set((summary.events[eventKey(client, event)] ?? []).map(({ subject }) => subject ?? ''));
  const timings = [...subjects].map((subject) => {
    const matched = steps.filter(({ match, usesDialect }) => usesDialect || matches(match, subject));
    const ms = batchesOf(matched).reduce((sum, batch) => sum + Math.max(...batch.map(usualMs)), 0);
    return { subject, matched, ms };
  });
  const [worst] = timings.sort((a, b) => b.ms - a.ms);
  if (!worst || worst.ms < SLOW_MS) return [];
  const [slowest] = worst.matched.toSorted((a, b) => usualMs(b) - usualMs(a));
  const hook = hooks.find((candidate) => stepOf(candidate) === slowest);
  if (!slowest || !hook) return [];
  return [
    {
      severity: severityOf(worst.ms),
      message: `The ${event} hooks add ${formatDuration(worst.ms)} to each ${delayed(event, worst.subject)}. The slowest is "${hook.id}", at ${formatDuration(usualMs(slowest))}.`,
      fix: 'Narrow its "match", set "parallel: true" on hooks that are independent, or give it "standalone: { async: true }".',
      onThisMachine: true,
      ...about(hook),
    },
  ];
}

function inRecords({ hooks, parts }: TrackRecord, context: RuleContext): RuleFinding[] {
  const [hook] = hooks;
  if (!isFrequent(hook.event) || hooks.some(isAsync)) return [];
  const since = Math.max(...hooks.map((each) => changedAt(each, context)));
  // `hook-failing` reports the timeouts.
  const timed = parts.filter(({ series }) => series.outcome !== 'timeout');
  const recent = latestRuns(timed, since).filter((run) => run.ms !== null);
  const ms = median(recent.map((run) => run.ms ?? 0)) ?? 0;
  if (recent.length < SLOW_RUNS || ms < SLOW_MS) return [];
  // A run that prints nothing is not timed, and a hook may be slow only when it prints something.
  const due = occurrencesOf(hooks, sessionsWith(hook, context)).filter((time) => time > (recent[0]?.time ?? 0));
  if (due.length > 2 * recent.length) return [];
  const [tool, ...otherTools] = new Set(recent.map(({ series }) => series.subject));
  const narrow = isToolEvent(hook.event) ? 'Narrow its matcher, make it faster' : 'Make it faster';
  return [
    {
      severity: severityOf(ms),
      message: `${whoOf(hooks)} adds ${formatDuration(ms)} to each ${delayed(hook.event, otherTools.length === 0 ? tool : undefined)}. That is the median of its last ${recent.length} runs.`,
      fix: `${hooks.length > 1 ? `${UNTOLD} ` : ''}${narrow}, or, if nothing needs its answer, run it in the background.`,
      onThisMachine: true,
      lastSeen: recent.at(-1)?.time,
      ...blame(hooks),
    },
  ];
}

export function slowRuns(context: RuleContext): RuleFinding[] {
  const frequent = declaredHooks(context).filter(({ event }) => isFrequent(event));
  const chains = groupBy(frequent, ({ client, event }) => eventKey(client, event)).values();
  return [
    ...[...chains].flatMap((hooks) => inLedger(hooks, context)),
    ...unledgered(context).flatMap((record) => inRecords(record, context)),
  ];
}
