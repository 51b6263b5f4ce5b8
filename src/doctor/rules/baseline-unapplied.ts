import { readChains } from '../../store/applied.js';
import { planFile } from '../../store/plan.js';
import { sameValue } from '../../support/json.js';
import { hookctl } from '../commands.js';
import { defineRule } from '../rule.js';

export const baselineUnapplied = defineRule({
  id: 'baseline-unapplied',
  // The baseline's hooks have changed since the last apply or session start.
  description: 'The baseline has changes that are not in force',
  onThisMachine: true,
  check({ plan, scope }) {
    // Nothing can be applied over a newer release's record. Opening that throws, and `not-checked` reports the error.
    if (plan) planFile(scope).open();
    const applied = readChains(scope);
    if (!plan || sameValue(applied, plan.chains)) return [];
    return [
      {
        severity: 'info',
        message: applied
          ? 'The hooks of the baseline, or of a layer or preset that it extends, have changed since it was applied. A running session still has the earlier ones.'
          : 'The baseline has not been applied on this machine yet.',
        fix: `Run ${hookctl(scope, 'apply')}, or start a new session.`,
        file: plan.baseline.file,
      },
    ];
  },
});
