// A layer can mark a hook as required. No layer but that one, and those that it extends, may then change that hook.

import { DEFAULT_CLIENT } from '../clients/index.js';
import { UserError } from '../support/errors.js';
import { isObject, type Json, type KeyPath, sameValue, toList, valueAt } from '../support/json.js';
import { displayPath } from '../support/paths.js';
import type { Layer } from './load.js';

/** These keys' paths are relative to the layer that writes them, so even the same text would run another script. */
const PATH_KEYS = ['run', 'use', 'with'];

const keysOf = (value: Json | undefined) => Object.keys(isObject(value) ? value : {});

/** These may have a `run` of their own. */
const hasForms = (hook: Json | undefined, key: string) =>
  ['on', 'clients'].includes(key) && isObject(valueAt(hook, [key]));

/** A layer and all that it extends, in the order in which they merge. */
function withExtended(layer: Layer, layers: readonly Layer[]): Layer[] {
  const below = (each: Layer): Layer[] => [each, ...each.extended.flatMap(below)];
  const ownLayers = new Set(below(layer));
  return layers.filter((each) => ownLayers.has(each));
}

/** What another layer does to a hook, where, and what to do instead of taking that out. */
type Interference = [verb: string, path: KeyPath, remedy?: string];

function interference(
  id: string,
  ownLayers: readonly Layer[],
  other: Layer,
  layers: readonly Layer[],
): Interference | undefined {
  const at = ['hooks', id];
  const given = (...path: string[]) =>
    ownLayers.map(({ value }) => valueAt(value, path)).findLast((value) => value !== undefined);
  const spec = valueAt(other.value, at);
  if (spec === false) return ['dropped', at];
  const key = keysOf(spec).find(
    (name) => PATH_KEYS.includes(name) || hasForms(spec, name) || !sameValue(valueAt(spec, [name]), given(...at, name)),
  );
  if (key) return [key === 'enabled' ? 'disabled' : 'changed', [...at, key]];
  const named = ownLayers.flatMap(({ value }) => keysOf(value.clients));
  const chosen = given(...at, 'dialect') ?? given(...at, 'clients');
  const limit = isObject(chosen) ? keysOf(chosen) : toList(chosen);
  const clients = (named.length > 0 ? named : [DEFAULT_CLIENT]).filter(
    (name) => given('clients', name) !== false && (limit.length === 0 || limit.includes(name)),
  );
  const dropped = clients.find((name) => valueAt(other.value, ['clients', name]) === false);
  if (dropped) return [`dropped with the client "${dropped}"`, ['clients', dropped]];
  // The default client counts only while no layer names any.
  const left = clients.find((name) => !layers.some(({ value }) => keysOf(value.clients).includes(name)));
  return left && keysOf(other.value.clients).length > 0
    ? [`dropped by naming only other clients than "${left}"`, ['clients'], `Add "${left}: {}" here`]
    : undefined;
}

export function checkRequired(layers: readonly Layer[]): void {
  for (const layer of layers) {
    const required = keysOf(layer.value.hooks).filter((id) => valueAt(layer.value, ['hooks', id, 'required']) === true);
    const ownLayers = required.length > 0 ? withExtended(layer, layers) : [];
    for (const id of required) {
      for (const other of layers.filter((each) => !ownLayers.includes(each))) {
        const [verb, path, remedy = 'Take this out'] = interference(id, ownLayers, other, layers) ?? [];
        if (!path) continue;
        const { file, line } = other.locate(path);
        throw new UserError(
          `hook "${id}" is required by the layer ${displayPath(layer.file)}, so it cannot be ${verb}. ${remedy}, or change that layer.`,
          { file, line },
        );
      }
    }
  }
}
