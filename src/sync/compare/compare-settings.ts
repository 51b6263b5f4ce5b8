import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import { type DesiredData, type DesiredOverrides, type Pin, wantedValues } from '../../model/desired.js';
import { formatDotted } from '../../support/dotted.js';
import {
  canonical,
  isObject,
  type Json,
  type JsonObject,
  type KeyPath,
  leaves,
  sameValue,
  startsWithPath,
  uniqueValues,
  valueAt,
} from '../../support/json.js';
import { type ImpliedPin, impliedPins } from './outranking.js';

const indexes = new WeakMap<Json[], Set<string>>();

/** A set may have thousands of members, so each is indexed once. */
export function hasMember(list: Json | undefined, member: Json): boolean {
  if (!Array.isArray(list)) return false;
  const index = indexes.get(list) ?? new Set(list.map(canonical));
  indexes.set(list, index);
  return index.has(canonical(member));
}

const overlaps = (a: KeyPath, b: KeyPath) => startsWithPath(a, b) || startsWithPath(b, a);

/** Marks the change of a key that is held for a pin's sake. */
function forPin({ outranks }: ImpliedPin, change: Change): Change {
  const { target } = change;
  return target.type === 'key' ? { ...change, target: { ...target, outranks } } : change;
}

/** How a live file's keys and set members differ from the baseline's. Hooks are compared elsewhere. */
export function compareSettings(desired: DesiredData, live: JsonObject, last: DesiredData | undefined): Change[] {
  const client = desired.client && CLIENTS[desired.client];
  const implied = impliedPins(desired, live);
  const before = wantedValues(last && { ...last, pins: [...last.pins, ...impliedPins(last, live)] });
  const isSet = (path: string[]) => Boolean(client?.sets.includes(path.join('.')));
  const about = (path: string[]) => ({ file: desired.path, key: formatDotted(path), pinned: false, kept: false });

  function compareKey(path: string[], baseline: Json | undefined, pinned: boolean): Change[] {
    const value = valueAt(live, path);
    if (sameValue(value, baseline)) return [];
    const kind = value === undefined ? 'missing' : baseline === undefined ? 'extra' : 'changed';
    const origin = sameValue(value, valueAt(before, path)) ? 'baseline' : 'live';
    const both = origin === 'live' &&
      last &&
      !sameValue(baseline, valueAt(before, path)) && { bothMoved: true as const };
    const target = { type: 'key', path, value: baseline } as const;
    return [{ ...about(path), kind, pinned, baseline, live: value, origin, ...both, target }];
  }

  function compareSetting([path, baseline]: [string[], Json]): Change[] {
    // Text or a list in the place of a whole section is one change, which shows what a restore would replace.
    const section = path
      .map((_, length) => path.slice(0, length))
      .find((prefix) => valueAt(live, prefix) !== undefined && !isObject(valueAt(live, prefix)));
    if (section) return compareKey(section, valueAt(wantedValues(desired), section), false);
    const value = valueAt(live, path);
    if (isObject(baseline) && isObject(value)) return [];
    if (
      !isSet(path) ||
      !Array.isArray(baseline) ||
      (!Array.isArray(value) && (value !== undefined || baseline.length === 0))
    ) {
      return compareKey(path, baseline, false);
    }
    return uniqueValues(baseline)
      .filter((member) => !hasMember(value, member))
      .map((member) => {
        const origin = hasMember(valueAt(before, path), member) ? 'live' : 'baseline';
        return { ...about(path), kind: 'missing', baseline: member, origin, target: { type: 'member', path } };
      });
  }

  /** What the baseline once named, and nobody has edited since, leaves the file with it. */
  const extra = (path: string[], value: Json, retired: boolean, type: 'key' | 'member'): Change => ({
    ...about(path),
    kind: 'extra',
    live: value,
    origin: retired ? 'baseline' : 'live',
    kept: !retired && desired.mode === 'merge',
    target: { type, path },
  });

  const named = leaves(desired.settings);
  const pinPaths = [...desired.pins, ...implied].map(({ path }) => path);
  const unmanaged = [
    ...(desired.entries ? [['hooks']] : []),
    ...(client?.records ?? []).map((path) => path.split('.')),
  ];

  function findExtras([path, value]: [string[], Json]): Change[] {
    if (unmanaged.some((prefix) => startsWithPath(path, prefix)) || pinPaths.some((pin) => overlaps(pin, path)))
      return [];
    const wanted = valueAt(desired.settings, path);
    if (isSet(path) && Array.isArray(value) && value.length > 0 && (wanted === undefined || Array.isArray(wanted))) {
      const extras = uniqueValues(value).filter((member) => !hasMember(wanted, member));
      return extras.map((member) => extra(path, member, hasMember(valueAt(before, path), member), 'member'));
    }
    const isWithinValue = path.some((_, length) => {
      const outer = valueAt(desired.settings, path.slice(0, length));
      return outer !== undefined && !isObject(outer);
    });
    const isNamed = wanted !== undefined || isWithinValue;
    return isNamed ? [] : [extra(path, value, sameValue(value, valueAt(before, path)), 'key')];
  }

  const unpinned = named.filter(
    ([path, value]) =>
      !pinPaths.some((pin) => startsWithPath(path, pin) || (startsWithPath(pin, path) && !isObject(value))),
  );
  return [
    ...desired.pins.flatMap(({ path, value }) => compareKey(path, value ?? undefined, true)),
    ...implied.flatMap((pin) =>
      compareKey(pin.path, pin.value ?? undefined, true).map((change) => forPin(pin, change)),
    ),
    ...uniqueValues(unpinned.flatMap(compareSetting)),
    ...leaves(live).flatMap(findExtras),
  ];
}

/** The values in a higher-ranking file that would beat a pin. */
export function compareOverrides(desired: DesiredOverrides, live: JsonObject): Change[] {
  function compare({ path, value: pinned }: Pin): Change[] {
    const value = valueAt(live, path);
    if (value === undefined || sameValue(value, pinned)) return [];
    const kind = pinned === null ? 'extra' : 'changed';
    const target = { type: 'key', path } as const;
    return [
      {
        file: desired.path,
        key: formatDotted(path),
        kind,
        pinned: true,
        baseline: pinned ?? undefined,
        live: value,
        origin: 'live',
        kept: false,
        target,
      },
    ];
  }
  return [
    ...desired.pins.flatMap(compare),
    ...impliedPins(desired, live).flatMap((pin) => compare(pin).map((change) => forPin(pin, change))),
  ];
}
