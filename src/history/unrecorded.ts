import { allSteps, type Scope } from '../model/plan.js';
import { readChains } from '../store/plan.js';
import { oneLine, someOf } from '../support/text.js';

/** Says which of the hooks in force the ledger cannot speak of, so that its silence is not taken for theirs. */
export function noteOnDirectHooks(scope: Scope, only?: string): string | undefined {
  const steps = allSteps(readChains(scope) ?? {}).map(({ step }) => step);
  const direct = steps.filter(({ id, direct, action }) => direct && action.kind !== 'client' && id === (only ?? id));
  const names = [...new Set(direct.map(({ id }) => `"${oneLine(id)}"`))];
  if (names.length === 0) return undefined;
  return `Direct hooks are not recorded, since the client runs them itself: ${someOf(names, 5)}. To record one, give it "record: true" in the baseline.`;
}
