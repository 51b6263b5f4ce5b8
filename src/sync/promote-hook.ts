import { CLIENTS } from '../clients/index.js';
import { entryKey, type Registration, readRegistrations } from '../clients/registry.js';
import type { HookSpec } from '../model/hook-spec.js';
import type { ClientId, Step } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { UserError } from '../support/errors.js';
import { toList, valueAt } from '../support/json.js';
import { suggestion } from '../support/suggest.js';
import type { Drift } from './drift.js';
import { importHook } from './import.js';

/** Where a promoted hook goes in its chain: before the hook with this id, or with null after all of them. */
export type Before = string | null;

export interface NewHook {
  spec: HookSpec;
  /** The chain that it joins. A standalone hook joins none. */
  chain: Step[];
}

/** Gates and cleanup hooks always run after the others. */
export const isMovable = ({ judge, cleanup }: Step) => !judge && !cleanup;

export function readHook(
  plan: Plan,
  client: ClientId,
  entry: Registration,
  drift: Drift,
): NewHook | { reason: string } {
  const { value = {}, desired } = drift;
  // The file can say that a hook is turned off. One from a backup is no longer in the file.
  const placed = readRegistrations(value).find((other) => entryKey(other) === entryKey(entry));
  const imported = importHook(CLIENTS[client], entry, placed && { file: desired.path, value, entry: placed });
  if ('reason' in imported) return imported;
  // It was written for one client. The user decides whether the others should run it too.
  const isLimited = plan.clients.length > 1 && !imported.spec.dialect;
  const spec = isLimited ? { ...imported.spec, clients: [client] } : imported.spec;
  const steps = spec.standalone ? [] : (plan.chains[client]?.[toList(spec.on)[0] ?? ''] ?? []);
  return { spec, chain: steps.filter(({ standalone }) => !standalone) };
}

/** The hook as the baseline needs it to run in that place, and the hook of the user's file to write it above. */
export function placeHook(plan: Plan, { spec, chain }: NewHook, before?: Before): { spec: HookSpec; above?: string } {
  if (before === undefined) return { spec };
  // A hook that starts together with its neighbours would have no place among them.
  const { parallel, ...ordered } = spec;
  const ids = chain.filter(isMovable).map(({ id }) => id);
  const isConstrained = plan.hooks.some(({ id, spec: other }) => ids.includes(id) && (other.before || other.after));
  if (before === null) return { spec: ordered };
  if (!ids.includes(before))
    throw new UserError(`A ${spec.on} hook cannot be placed before "${before}". ${suggestion(before, ids)}`);
  const isInherited = plan.baseline.layers.slice(0, -1).some(({ value }) => valueAt(value, ['hooks', before]));
  if (!isInherited && !isConstrained) return { spec: ordered, above: before };
  // File order is not enough here. Naming only the next hook would let those after it overtake.
  const later = ids.slice(ids.indexOf(before));
  return { spec: { ...ordered, before: later.length > 1 ? later : before } };
}
