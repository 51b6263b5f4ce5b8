import type { Scope } from '../../model/plan.js';
import { UserError } from '../../support/errors.js';
import { lockPath } from './lock-file.js';

/** A layer from which nothing may be generated until the user has installed another, or accepted this one. */
export class ChangedLayer extends UserError {
  constructor(
    readonly difference: string,
    readonly way: string,
    scope: Scope,
  ) {
    super(`${difference}, so nothing is written. ${way}`, { file: lockPath(scope) });
  }
}
