import type { Scope } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { loadPlan } from '../../plan/compile.js';
import type { Stamps } from '../../support/files.js';
import type { Drift } from './drift.js';
import { inspect } from './inspect.js';

/** A baseline and its live files, as they were read at one moment. */
export interface Comparison {
  plan: Plan;
  drifts: Drift[];
}

export async function compareScope(scope: Scope): Promise<Comparison> {
  const plan = loadPlan(scope);
  return { plan, drifts: await inspect(plan) };
}

export function comparedStamps({ plan, drifts }: Comparison): Stamps {
  return { ...plan.baseline.stamps, ...Object.fromEntries(drifts.map(({ desired, stamp }) => [desired.path, stamp])) };
}
