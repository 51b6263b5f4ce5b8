// A project's command that finds nothing says so when the answer is in the user's scope.

import type { Scope } from '../model/plan.js';
import { userHas } from './scope.js';

const HINT = "The user's baseline has it: add --user.";

/** The end of a message: `hint` after a space, when `finds` holds of the user's scope. Otherwise nothing. */
export async function hintAtUser(scope: Scope, finds: (user: Scope) => unknown, hint = HINT): Promise<string> {
  return (await userHas(scope, finds)) ? ` ${hint}` : '';
}
