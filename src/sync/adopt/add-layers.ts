// Adds layers to a baseline that exists.

import { type Draft, editBaseline } from '../../baseline/edit.js';
import type { Plan } from '../../plan/compile.js';
import { UserError } from '../../support/errors.js';
import { toList, valueAt, withValue } from '../../support/json.js';
import { readLayers } from './layers.js';

/** Those of the layers that the baseline lacks. Throws if one has a hook that would be merged with another of its id. */
export function freshLayers({ baseline, scope, hooks }: Plan, names: readonly string[]): string[] {
  const fresh = names.filter((name) => !baseline.layers.some(({ value }) => toList(value.extends).includes(name)));
  const { hookIds, files } = readLayers(fresh, { file: baseline.file, scope });
  // A layer that both extend declares one hook, and not two.
  const isShared = (id: string) =>
    baseline.layers.some(({ file, value }) => files.includes(file) && valueAt(value, ['hooks', id]));
  const clash = hooks.find(({ id }) => hookIds.includes(id) && !isShared(id));
  if (clash)
    throw new UserError(
      `${fresh.join(', ')} has a hook "${clash.id}" too, and the two would be merged. Rename yours.`,
      baseline.locate(['hooks', clash.id]),
    );
  return fresh;
}

export const ownLayers = ({ baseline }: Plan) => toList(baseline.layers.at(-1)?.value.extends ?? undefined);

/** The place for a new top-level key, which is above the clients and the hooks. */
export function aboveSections({ baseline }: Plan) {
  const first = ['clients', 'hooks'].find((key) => key in (baseline.layers.at(-1)?.value ?? {}));
  return (path: readonly unknown[], key: string) => (path.length === 0 && key !== 'hooks' ? first : undefined);
}

/** The new layers go last, so that they decide over the earlier ones. */
export function addLayers(plan: Plan, draft: Draft, names: readonly string[]): Draft {
  const fresh = freshLayers(plan, names);
  if (fresh.length === 0) return draft;
  return editBaseline(draft, (own) => withValue(own, ['extends'], [...ownLayers(plan), ...fresh]), aboveSections(plan));
}
