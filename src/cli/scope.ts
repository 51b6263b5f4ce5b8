import { findScope } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { workingFolder } from '../support/errors.js';

export function scopeFor({ user }: { user?: boolean }): Scope {
  return findScope(workingFolder(), { user });
}
