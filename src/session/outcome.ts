import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { loadPlan } from '../plan/compile.js';
import { meanwhile } from '../plan/denied-tools.js';
import type { AppliedPlan } from '../store/plan.js';
import { describeFailure } from '../support/errors.js';
import { printable } from '../support/text.js';

export interface SessionOutcome {
  /** Undefined when the plan in force stays, as when the baseline is broken. */
  plan?: AppliedPlan;
  messages: string[];
  repairedAt?: number;
  /** See store/handovers.ts. */
  handovers?: string[];
}

export function compileOrExplain(scope: Scope): Plan | SessionOutcome {
  try {
    return loadPlan(scope);
  } catch (error) {
    return { messages: [printable(`hookctl: ${describeFailure(error)} ${meanwhile(scope)}`)] };
  }
}

/** The hooks of a good baseline run even when its files cannot be written. */
export const unwritten = (error: unknown) =>
  printable(`hookctl could not check the settings: ${describeFailure(error)}`);

/** How a session's own syncs are made. */
export const IN_SESSION = { underClient: true, isAutomatic: true, currentProfileOnly: true };
