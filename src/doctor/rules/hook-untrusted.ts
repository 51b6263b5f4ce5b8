import { userScope } from '../../store/scope.js';
import { clientSetups } from '../analysis/client-setups.js';
import { hooksBlocked } from '../policy.js';
import { defineRule, type RuleFinding } from '../rule.js';

/** What needs approval, and how it is given, differs so much between clients that each adapter words its own. */
export const hookUntrusted = defineRule({
  id: 'hook-untrusted',
  // The client will not run a hook until you approve it. For a client that has never been used on this machine, it is a
  // note.
  description: 'The client will not run a hook until you approve it',
  onThisMachine: true,
  check: (context) =>
    clientSetups(context).flatMap(({ config, diagnostics, setup }): RuleFinding[] => {
      const findings = diagnostics.setupChecks['hook-untrusted']?.(setup) ?? [];
      const [first] = findings;
      const isUsed = () =>
        context.disk.list(config.configDir(userScope())).some((name) => diagnostics.signsOfUse?.includes(name));
      if (first && hooksBlocked(context, config.id)) return [];
      if (!first || isUsed()) return findings;
      return [
        {
          severity: 'info',
          message: `${config.title} has not been used on this machine. When it is, it runs these hooks only with your approval.`,
          fix: first.fix,
          file: first.file,
        },
      ];
    }),
});
