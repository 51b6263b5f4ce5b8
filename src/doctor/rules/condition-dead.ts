import { hookFindings } from '../analysis/client-checks.js';
import { defineRule } from '../rule.js';

export const conditionDead = defineRule({
  id: 'condition-dead',
  // An `if` is not one permission rule, names another tool than the matcher, or is on an event without a tool.
  description: 'An "if" can never hold',
  check: (context) => context.hooks.flatMap((hook) => hookFindings('condition-dead', hook, context)),
});
