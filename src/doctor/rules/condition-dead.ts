import { hookFindings } from '../analysis/client-checks.js';
import { defineRule } from '../rule.js';

export const conditionDead = defineRule({
  id: 'condition-dead',
  description: 'An "if" can never hold',
  check: (context) => context.hooks.flatMap((hook) => hookFindings('condition-dead', hook, context)),
});
