import type { ClientConfig } from '../../clients/types/config.js';
import type { RepairPluginObstacle } from '../../clients/types/diagnostics.js';
import { clientSetups } from '../analysis/client-setups.js';
import { hooksBlocked, policyBlock } from '../policy.js';
import { defineRule, type RuleFinding } from '../rule.js';

const COST = 'nothing repairs settings that have lost their hooks';

function explain(obstacle: RepairPluginObstacle, { title, program }: ClientConfig): RuleFinding {
  if (obstacle.kind === 'untrusted')
    return {
      severity: 'info',
      message: `The repair plugin will not load in an untrusted folder, so ${COST}. ${title} has no record that you trust this one.`,
      fix: `Start ${program} once in ${obstacle.folder} and accept its trust dialog.`,
    };
  const { plugin, list, file, line } = obstacle;
  return {
    severity: 'warning',
    message: `"${plugin}" is turned off, so the repair plugin will not load, and ${COST}.`,
    fix: `Remove it from "${list}".`,
    file,
    line,
  };
}

export const anchorUnloaded = defineRule({
  id: 'anchor-unloaded',
  // The folder is not trusted, or the repair plugin is turned off or forbidden by a policy, so nothing repairs settings
  // that have lost their hooks.
  description: 'The client will not load the repair plugin',
  onThisMachine: true,
  check: (context) =>
    clientSetups(context).flatMap(({ config, diagnostics, setup }): RuleFinding | RuleFinding[] => {
      if (!setup.governed || hooksBlocked(context, config.id)) return [];
      const policy = policyBlock(context, context.scope, config.id, 'repair-plugin');
      if (policy)
        return {
          severity: 'warning',
          message: `The repair plugin does not load: ${policy.why}. So ${COST}.`,
          fix: `${policy.fix} Meanwhile \`hookctl run -- ${config.program}\` repairs the settings before a launch.`,
          file: policy.file,
        };
      const obstacle = diagnostics.repairPluginObstacle?.(setup);
      return obstacle ? explain(obstacle, config) : [];
    }),
});
