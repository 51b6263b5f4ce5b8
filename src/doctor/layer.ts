// A layer in its own repository. It is applied nowhere, so its context has no `plan` and no client's files, and every rule
// about what is installed finds nothing to check.

import type { OwnLayer } from '../baseline/own-layer.js';
import { projectScope } from '../store/scope.js';
import { isExpected } from '../support/errors.js';
import type { DoctorContext } from './context.js';
import { Disk } from './disk.js';
import { baselineHooks } from './hooks.js';
import type { Reach } from './sources.js';

export async function readLayerContext(layer: OwnLayer, reach: Reach): Promise<DoctorContext> {
  const around = { scope: projectScope(layer.root), project: layer.root, env: {}, layer };
  const empty = { ...around, ...reach, disk: new Disk(), plan: undefined, files: [], turnedOff: [] };
  try {
    const plan = (await import('../plan/layer-plan.js')).loadLayerPlan(layer);
    return { ...empty, scope: plan.scope, plans: [plan], broken: [], hooks: baselineHooks(plan, around, []) };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { ...empty, plans: [], broken: [{ scope: around.scope, error: error as Error }], hooks: [] };
  }
}
