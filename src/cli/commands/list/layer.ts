import { findLayer } from '../../../baseline/own-layer.js';
import { type HookStatus, hookStatuses } from '../../../evidence/hook-status.js';
import type { Scope } from '../../../model/plan.js';
import { loadLayerPlan } from '../../../plan/layer-plan.js';
import { realPath } from '../../../support/files.js';

/** The hooks of the layer whose source the project is, but for those that are `listed` because the project extends it. */
export async function layerHooks(scope: Scope, listed: readonly HookStatus[]): Promise<HookStatus[]> {
  const layer = findLayer(scope);
  const keyOf = ({ id, client, event, layer: file }: HookStatus) => [id, client, event, realPath(file)].join();
  const known = new Set(listed.map(keyOf));
  const statuses = layer ? await hookStatuses(loadLayerPlan(layer)) : [];
  // They run in other projects, so there are no runs to count.
  return statuses
    .filter((hook) => !known.has(keyOf(hook)))
    .map((hook) => ({ ...hook, source: 'layer', runsFrom: null }));
}
