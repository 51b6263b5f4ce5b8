import { clientSetups } from '../analysis/client-setups.js';
import { defineRule } from '../rule.js';

/** What needs approval, and how it is given, differs so much between clients that each adapter words its own. */
export const hookUntrusted = defineRule({
  id: 'hook-untrusted',
  description: 'The client will not run a hook until you approve it',
  check: (context) =>
    clientSetups(context).flatMap(({ diagnostics, setup }) => diagnostics.missingTrust?.(setup) ?? []),
});
