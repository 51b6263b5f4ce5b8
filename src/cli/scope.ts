import { findScope } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { settleState } from '../store/lock.js';
import { workingFolder } from '../support/errors.js';

export async function scopeFor({ user }: { user?: boolean }): Promise<Scope> {
  const scope = findScope(workingFolder(), { user });
  await settleState(scope);
  return scope;
}
