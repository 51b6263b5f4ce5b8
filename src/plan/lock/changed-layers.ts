// Whether this machine has the outside layers from which the committed files were generated.

import { isPreset } from '../../baseline/extends.js';
import type { Baseline } from '../../baseline/load.js';
import { filesReadBy } from '../../baseline/outside-layers.js';
import { installerAt } from '../../baseline/packages.js';
import { refuseEdited } from '../../baseline/vendored.js';
import { readBytes, readText } from '../../formats/read.js';
import { allSteps, type Chains, type Scope } from '../../model/plan.js';
import { appliedPlan } from '../../store/applied.js';
import type { AppliedPlan } from '../../store/plan.js';
import { runConfPath } from '../../store/scope.js';
import { isExpected } from '../../support/errors.js';
import { groupBy } from '../../support/json.js';
import { isBefore } from '../../support/versions.js';
import type { Plan } from '../compile.js';
import { ChangedLayer } from './layer-error.js';
import { type Lock, type LockItem, lockOf, lockPath, parseLock } from './lock-file.js';
import { layerItems, wantedLock } from './lock-items.js';

/** Which changed layers the user has asked for: any that is not older than the locked one, or any at all. */
export type Accepted = 'newer' | 'any';

/** A lock that cannot be read is reported with the other files. */
function committedLock(scope: Scope): Lock {
  try {
    return parseLock(readBytes(lockPath(scope)), lockPath(scope)).lock;
  } catch (error) {
    if (!isExpected(error)) throw error;
    return new Map();
  }
}

/** The ids in `run.conf`. The lock has no line for a built-in. */
const committedIds = (scope: Scope, pattern: RegExp) =>
  [...(readText(runConfPath(scope)) ?? '').matchAll(pattern)].map(([, id = '']) => id);

export function lacksCommittedGate(scope: Scope, chains: Chains): boolean {
  const ids = allSteps(chains).map(({ step }) => step.id);
  return committedIds(scope, /^hook (\S+)\r?\ngate /gm).some((id) => !ids.includes(id));
}

/** The plan that was last applied, unless it would allow what a newly pulled gate denies. */
export function lastGoodPlan(scope: Scope): AppliedPlan | undefined {
  const plan = appliedPlan(scope);
  return plan && !lacksCommittedGate(scope, plan.chains) ? plan : undefined;
}

const install = ({ root }: Scope) => `\`${installerAt(root)} install\``;

const wayFor = (version: string | undefined, scope: Scope) =>
  `If this machine's copy is out of date, ${version ? `run ${install(scope)}` : 'update it'}. To use this copy instead, run \`hookctl apply\`.`;

function refuse(locked: LockItem, { layer: name = '', version }: LockItem, scope: Scope, accepts?: Accepted): void {
  const layer = isPreset(name) ? `"${name}" of hookctl` : `the layer "${name}"`;
  const difference =
    version && locked.version && version !== locked.version
      ? `the committed files were generated from ${layer} ${locked.version}, but ${version} is installed`
      : `${layer} differs from the one that the committed files were generated from`;
  if (isBefore(version, locked.version)) {
    const way = isPreset(name) ? 'Upgrade hookctl.' : `Run ${install(scope)}.`;
    const back = accepts ? ' To go back to the older layer, run `hookctl apply --force`.' : '';
    throw new ChangedLayer(difference, way + back, scope);
  }
  // A new release may replace the generated files, including those from its presets.
  if (!accepts && !isPreset(name)) throw new ChangedLayer(difference, wayFor(version, scope), scope);
}

/** Call this before compiling, which may fail if the installed layer lacks something that the locked one has. */
export function refuseChangedLayers(baseline: Baseline, accepts?: Accepted): void {
  for (const file of baseline.layers.flatMap(filesReadBy)) refuseEdited(file, baseline.scope, baseline.vendored);
  const installed = groupBy(accepts === 'any' ? [] : layerItems(baseline), ({ layer }) => layer);
  // A merge conflict has two digests of a layer, of which at least one differs.
  for (const locked of installed.size > 0 ? committedLock(baseline.scope).values() : []) {
    const copies = installed.get(locked.layer) ?? [];
    if (copies[0] && !copies.some(({ digest }) => digest === locked.digest))
      refuse(locked, copies[0], baseline.scope, accepts);
  }
}

/**
 * When the lock has no digest of a layer, the only sign of an older layer is that a committed item would be removed.
 */
export function refuseUnexplainedLoss(plan: Plan): void {
  const { scope, baseline, hooks } = plan;
  const layers = layerItems(baseline).filter(({ layer = '' }) => !isPreset(layer));
  const lock = layers.length > 0 ? committedLock(scope) : lockOf([]);
  const unknown = layers.filter(({ layer }) => ![...lock.values()].some((item) => item.layer === layer));
  if (unknown.length === 0) return;
  const wanted = wantedLock(plan, lock);
  const isLoss =
    [...lock].some(([line, item]) => !item.layer && !wanted.has(line)) ||
    committedIds(scope, /^hook (\S+)/gm).some((id) => !hooks.some((hook) => hook.id === id));
  if (!isLoss) return;
  const names = unknown.map(({ layer }) => `"${layer}"`).join(' or ');
  const difference = `the committed files have something that the baseline lacks here, perhaps because of an older ${names}`;
  throw new ChangedLayer(difference, wayFor(unknown.find(({ version }) => version)?.version, scope), scope);
}
