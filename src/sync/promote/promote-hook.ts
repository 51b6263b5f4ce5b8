import { CLIENTS } from '../../clients/index.js';
import type { ClientConfig } from '../../clients/types/config.js';
import type { ClientId } from '../../model/clients.js';
import type { HookSpec } from '../../model/hook-spec.js';
import type { Step } from '../../model/plan.js';
import { chained } from '../../model/plan.js';
import type { PlacedRegistration, Registration } from '../../model/registration.js';
import { entryKey } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { readersOf } from '../../plan/profiles.js';
import { UserError } from '../../support/errors.js';
import { type JsonObject, toList, valueAt } from '../../support/json.js';
import { suggestion } from '../../support/suggest.js';
import { forClients, importHook } from '../adopt/import.js';
import type { Drift } from '../compare/drift.js';

/** Where a promoted hook goes in its chain: before the hook with this id, or with null after all of them. */
export type Before = string | null;

export interface PromotedHook {
  spec: HookSpec;
  /** The chain that it joins. A standalone hook joins none. */
  chain: Step[];
  /** The hooks that it can be placed among: those of the chain, and the direct ones. */
  neighbours: Step[];
}

/** Gates and cleanup hooks always run after the others. */
export const isMovable = ({ seesFinalInput, cleanup }: Step) => !seesFinalInput && !cleanup;

const places = new WeakMap<JsonObject, Map<string, PlacedRegistration>>();

/** A file may have a thousand entries, so they are indexed once. */
function placeOf(entry: Registration, value: JsonObject, { hookFile }: ClientConfig): PlacedRegistration | undefined {
  const index =
    places.get(value) ??
    new Map(
      hookFile
        .read(value)
        .reverse()
        .map((each) => [entryKey(each), each]),
    );
  places.set(value, index);
  return index.get(entryKey(entry));
}

export function readHook(
  plan: Plan,
  client: ClientId,
  entry: Registration,
  drift: Drift,
): PromotedHook | { reason: string } {
  const { value = {}, desired } = drift;
  // The file can say that a hook is turned off. One from a backup is no longer in the file.
  const placed = placeOf(entry, value, CLIENTS[client]);
  const imported = importHook(CLIENTS[client], entry, placed && { file: desired.path, value, entry: placed });
  if ('reason' in imported) return imported;
  // It was written for one client. The user decides whether the others should run it too.
  const kept = forClients(imported.spec, client, { enrolled: plan.clients, scope: plan.scope });
  const profiles = desired.isShared ? readersOf(desired, plan.profiles) : toList(desired.profile?.name);
  const spec = profiles?.length ? { ...kept, profiles } : kept;
  const steps = spec.standalone ? [] : (plan.chains[client]?.[toList(spec.on)[0] ?? ''] ?? []);
  return { spec, chain: chained(steps), neighbours: steps.filter(({ standalone }) => !standalone) };
}

/** The hook as the baseline needs it to run in that place, and the hook of the user's file to write it above. */
export function placeHook(
  plan: Plan,
  { spec, neighbours }: PromotedHook,
  before?: Before,
): { spec: HookSpec; above?: string } {
  if (before === undefined) return { spec };
  // A hook that starts together with its neighbours would have no place among them.
  const { parallel, ...ordered } = spec;
  const ids = neighbours.filter(isMovable).map(({ id }) => id);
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
