// The other keys of a file that would keep a pin from having its effect.

import { beatsPin } from '../../clients/common/rivals.js';
import { CLIENTS } from '../../clients/index.js';
import type { Rival } from '../../clients/types/config.js';
import type { ClientId } from '../../model/clients.js';
import type { DesiredData, DesiredOverrides, Pin } from '../../model/desired.js';
import { isObject, type Json, type JsonObject, startsWithPath, valueAt, withValues } from '../../support/json.js';

/** The paths that a pattern stands for in a value. */
export function pathsIn(value: Json | undefined, [key, ...rest]: string[]): string[][] {
  if (key === undefined) return value === undefined ? [] : [[]];
  const keys = key === '*' ? Object.keys(isObject(value) ? value : {}) : [key];
  return keys.flatMap((each) => pathsIn(valueAt(value, [each]), rest).map((path) => [each, ...path]));
}

const keysIn = (root: JsonObject, pattern: string) =>
  pathsIn(root, pattern.split('.')).map((path) => ({ path, value: valueAt(root, path) ?? null }));

/** A rival's keys in a file, with their values. */
export const rivalKeys = ({ key }: Rival, file: JsonObject) => (key ? keysIn(file, key) : []);

/** Each pinned value that has a rival, also inside a pinned map. A key that must be absent has no value to outrank. */
export function contestedPins(client: ClientId, pins: readonly Pin[]): { pin: Pin; rival: Rival }[] {
  const pinned = withValues(
    {},
    pins.map(({ path, value }) => [path, value ?? undefined]),
  );
  return CLIENTS[client].rivals.flatMap((rival) => keysIn(pinned, rival.pin).map((pin) => ({ pin, rival })));
}

export const isPinned = (pins: readonly Pin[], path: string[]) => pins.some((pin) => startsWithPath(path, pin.path));

/** A key that is held for the sake of a pin. */
export interface ImpliedPin extends Pin {
  outranks: string[];
}

/** What a file's rival keys must be for its pins to have their effect. One that the baseline asks for is left as it is. */
export function impliedPins(desired: DesiredData | DesiredOverrides, live: JsonObject): ImpliedPin[] {
  const { client, pins, kind, profile } = desired;
  const implied = (client ? contestedPins(client, pins) : []).flatMap(({ pin, rival }) => {
    if (rival.stays?.(live) || (rival.from === 'above' && kind === 'data')) return [];
    return rivalKeys(rival, live).flatMap(({ path, value }): ImpliedPin[] => {
      const named = kind === 'data' ? valueAt(desired.settings, path) : undefined;
      if (isPinned(pins, path) || (named !== undefined && beatsPin(rival, named, pin.value))) return [];
      // In the user's file a model may go by its own key alone, so that takes the pin's value and stays.
      const carried = rival.isPerModel && profile ? pin.value : undefined;
      if (carried === undefined && !beatsPin(rival, value, pin.value)) return [];
      return [{ path, value: named ?? carried ?? null, outranks: pin.path }];
    });
  });
  return [...new Map(implied.map((each) => [each.path.join('\0'), each])).values()];
}
