import { guardsCall } from '../analysis/blocking.js';
import type { RuleContext } from '../rule.js';
import { isGuard, simulatedFindings } from './findings.js';
import { missedChains, relativePaths } from './probes/differences.js';
import { CHAINED } from './probes/spellings.js';
import type { Simulation } from './simulation.js';

function onlyActs(simulation: Simulation): boolean {
  const { hook } = simulation.hookCode;
  const seesCalls = guardsCall(hook) || /^(PostToolUse|after(Shell|File))/.test(hook.event);
  const isProbed = /file_?path/i.test(simulation.text) || CHAINED.some(({ about }) => about.test(simulation.text));
  return seesCalls && isProbed && !isGuard(simulation);
}

/** For `input-misread`: the hooks that are no guards, and miss a call as the client usually sends it. */
export const missedCalls = (context: RuleContext) =>
  simulatedFindings(context, onlyActs, (simulation) => [...relativePaths(simulation), ...missedChains(simulation)]);
