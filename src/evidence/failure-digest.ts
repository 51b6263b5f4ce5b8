import { allSteps, type Chains } from '../model/plan.js';
import { evidenceKey, runKey, type Summary } from '../store/summary.js';

/** An unchanged warning is shown again after this long. */
export const REPEAT_AFTER_MS = 86_400_000;

/**
 * A digest of what the ledger holds against the hooks. While it stays the same, a session start
 * need not load the checks. A database is counted again whenever its hook has run.
 */
export function failureDigest(chains: Chains, summary: Summary): string {
  const signs = allSteps(chains).flatMap(({ client, event, step }) => {
    const key = runKey(client, event, step.id);
    const tally = summary.hooks[key];
    const silent = step.expect.flatMap((expectation) => {
      const evidence = summary.evidence[evidenceKey(step.id, expectation.key)];
      if (expectation.kind === 'sqlite') return `${expectation.key} ${evidence?.runs}`;
      return evidence && evidence.misses >= expectation.within ? expectation.key : [];
    });
    return [...(tally?.failures || tally?.malformed ? [`${key} ${Math.min(tally.failures, 3)}`] : []), ...silent];
  });
  return signs.join('\n');
}
