import { groupBy } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { someOf } from '../../support/text.js';
import { promoteWithheld } from '../../sync/promote/command.js';
import { currentDrifts } from '../analysis/drifts.js';
import { hookctl } from '../commands.js';
import { defineRule } from '../rule.js';

export const restoreWithheld = defineRule({
  id: 'restore-withheld',
  // hookctl [leaves a value as it is](drift.md#what-is-never-restored), because its other half was replaced or its
  // script is gone.
  description: 'The baseline has a value that would do harm if hookctl put it back',
  onThisMachine: true,
  async check(context) {
    const { plan, atSessionStart } = context;
    // A session start has already reported this, along with its repairs.
    if (!plan || atSessionStart) return [];
    return (await currentDrifts(context)).flatMap(({ desired: { path }, changes }) => {
      const withheld = changes.filter((change) => change.withheld);
      return [...groupBy(withheld, (change) => change.withheld ?? '')].map(([why, alike]) => {
        const keys = [...new Set(alike.map(({ key }) => key))];
        const promote = hookctl(plan.scope, promoteWithheld(plan, alike, path));
        const accept = alike.some(({ exposes }) => exposes)
          ? `If that is right, run ${hookctl(plan.scope, 'apply --force')}. `
          : '';
        return {
          severity: 'warning' as const,
          message: `hookctl does not restore ${someOf(keys, 4)} in ${displayPath(path, plan.scope.root)}, because ${why}.`,
          fix: `${accept}To make the baseline agree with the file, run ${promote}.`,
          file: path,
        };
      });
    });
  },
});
