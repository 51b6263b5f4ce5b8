import { nearest } from '../../support/suggest.js';
import { writtenPlan } from '../context.js';
import { defineRule } from '../rule.js';

export const ignoreUnknown = defineRule({
  id: 'ignore-unknown',
  // An entry of `doctor.ignore` names no finding.
  description: 'An entry of doctor.ignore names no finding',
  check(context) {
    const { ruleIds } = context;
    const plan = writtenPlan(context);
    if (!plan) return [];
    const { baseline } = plan;
    return (baseline.value.doctor?.ignore ?? []).flatMap(({ id }, index) => {
      if (ruleIds.includes(id)) return [];
      const near = nearest(id, ruleIds);
      return {
        severity: 'warning',
        message: `doctor.ignore names "${id}", which is not a finding's id, so the entry silences nothing.`,
        fix: near ? `Did you mean "${near}"?` : 'Use the id that doctor prints beside the finding.',
        ...baseline.locate(['doctor', 'ignore', index]),
      };
    });
  },
});
