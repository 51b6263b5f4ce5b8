import type { Change } from '../../model/change.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import type { Plan } from '../../plan/compile.js';
import { formatDotted, parseDotted } from '../../support/dotted.js';
import {
  groupBy,
  isObject,
  type Json,
  type JsonObject,
  sameValue,
  startsWithPath,
  toList,
  uniqueValues,
  valueAt,
  withValue,
  withValues,
} from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { withoutHusks } from '../compare/apply-changes.js';
import { hasMember } from '../compare/compare-settings.js';
import { isPinned } from '../compare/outranking.js';
import { isProtection, protectionOf, withoutProtection } from '../protection.js';

/** One edit of the value of the user's own baseline file. */
export type BaselineEdit = {
  at: string[];
  /** Whether a map or list that the edit leaves empty should stay. By default it does. */
  stays?(at: string[]): boolean;
} & ({ set: Json | undefined } | { add: Json } | { drop: Json });

export type Promotion = { edit: BaselineEdit } | { reason: string };

interface Setting {
  plan: Plan;
  desired: DesiredData | DesiredOverrides;
  section: string[];
  /** What the live file holds now. */
  file: JsonObject | undefined;
}

/** Where a value that passes `test` is inherited from: a lower layer, or for a profile the client's own section. */
function inheritedFrom({ plan, section }: Setting, path: string[], test: (value: Json) => boolean): string | undefined {
  const { layers } = plan.baseline;
  const holds = (root: Json, at: string[]) => {
    const found = valueAt(root, [...at, ...path]);
    return found !== undefined && test(found);
  };
  const layer = layers.slice(0, -1).findLast(({ value }) => holds(value, section));
  if (layer) return displayPath(layer.file);
  const isCommon = section[2] === 'profiles' && layers.some(({ value }) => holds(value, section.slice(0, 2)));
  return isCommon ? 'the section that all profiles share' : undefined;
}

/** Layers merge maps by key, so an upper one cannot take a key away. */
function dropsKey(lower: Json, upper: Json | undefined): boolean {
  if (!isObject(lower) || !isObject(upper)) return false;
  return Object.entries(lower).some(([key, part]) => !Object.hasOwn(upper, key) || dropsKey(part, upper[key]));
}

/** An emptied map or list under `settings` goes, unless the live file has it. */
function emptiesLike({ section, file }: Setting): BaselineEdit['stays'] {
  return (at) => at.length <= section.length + 1 || valueAt(file, at.slice(section.length + 1)) !== undefined;
}

function promotePin({ plan, section }: Setting, path: string[], value: Json): Promotion {
  const pins = valueAt(plan.baseline.value as JsonObject, [...section, 'pins']);
  const spelt = Object.keys(isObject(pins) ? pins : {}).find((key) => sameValue(parseDotted(key), path));
  const at = [...section, 'pins', spelt ?? formatDotted(path)];
  const layer = plan.baseline.layers
    .slice(0, -1)
    .findLast((lower) => dropsKey(valueAt(lower.value, at) ?? null, value));
  if (layer) return { reason: `it lacks a key that the pin in ${displayPath(layer.file)} has. Remove the key there` };
  return { edit: { at, set: value } };
}

function promoteKey(setting: Setting, path: string[], live: Json | undefined): Promotion {
  const { desired, section } = setting;
  if (desired.pins.some((pin) => sameValue(pin.path, path))) return promotePin(setting, path, live ?? null);
  if (desired.kind === 'overrides') return { reason: 'it is no longer pinned, so it can go back into that file' };
  const pin = desired.pins.find((other) => startsWithPath(path, other.path) || startsWithPath(other.path, path));
  if (pin) return { reason: `the pin ${formatDotted(pin.path)} would override it. Change that pin` };
  // Only a pin can say that an inherited key must be absent.
  if (live === undefined && inheritedFrom(setting, ['settings', ...path], () => true))
    return promotePin(setting, path, null);
  return { edit: { at: [...section, 'settings', ...path], set: live, stays: emptiesLike(setting) } };
}

function promoteMember(setting: Setting, path: string[], { kind, baseline = null, live = null }: Change): Promotion {
  const at = [...setting.section, 'settings', ...path];
  const pin = setting.desired.pins.find((other) => startsWithPath(path, other.path));
  if (pin) return { reason: `the pin ${formatDotted(pin.path)} would override it. Change that pin` };
  if (kind === 'extra') return { edit: { at, add: live } };
  const source = inheritedFrom(setting, ['settings', ...path], (list) => hasMember(list, baseline));
  if (source) return { reason: `it comes from ${source}, and sets are united. Remove it there, or pin the whole list` };
  return { edit: { at, drop: baseline, stays: emptiesLike(setting) } };
}

/** Makes the baseline say what the live side of a key or a set member says. */
export function promoteSetting(setting: Setting, change: Change, path: string[]): Promotion {
  const { target, live } = change;
  if (isProtection(change, setting.desired))
    return { reason: `hookctl adds this rule to protect its files. To do without, give the baseline "protect: false"` };
  if (target.type === 'member') return promoteMember(setting, path, change);
  // A key that was reset for outranking a pin is left alone once it is pinned itself.
  if (target.type === 'key' && target.outranks && !isPinned(setting.desired.pins, path))
    return promotePin(setting, path, live ?? null);
  const own = withoutProtection(withValue({}, path, live), protectionOf(setting.desired));
  return promoteKey(setting, path, valueAt(own, path));
}

/** The value that these edits of one place leave there. */
function editedValue(old: Json | undefined, edits: readonly BaselineEdit[]): Json | undefined {
  const last = edits.at(-1);
  if (!last || 'set' in last) return last?.set;
  const dropped = edits.flatMap((edit) => ('drop' in edit ? [edit.drop] : []));
  const kept = toList(old ?? undefined).filter((member) => !hasMember(dropped, member));
  const added = uniqueValues(edits.flatMap((edit) => ('add' in edit ? [edit.add] : [])));
  const members = [...kept, ...added.filter((member) => !hasMember(kept, member))];
  return members.length > 0 || last.stays?.(last.at) ? members : undefined;
}

/** Makes any number of edits in one pass. */
export function withEdits(own: JsonObject, edits: readonly BaselineEdit[]): JsonObject {
  const places = [...groupBy(edits, ({ at }) => formatDotted(at)).values()].flatMap((alike) => {
    const last = alike.at(-1);
    return last ? { ...last, value: editedValue(valueAt(own, last.at), alike) } : [];
  });
  const edited = withValues(
    own,
    places.map(({ at, value }) => [at, value]),
  );
  const removed = new Map(
    places.filter(({ value }) => value === undefined).map((place) => [formatDotted(place.at.slice(0, -1)), place]),
  );
  return [...removed.values()].reduce((root, { at, stays = () => true }) => withoutHusks(root, [at], stays), edited);
}
