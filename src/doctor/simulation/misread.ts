import { guardsCall } from '../analysis/blocking.js';
import type { DoctorContext } from '../context.js';
import { isGuard, simulatedFindings } from './findings.js';
import { missedChains, relativePaths } from './probes/differences.js';

/** For `input-misread`: the hooks that are no guards, and miss a call as the client usually sends it. */
export const missedCalls = (context: DoctorContext) =>
  simulatedFindings(context, (simulation) => {
    const { hook } = simulation.hookCode;
    const seesCalls = guardsCall(hook) || /^(PostToolUse|after(Shell|File))/.test(hook.event);
    return seesCalls && !isGuard(simulation) ? [...relativePaths(simulation), ...missedChains(simulation)] : [];
  });
