import type { HookSwitch } from '../../clients/types/diagnostics.js';
import { clientSetups } from '../analysis/client-setups.js';
import { hooksBlocked } from '../policy.js';
import { defineRule, type RuleFinding } from '../rule.js';

const WHAT_RUNS: Record<HookSwitch['stops'], string> = {
  hooks: 'no hook at all',
  'hooks-and-repair': 'no hook at all, and the repair plugin does not load, so no session start can repair this',
  entry: 'none of the hooks behind that entry',
};

export const hooksDisabled = defineRule({
  id: 'hooks-disabled',
  description: "A switch or an organisation's policy turns every hook off",
  check: (context) =>
    clientSetups(context).flatMap(({ config, diagnostics, setup }): RuleFinding[] => {
      const isAtStake = setup.governed || context.hooks.some(({ client }) => client === config.id);
      const policy = isAtStake && hooksBlocked(context, config.id);
      if (policy)
        return [
          {
            severity: policy.isInferred ? 'warning' : 'error',
            message: `${config.title} does not run your hooks: ${policy.why}.`,
            fix: policy.fix,
            file: policy.file,
          },
        ];
      const switches = diagnostics.hookSwitches?.(setup) ?? [];
      return switches.map(({ setting, stops, fix, file, line }) => ({
        severity: 'error',
        message: `${setting}, so ${config.title} runs ${WHAT_RUNS[stops]}.`,
        fix,
        file,
        line,
      }));
    }),
});
