import { type Draft, editBaseline } from '../../baseline/edit.js';
import type { Baseline } from '../../baseline/load.js';
import { type Json, type JsonObject, sameValue, valueAt, withValue } from '../../support/json.js';

/** Sets a key of a hook in the user's own file. An entry that only adjusted a layer's hook goes when it is left empty. */
export function withHookKey(own: JsonObject, id: string, key: string, value: Json | undefined): JsonObject {
  const edited = withValue(own, ['hooks', id, key], value);
  return [['hooks', id], ['hooks']].reduce(
    (root, path) => (sameValue(valueAt(root, path), {}) ? withValue(root, path, undefined) : root),
    edited,
  );
}

/** What the layers below the user's own file give a key of a hook. */
export const inheritedKey = ({ layers }: Baseline, id: string, key: string) =>
  layers
    .slice(0, -1)
    .map(({ value }) => valueAt(value, ['hooks', id, key]))
    .findLast((value) => value !== undefined);

/** Turns hooks on or off, by id. `enabled` is written only where the hook would otherwise have the other state. */
export function setEnabled(draft: Draft, baseline: Baseline, wanted: readonly (readonly [string, boolean])[]): Draft {
  return editBaseline(draft, (own) =>
    wanted.reduce((root, [id, isEnabled]) => {
      const isAlready = (inheritedKey(baseline, id, 'enabled') ?? true) === isEnabled;
      return withHookKey(root, id, 'enabled', isAlready ? undefined : isEnabled);
    }, own),
  );
}
