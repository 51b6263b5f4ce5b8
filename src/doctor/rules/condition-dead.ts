import { DIAGNOSTICS } from '../../clients/index.js';
import { about } from '../hooks.js';
import { defineRule } from '../rule.js';

export const conditionDead = defineRule({
  id: 'condition-dead',
  description: 'An "if" can never hold',
  check: ({ hooks }) =>
    hooks.flatMap((hook) => {
      const condition = hook.fields.if;
      if (!condition || typeof condition !== 'string') return [];
      const dead = DIAGNOSTICS[hook.client].deadCondition?.(condition, hook);
      if (!dead) return [];
      return {
        severity: 'error',
        message: `${hook.name} has "if": "${condition}", but ${dead.why}.`,
        fix: dead.fix,
        ...about(hook, 'if'),
      };
    }),
});
