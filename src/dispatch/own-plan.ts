import type { Scope } from '../model/plan.js';
import { settleState } from '../store/lock.js';
import { type AppliedPlan, readPlan } from '../store/plan.js';
import { unchanged } from '../support/files.js';

/** A plan that does not fit the baseline's files may be a sign that the project has moved, or is another one. */
export async function readOwnPlan(scope: Scope): Promise<AppliedPlan | undefined> {
  const plan = readPlan(scope);
  const isDoubtful = !plan || Object.keys(plan.sources).length === 0 || !unchanged(plan.sources);
  return isDoubtful && (await settleState(scope)) ? readPlan(scope) : plan;
}

/** For a call that does no other work of a session. Undefined when the record is gone and the baseline is broken. */
export async function readOrRecoverPlan(scope: Scope): Promise<AppliedPlan | undefined> {
  return (await readOwnPlan(scope)) ?? (await import('../session/index.js')).recoverPlan(scope).plan;
}
