import { defineRule } from '../rule.js';
import { isGuard, simulatedFindings } from '../simulation/findings.js';
import { commandGaps } from '../simulation/gaps/commands.js';
import { fileGaps } from '../simulation/gaps/files.js';
import { Guard, isWatchful } from '../simulation/guard.js';
import type { Probe } from '../simulation/payloads.js';
import { simulations } from '../simulation/simulation.js';

export const guardGap = defineRule({
  id: 'guard-gap',
  // A guard stops a call such as `git push --force`, and lets a usual spelling of it pass, such as `git push -f`, the
  // same command after `&&`, or a file's absolute path. Or its matcher leaves out a call that its code looks for.
  // For a rare spelling, it is a note.
  description: 'A guard misses a usual spelling of the call that it is for',
  check: (context) =>
    simulatedFindings(context, isWatchful, (simulation) => {
      const { client } = simulation.hookCode.hook;
      const others = simulations(context).filter(
        (other) => other !== simulation && other.hookCode.hook.client === client && isGuard(other),
      );
      const subject = {
        guard: new Guard(simulation),
        simulation,
        isCovered: (probe: Probe) => others.some((other) => other.verdictOf(probe) === 'stops'),
      };
      return [...commandGaps(subject), ...fileGaps(subject)];
    }),
});
