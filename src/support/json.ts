export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };
export type KeyPath = readonly (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function tryParseJson(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** One text for each value, whatever its key order. */
export function canonical(value: unknown): string {
  if (typeof value !== 'object') return JSON.stringify(value);
  return JSON.stringify(value, (_key, part) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  // Sorting the keys is slow, and equal values mostly have them in the same order.
  return JSON.stringify(a) === JSON.stringify(b) || canonical(a) === canonical(b);
}

/** The value at a path. Only own keys count, so `constructor` is a key like any other. */
export function valueAt(root: Json | undefined, path: KeyPath): Json | undefined {
  let value = root;
  for (const key of path) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

/** A copy with the key at `path` set, or removed when `value` is undefined. */
export function withValue(root: JsonObject, [key, ...rest]: readonly string[], value: Json | undefined): JsonObject {
  if (key === undefined) return root;
  const current = valueAt(root, [key]);
  if (rest.length > 0) {
    if (value === undefined && !isObject(current)) return root;
    return { ...root, [key]: withValue(isObject(current) ? current : {}, rest, value) };
  }
  if (value !== undefined) return { ...root, [key]: value };
  return Object.fromEntries(Object.entries(root).filter(([name]) => name !== key));
}

/** As `withValue` for each of many keys in turn, but with each map copied once. */
export function withValues(
  root: JsonObject,
  edits: Iterable<readonly [readonly string[], Json | undefined]>,
): JsonObject {
  const top = { ...root };
  const copies = new Set<Json>([top]);
  const set = (map: JsonObject, key: string, value: Json) =>
    // Plain assignment would take `__proto__` for the prototype.
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  for (const [path, value] of edits) {
    if (value === undefined && valueAt(top, path) === undefined) continue;
    let map = top;
    for (const key of path.slice(0, -1)) {
      const inner = valueAt(map, [key]);
      const copy = isObject(inner) && copies.has(inner) ? inner : { ...(isObject(inner) && inner) };
      copies.add(copy);
      set(map, key, copy);
      map = copy;
    }
    if (value === undefined) delete map[path.at(-1) ?? ''];
    else set(map, path.at(-1) ?? '', value);
  }
  return top;
}

export function startsWithPath(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => path[index] === key);
}

/** Every value that is not a map with keys of its own, by path. */
export function leaves(root: JsonObject, prefix: readonly string[] = []): [string[], Json][] {
  return Object.entries(root).flatMap(([key, value]): [string[], Json][] =>
    isObject(value) && Object.keys(value).length > 0 ? leaves(value, [...prefix, key]) : [[[...prefix, key], value]],
  );
}

export function uniqueValues<T>(values: readonly T[]): T[] {
  return [...new Map(values.map((value) => [canonical(value), value])).values()];
}

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function toList<T>(value: T | T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

/** Drops the keys whose value is undefined. */
export function compact(fields: Record<string, Json | undefined>): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as JsonObject;
}

export function mapValues<From, To>(
  map: Readonly<Partial<Record<string, From>>>,
  change: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value as From)]));
}

/** A copy with the value at `path` replaced, or removed when `value` is undefined. The path may lead through lists. */
export function withItem(root: Json, [key, ...rest]: KeyPath, value: Json | undefined): Json {
  const inner = key === undefined ? undefined : valueAt(root, [key]);
  if (inner === undefined) return root;
  const next = rest.length > 0 ? withItem(inner, rest, value) : value;
  if (Array.isArray(root)) return next === undefined ? root.toSpliced(Number(key), 1) : root.with(Number(key), next);
  return withValue(root as JsonObject, [String(key)], next);
}
