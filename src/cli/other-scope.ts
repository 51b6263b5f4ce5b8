import type { Scope } from '../model/plan.js';
import { loadPlan } from '../plan/compile.js';
import { isExpected, UserError } from '../support/errors.js';
import { otherScope } from './scope.js';

const HINTS = {
  user: "The user's baseline has it: add --user.",
  project: "The project's baseline has it: leave out --user.",
};

function has(scope: Scope, idOrEvent: string): boolean {
  try {
    return loadPlan(scope).hooks.some(
      ({ id, listeners }) => id === idOrEvent || listeners.some(({ event }) => event === idOrEvent),
    );
  } catch (error) {
    if (isExpected(error)) return false;
    throw error;
  }
}

/** The other scope, if only that one has this hook, or a hook on this event. */
function holderOf(scope: Scope, idOrEvent: string): Scope | undefined {
  const other = otherScope(scope);
  return other && has(other, idOrEvent) && !has(scope, idOrEvent) ? other : undefined;
}

/** For `--before` and `--after`. */
export function refuseOrderAcrossScopes(scope: Scope, ids: readonly string[]): void {
  for (const id of ids) {
    const holder = holderOf(scope, id);
    if (holder)
      throw new UserError(
        `A hook can be ordered only against those of its own baseline, and "${id}" is not in this one. ${HINTS[holder.kind]}`,
      );
  }
}
