import { KNOWN_EVENTS } from '../../../clients/index.js';
import { allSteps } from '../../../model/plan.js';
import type { Plan } from '../../../plan/compile.js';
import { UserError } from '../../../support/errors.js';
import { nearest, suggestion } from '../../../support/suggest.js';
import { hintAtOtherScope } from '../../other-scope.js';

/** Why these baselines have nothing to test under this name. */
export function unknownTarget(target: string, plans: readonly Plan[]): UserError {
  if (plans.flatMap(({ hooks }) => hooks).some(({ id, spec }) => id === target && spec.enabled === false))
    return new UserError(`"${target}" has "enabled: false". Remove that line to test it.`);
  const elsewhere = plans.length === 1 && plans[0] ? hintAtOtherScope(plans[0].scope, target) : undefined;
  if (KNOWN_EVENTS.includes(target))
    return new UserError(`No hook of the baseline runs on ${target}. ${elsewhere ?? ''}`.trim());
  const ids = [...new Set(plans.flatMap(({ chains }) => allSteps(chains)).map(({ step }) => step.id))];
  const hint = elsewhere ?? suggestion(target, nearest(target, KNOWN_EVENTS) ? [...ids, ...KNOWN_EVENTS] : ids);
  return new UserError(`"${target}" is neither a hook of the baseline nor an event. ${hint}`);
}
