import type { Change } from '../../model/change.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import type { Plan } from '../../plan/compile.js';
import { formatDotted, parseDotted } from '../../support/dotted.js';
import {
  isObject,
  type Json,
  type JsonObject,
  sameValue,
  startsWithPath,
  valueAt,
  withValue,
} from '../../support/json.js';
import { displayPath } from '../../support/paths.js';

/** An edit of the value of the user's own baseline file, or why there can be none. */
export type Promotion = { edit(own: JsonObject): JsonObject } | { reason: string };

interface Setting {
  plan: Plan;
  desired: DesiredData | DesiredOverrides;
  section: string[];
  /** What the live file holds now. */
  file: JsonObject | undefined;
}

const listAt = (root: JsonObject, path: string[]): Json[] => {
  const list = valueAt(root, path);
  return Array.isArray(list) ? list : [];
};

/** The last inherited layer for which `test` holds of its value at a path. */
function inheritedFrom({ baseline }: Plan, path: string[], test: (value: Json) => boolean): string | undefined {
  const layer = baseline.layers.slice(0, -1).findLast(({ value }) => {
    const found = valueAt(value, path);
    return found !== undefined && test(found);
  });
  return layer && displayPath(layer.file);
}

/** Layers merge maps by key, so an upper one cannot take a key away. */
function dropsKey(lower: Json, upper: Json | undefined): boolean {
  if (!isObject(lower) || !isObject(upper)) return false;
  return Object.entries(lower).some(([key, part]) => !Object.hasOwn(upper, key) || dropsKey(part, upper[key]));
}

/** Removes a key from `settings`, with the maps that it leaves empty and that the live file lacks too. */
function withoutSetting(own: JsonObject, { section, file }: Setting, path: string[]): JsonObject {
  const at = (keys: string[]) => [...section, 'settings', ...keys];
  let rest = withValue(own, at(path), undefined);
  for (let parent = path.slice(0, -1); parent.length > 0; parent = parent.slice(0, -1)) {
    if (!sameValue(valueAt(rest, at(parent)), {}) || valueAt(file, parent) !== undefined) break;
    rest = withValue(rest, at(parent), undefined);
  }
  return rest;
}

function promotePin({ plan, section }: Setting, path: string[], value: Json): Promotion {
  const pins = valueAt(plan.baseline.value as JsonObject, [...section, 'pins']);
  const spelt = Object.keys(isObject(pins) ? pins : {}).find((key) => sameValue(parseDotted(key), path));
  const at = [...section, 'pins', spelt ?? formatDotted(path)];
  const layer = inheritedFrom(plan, at, (lower) => dropsKey(lower, value));
  if (layer) return { reason: `it lacks a key that the pin in ${layer} has. Remove the key there` };
  return { edit: (own) => withValue(own, at, value) };
}

function promoteKey(setting: Setting, path: string[], live: Json | undefined): Promotion {
  const { plan, desired, section } = setting;
  const at = [...section, 'settings', ...path];
  if (desired.pins.some((pin) => sameValue(pin.path, path))) return promotePin(setting, path, live ?? null);
  if (desired.kind === 'overrides') return { reason: 'it is no longer pinned, so it can go back into that file' };
  const pin = desired.pins.find((other) => startsWithPath(path, other.path) || startsWithPath(other.path, path));
  if (pin) return { reason: `the pin ${formatDotted(pin.path)} would override it. Change that pin` };
  if (live !== undefined) return { edit: (own) => withValue(own, at, live) };
  // Only a pin can say that an inherited key must be absent.
  if (inheritedFrom(plan, at, () => true)) return promotePin(setting, path, null);
  return { edit: (own) => withoutSetting(own, setting, path) };
}

function promoteMember(setting: Setting, path: string[], { kind, baseline, live }: Change): Promotion {
  const { plan, desired, section, file } = setting;
  const at = [...section, 'settings', ...path];
  const pin = desired.pins.find((other) => startsWithPath(path, other.path));
  if (pin) return { reason: `the pin ${formatDotted(pin.path)} would override it. Change that pin` };
  if (kind === 'extra') return { edit: (own) => withValue(own, at, [...listAt(own, at), live ?? null]) };
  const layer = inheritedFrom(
    plan,
    at,
    (list) => Array.isArray(list) && list.some((item) => sameValue(item, baseline)),
  );
  if (layer) return { reason: `it comes from ${layer}, and sets are united. Remove it there, or pin the whole list` };
  return {
    edit(own) {
      const rest = listAt(own, at).filter((item) => !sameValue(item, baseline));
      return rest.length === 0 && valueAt(file, path) === undefined
        ? withoutSetting(own, setting, path)
        : withValue(own, at, rest);
    },
  };
}

/** Makes the baseline say what the live side of a key or a set member says. */
export function promoteSetting(setting: Setting, change: Change, path: string[]): Promotion {
  return change.target.type === 'member'
    ? promoteMember(setting, path, change)
    : promoteKey(setting, path, change.live);
}
