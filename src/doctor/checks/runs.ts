import type { Evidence } from '../../evidence/counts.js';
import { describeExpectation } from '../../evidence/describe.js';
import type { RowCount } from '../../evidence/sqlite.js';
import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { batchesOf, type Expectation, type Step } from '../../model/plan.js';
import { commandFor } from '../../store/scope.js';
import { evidenceKey, medianMs, type RunTally, runKey } from '../../store/summary.js';
import { formatDuration } from '../../support/duration.js';
import { count, oneLine } from '../../support/text.js';
import { type DoctorContext, declaredHooks } from '../context.js';
import type { Finding } from '../finding.js';
import { about, type FoundHook, stepOf } from '../hooks.js';

// What the ledger holds against the baseline's hooks.

const PERSISTENT_FAILURES = 3;
const SLOW_MS = 1000;
const SLOW_RUNS = 3;

function failing(hook: FoundHook, tally: RunTally, { scope, disk }: DoctorContext): Finding {
  const { failures, error = 'it failed', stderr, lastRun } = tally;
  const isEdited = hook.command?.launches.some(
    ({ path }) => path && (disk.stat(path)?.mtimeMs ?? 0) > Date.parse(lastRun),
  );
  const runs = failures === 1 ? 'its last run' : `its last ${failures} runs`;
  const detail = stderr ? `: ${oneLine(stderr.split('\n').at(-1) ?? '', 120)}` : '';
  const failure = `${hook.name} failed on ${hook.event} in ${runs}, because ${error.replace(/\.$/, '')}${detail}`;
  return {
    id: 'hook-failing',
    severity: isEdited ? 'info' : failures >= PERSISTENT_FAILURES ? 'error' : 'warning',
    message: `${failure.replace(/\.$/, '')}.${isEdited ? ' Its script has changed since.' : ''}`,
    fix: `Try it with \`${commandFor(scope, `test ${hook.id}`)}\`. Its next good run in a session clears this.`,
    ...about(hook, 'command'),
  };
}

export function failingHooks(context: DoctorContext, { summary }: Evidence): Finding[] {
  return declaredHooks(context).flatMap((hook): Finding[] => {
    const tally = summary.hooks[runKey(hook.client, hook.event, hook.id)];
    if (tally?.failures) return [failing(hook, tally, context)];
    if (!tally?.malformed) return [];
    return [
      {
        id: 'reply-malformed',
        severity: 'warning',
        message: `${hook.name} gave a ${hook.event} reply that did not take full effect: ${tally.malformed}.`,
        fix: `Mend the reply, and try it with \`${commandFor(context.scope, `test ${hook.id}`)}\`.`,
        ...about(hook, 'command'),
      },
    ];
  });
}

function shortfall(expectation: Expectation, rows: RowCount | undefined): string {
  const what = describeExpectation(expectation);
  if (expectation.kind !== 'sqlite')
    return `without ${expectation.kind === 'file' ? 'writing' : 'printing any'} ${what}`;
  const { filled = 0, total = 0, lacks } = rows ?? {};
  const state = expectation.column ? `${filled} of ${count(total, 'row')} filled` : count(total, 'row');
  return `without adding to ${what} (${lacks ? `there is no such ${lacks}` : state})`;
}

export function missingOutput(context: DoctorContext, { summary, counts }: Evidence): Finding[] {
  return declaredHooks(context).flatMap((hook) =>
    (stepOf(hook)?.expect ?? []).flatMap((expectation): Finding[] => {
      const key = evidenceKey(hook.id, expectation.key);
      const { misses = 0, lastSeen } = summary.evidence[key] ?? {};
      const rows = counts.get(key);
      const { file, line } = context.plan?.baseline.locate(['hooks', hook.id, 'expect']) ?? hook.place();
      const where = { hook: hook.id, file, line };
      if (rows && 'problem' in rows) {
        const message = `The output of hook "${hook.id}" was not checked, because ${describeExpectation(expectation)} could not be counted: ${rows.problem}.`;
        return [{ id: 'not-checked', severity: 'warning', message, fix: 'Check the path under "sqlite".', ...where }];
      }
      if (misses < expectation.within) return [];
      const history = lastSeen
        ? `Its output was last seen on ${lastSeen.slice(0, 10)}.`
        : 'Its output has never appeared.';
      return [
        {
          id: 'output-missing',
          severity: 'error',
          message: `${hook.name} ran ${count(misses, 'time')} ${shortfall(expectation, rows)}. ${history}`,
          fix: `See what it does with \`${commandFor(context.scope, `test ${hook.id}`)}\`. If it writes only now and then, raise "within".`,
          ...where,
        },
      ];
    }),
  );
}

/** Chains on the events that come many times a turn, by the slowest tool that the ledger has seen. */
export function slowChains(context: DoctorContext, { summary }: Evidence): Finding[] {
  const hooks = declaredHooks(context).filter(({ event }) => isToolEvent(event) || event === 'UserPromptSubmit');
  const chains = new Map(hooks.map((hook) => [`${hook.client} ${hook.event}`, hook]));
  return [...chains].flatMap(([key, { client, event }]): Finding[] => {
    const usualMs = ({ id }: Step) => {
      const tally = summary.hooks[runKey(client, event, id)];
      return tally && tally.runs >= SLOW_RUNS ? medianMs(tally) : 0;
    };
    const steps = (context.plan?.chains[client]?.[event] ?? []).filter(({ standalone }) => !standalone);
    const subjects = new Set((summary.events[key] ?? []).map(({ subject }) => subject ?? ''));
    const [worst] = [...subjects]
      .map((subject) => {
        const due = steps.filter(({ match, usesDialect }) => usesDialect || matches(match, subject));
        return { subject, due, ms: batchesOf(due).reduce((sum, batch) => sum + Math.max(...batch.map(usualMs)), 0) };
      })
      .sort((a, b) => b.ms - a.ms);
    const [slowest] = worst?.due.toSorted((a, b) => usualMs(b) - usualMs(a)) ?? [];
    const hook = hooks.find((candidate) => stepOf(candidate) === slowest);
    if (!worst || !slowest || !hook || worst.ms < SLOW_MS) return [];
    return [
      {
        id: 'slow-chain',
        severity: worst.ms >= 5 * SLOW_MS ? 'warning' : 'info',
        message: `The ${event} hooks add ${formatDuration(worst.ms)} to each ${worst.subject ? `${worst.subject} call` : 'prompt'}. The slowest is "${hook.id}", at ${formatDuration(usualMs(slowest))}.`,
        fix: 'Narrow its "match", set "parallel: true" on hooks that are independent, or give it "standalone: { async: true }".',
        ...about(hook),
      },
    ];
  });
}
