import { findBaseline, findScope } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { settleState } from '../store/lock.js';
import { userScope } from '../store/scope.js';
import { workingFolder } from '../support/errors.js';

export async function scopeFor({ user }: { user?: boolean }): Promise<Scope> {
  const scope = findScope(workingFolder(), { user });
  await settleState(scope);
  return scope;
}

/** For a project, the user's scope. For the user's, the project that the command is run in. */
export function otherScope({ kind }: Scope): Scope | undefined {
  const other = kind === 'project' ? userScope() : findScope(workingFolder());
  return other.kind === kind ? undefined : other;
}

/** The project's scope and then the user's, each if it has a baseline. With neither, the one that the command means. */
export async function bothScopes(options: { user?: boolean }): Promise<Scope[]> {
  const own = await scopeFor(options);
  const both = own.kind === 'project' ? [own, otherScope(own)] : [otherScope(own), own];
  const governed = both.filter((scope) => scope !== undefined).filter(findBaseline);
  return governed.length > 0 ? governed : [own];
}
