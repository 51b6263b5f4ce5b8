import { findScope } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';

/** The options that every command takes. */
export interface CommonOptions {
  user?: boolean;
}

export function scopeFor({ user }: CommonOptions): Scope {
  return findScope(process.cwd(), { user });
}
