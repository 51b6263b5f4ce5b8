import { rulesOf } from '../model/events.js';
import { matches } from '../model/matcher.js';
import { allSteps, type Chains, type Expectation, type PlacedStep } from '../model/plan.js';
import { type PluginRule, pluginExpectations } from '../model/plugins.js';
import { eventKey, evidenceKey, runKey, type Summary } from '../store/summary.js';

/** An unchanged warning is shown again after this long. */
export const REPEAT_AFTER_MS = 86_400_000;

function silence(hook: string, expectation: Expectation, summary: Summary, isJudgedLater = false): string[] {
  const evidence = summary.evidence[evidenceKey(hook, expectation.key)];
  const isOverdue = evidence && evidence.misses >= expectation.within;
  if (expectation.kind === 'sqlite' || (isOverdue && isJudgedLater)) return [`${expectation.key} ${evidence?.runs}`];
  return isOverdue ? [expectation.key] : [];
}

/** How often the hook's event has occurred since its last run, as far as that decides whether `never-ran` is reported. */
function missedEvents({ client, event, step }: PlacedStep, { events, hooks, muted }: Summary): number {
  if (step.direct || step.usesDialect || step.standalone?.if) return 0;
  const key = runKey(client, event, step.id);
  const offered = [hooks[key]?.lastRun ?? '', muted[key] ?? ''];
  const missed = (events[eventKey(client, event)] ?? []).filter(
    ({ time, subject }) =>
      offered.every((last) => time > last) && (!rulesOf(event).matchField || matches(step.match, subject ?? '')),
  );
  // A standalone hook's record may be earlier than its event's.
  return Math.max(0, missed.length - (step.standalone ? 1 : 0));
}

/**
 * A digest of the hooks' failures in the ledger. While the digest stays the same, a session start
 * need not load the checks. A database is counted again whenever its hook has run.
 */
export function failureDigest(
  { chains, plugins }: { chains: Chains; plugins: readonly PluginRule[] },
  summary: Summary,
) {
  const ofHooks = allSteps(chains).flatMap((placed) => {
    const { client, event, step } = placed;
    const key = runKey(client, event, step.id);
    const tally = step.direct ? undefined : summary.hooks[key];
    const missed = missedEvents(placed, summary);
    return [
      ...(tally?.failures || tally?.malformed ? [`${key} ${Math.min(tally.failures, 3)}`] : []),
      ...(tally?.lastFailure && !tally.failures ? [`${key} failed ${tally.lastFailure.time}`] : []),
      ...(missed > 0 ? [`${key} missed ${missed}`] : []),
      ...step.expect.flatMap((expectation) => silence(step.id, expectation, summary)),
    ];
  });
  const ofPlugins = pluginExpectations(plugins).flatMap(({ hook, expectation }) =>
    silence(hook, expectation, summary, true),
  );
  return [...ofHooks, ...ofPlugins].join('\n');
}
