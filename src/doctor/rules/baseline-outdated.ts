import { commandFor } from '../../store/scope.js';
import { defineRule } from '../rule.js';

export const baselineOutdated = defineRule({
  id: 'baseline-outdated',
  description: 'The baseline has an earlier version than this release offers',
  check({ plan, scope }) {
    if (plan?.baseline.version !== 1) return [];
    const { file, line } = plan.baseline.locate(['version']);
    return [
      {
        severity: 'info',
        message:
          'The baseline is version 1. Under version 2, gates and fail-closed hooks stay closed when Node or hookctl cannot start, cleanup runs after the hooks of every source, a rule that leaves the baseline leaves every clone, and a pin that the client rewrites is restored by the next prompt.',
        fix: `Once everyone who shares the baseline has this release, write "version: 2" and run \`${commandFor(scope, 'apply')}\`.`,
        file,
        line,
      },
    ];
  },
});
