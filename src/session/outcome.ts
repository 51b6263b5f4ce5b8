import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { loadPlan } from '../plan/compile.js';
import { meanwhile } from '../plan/denied-tools.js';
import { lacksCommittedGate } from '../plan/lock/changed-layers.js';
import { ChangedLayer } from '../plan/lock/layer-error.js';
import { type AppliedPlan, planFile, readPlan } from '../store/plan.js';
import { describeFailure } from '../support/errors.js';
import { printable } from '../support/text.js';

export interface SessionOutcome {
  /** Undefined when the plan in force stays, as when the baseline is broken. */
  plan?: AppliedPlan;
  messages: string[];
  /** The messages describe a state, so they need not be kept: a later session detects the state itself if it lasts. */
  isPassing?: boolean;
  repairedAt?: number;
  /** See store/handovers.ts. */
  handovers?: string[];
}

/** Drops a plan that would allow what a newly pulled gate denies. Without a plan, `run` denies the gates' tools. */
function dropLaxPlan(scope: Scope): void {
  const chains = readPlan(scope)?.chains;
  if (chains && lacksCommittedGate(scope, chains)) planFile(scope).remove();
}

export function compileOrExplain(scope: Scope): Plan | SessionOutcome {
  try {
    return loadPlan(scope);
  } catch (error) {
    const isLayers = error instanceof ChangedLayer;
    if (isLayers) dropLaxPlan(scope);
    return { messages: [printable(`hookctl: ${describeFailure(error)} ${meanwhile(scope)}`)], isPassing: isLayers };
  }
}

/** The hooks of a good baseline run even when its files cannot be written. */
export const unwritten = (error: unknown) =>
  printable(`hookctl could not check the settings: ${describeFailure(error)}`);

/** The options for a sync that runs inside a session. */
export const IN_SESSION = { underClient: true, isAutomatic: true, currentProfileOnly: true };
