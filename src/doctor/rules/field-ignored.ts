import { DIAGNOSTICS } from '../../clients/index.js';
import { about } from '../hooks.js';
import { defineRule } from '../rule.js';

export const fieldIgnored = defineRule({
  id: 'field-ignored',
  description: 'A field is unknown or in the wrong place',
  check: ({ hooks }) =>
    hooks.flatMap((hook) => {
      const ignored = DIAGNOSTICS[hook.client].ignoredFields?.(hook) ?? [];
      return ignored.map(({ key, problem, fix }) => ({
        severity: 'warning',
        message: `${hook.name} ${problem}`,
        fix,
        ...about(hook, key),
      }));
    }),
});
