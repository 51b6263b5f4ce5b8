import { clientSetups } from '../analysis/client-setups.js';
import { hooksBlocked } from '../policy.js';
import { defineRule, type RuleFinding } from '../rule.js';

export const hooksDisabled = defineRule({
  id: 'hooks-disabled',
  // A switch such as `disableAllHooks`, or [an organisation's policy](doctor.md#my-organisation-manages-the-client),
  // turns every hook off, and the repair plugin with them.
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
      return diagnostics.setupChecks['hooks-disabled']?.(setup) ?? [];
    }),
});
