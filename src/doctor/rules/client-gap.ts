import { CLIENTS } from '../../clients/index.js';
import { writtenPlan } from '../context.js';
import { defineRule } from '../rule.js';

export const clientGap = defineRule({
  id: 'client-gap',
  // A client lacks an event or a feature that a hook asks for.
  description: 'A client cannot do something that a hook asks for',
  check(context) {
    const plan = writtenPlan(context);
    if (!plan) return [];
    return plan.gaps.map(({ client, hook, event, message }) => {
      const runs = plan.chains[client]?.[event]?.some(({ id }) => id === hook);
      return {
        severity: runs ? 'info' : 'warning',
        message: `On ${CLIENTS[client].title}, hook "${hook}": ${message}`,
        fix: 'If the hook is not meant for this client, name the others under "clients".',
        hook,
        ...plan.baseline.locate(['hooks', hook]),
      };
    });
  },
});
