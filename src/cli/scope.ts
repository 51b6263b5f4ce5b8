import { findBaseline, findScope } from '../baseline/find.js';
import type { Scope } from '../model/plan.js';
import { settleState } from '../store/lock.js';
import { userScope } from '../store/scope.js';
import { isExpected, workingFolder } from '../support/errors.js';
import { say } from './output.js';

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

type ScopeTest = (scope: Scope) => unknown;

/** Whether this is a project, and the user's scope passes the test. A broken baseline of the user's passes none. */
export async function userHas({ kind }: Scope, test: ScopeTest): Promise<boolean> {
  try {
    return kind === 'project' && Boolean(await test(userScope()));
  } catch (error) {
    if (isExpected(error)) return false;
    throw error;
  }
}

/**
 * The scope that has what a command names: its own, or the user's when only that has it.
 * When neither has, the scope with a baseline is used, so that the error is about something that exists.
 */
export async function scopeHolding(own: Scope, has: ScopeTest): Promise<Scope> {
  if (await has(own)) return own;
  const isUsers = (await userHas(own, has)) || (!findBaseline(own) && (await userHas(own, findBaseline)));
  return isUsers ? userScope() : own;
}

/** As `scopeHolding`, with a message when the user's scope is chosen. */
export async function scopeWith(options: { user?: boolean }, has: ScopeTest): Promise<Scope> {
  const own = await scopeFor(options);
  const scope = await scopeHolding(own, has);
  sayIfUsers(scope, own);
  return scope;
}

export function sayIfUsers(chosen: Scope, own: Scope): void {
  if (chosen.kind !== own.kind) say("Using the user's baseline.");
}

/** The project's scope and then the user's, each if it has a baseline. With neither, the one that the command means. */
export async function bothScopes(options: { user?: boolean }): Promise<Scope[]> {
  const own = await scopeFor(options);
  const both = own.kind === 'project' ? [own, otherScope(own)] : [otherScope(own), own];
  const governed = both.filter((scope) => scope !== undefined).filter(findBaseline);
  return governed.length > 0 ? governed : [own];
}
