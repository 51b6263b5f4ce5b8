import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import { batchesOf, chained, type Step } from '../../model/plan.js';
import type { Call } from '../../shell/trace.js';
import { eventKey, medianMs, runKey } from '../../store/summary.js';
import { formatDuration } from '../../support/duration.js';
import { type HookCode, hookCodes } from '../analysis/hook-code.js';
import { groupedBy } from '../analysis/overlap.js';
import { placeIn } from '../code-findings.js';
import { declaredHooks } from '../context.js';
import { about, type FoundHook, stepOf } from '../hooks.js';
import { defineRule, type RuleContext, type RuleFinding } from '../rule.js';

const SLOW_MS = 1000;
const SLOW_RUNS = 3;

const asksRegistry = ({ values: [program, ...args], conditions }: Call) =>
  program === 'npx' && !conditions && args.some((arg) => /^(-y|--yes)$|@latest$/.test(arg));

function throughNpx({ hook, own }: HookCode): RuleFinding[] {
  if (!isToolEvent(hook.event)) return [];
  const { async: isAsync } = hook.fields;
  const pile = isAsync
    ? ' Nothing waits for an async hook or ends it, so in a burst of calls the processes pile up.'
    : '';
  return own.flatMap((code) =>
    (code.trace?.calls ?? []).filter(asksRegistry).map(({ start }) => ({
      severity: isAsync ? 'warning' : 'info',
      message: `${hook.name} starts through npx, which may ask the registry on every tool call.${pile}`,
      fix: 'Install the package, and run its program by its path.',
      ...placeIn(hook, code, start),
    })),
  );
}

/** The hooks of one client and event, by the slowest tool that the ledger has seen. */
function measured(hooks: readonly FoundHook[], { plan, evidence: { summary } }: RuleContext): RuleFinding[] {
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
  const delayed = worst.subject ? `${worst.subject} call` : 'prompt';
  return [
    {
      severity: worst.ms >= 5 * SLOW_MS ? 'warning' : 'info',
      message: `The ${event} hooks add ${formatDuration(worst.ms)} to each ${delayed}. The slowest is "${hook.id}", at ${formatDuration(usualMs(slowest))}.`,
      fix: 'Narrow its "match", set "parallel: true" on hooks that are independent, or give it "standalone: { async: true }".',
      ...about(hook),
    },
  ];
}

export const slowChain = defineRule({
  id: 'slow-chain',
  description: 'Hooks hold up every tool call or prompt',
  check(context) {
    const frequent = declaredHooks(context).filter(({ event }) => isToolEvent(event) || event === 'UserPromptSubmit');
    const chains = groupedBy(frequent, ({ client, event }) => eventKey(client, event));
    return [...hookCodes(context).flatMap(throughNpx), ...chains.flatMap((hooks) => measured(hooks, context))];
  },
});
