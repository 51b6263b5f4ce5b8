// Each key goes to the baseline whose files have that change: the project's, or else the user's.

import { findBaseline } from '../../../baseline/find.js';
import type { Scope } from '../../../model/plan.js';
import { hasBackup } from '../../../store/backups.js';
import { scopesOf } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { type Comparison, compareScope } from '../../../sync/compare/comparison.js';
import { NoSuchKey, type PromoteRequest, select } from '../../../sync/promote/select.js';
import { scopeHolding } from '../../scope.js';

function hasKey(comparison: Comparison, request: PromoteRequest, key: string): boolean {
  try {
    select(comparison, { ...request, keys: [key] });
    return true;
  } catch (error) {
    if (error instanceof NoSuchKey) return false;
    // Any other error means that the key exists. That error is raised again when the keys are selected together.
    if (error instanceof UserError) return true;
    throw error;
  }
}

/** The keys of each scope, the project's first. `--all` names nothing, and so stays in the command's own scope. */
export async function keysByScope(
  own: Scope,
  request: PromoteRequest,
): Promise<{ comparison: Comparison; keys: string[] }[]> {
  const { keys, from } = request;
  if (keys.length === 0) return [{ comparison: await compareScope(own), keys: [] }];
  const compared = new Map<Scope['kind'], Comparison>();
  const comparisonOf = async (scope: Scope) => {
    const comparison = compared.get(scope.kind) ?? (await compareScope(scope));
    compared.set(scope.kind, comparison);
    return comparison;
  };
  // Both scopes number their backups from 1, so a number that the project has never means the user's.
  const has = async (scope: Scope, key: string) =>
    from === undefined
      ? findBaseline(scope) && hasKey(await comparisonOf(scope), request, key)
      : hasBackup(scope, from);
  const holders: Scope['kind'][] = [];
  for (const key of keys) holders.push((await scopeHolding(own, (scope) => has(scope, key))).kind);
  const parts = scopesOf(own)
    .toReversed()
    .filter(({ kind }) => holders.includes(kind))
    .map(async (scope) => ({
      comparison: await comparisonOf(scope),
      keys: keys.filter((_key, index) => holders[index] === scope.kind),
    }));
  return Promise.all(parts);
}
