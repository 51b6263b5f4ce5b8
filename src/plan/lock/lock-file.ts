// `.hookctl/lock.json` is committed, and lists what the baseline generated. With it any clone can tell what has left
// the baseline from what somebody added to a live file. Its text depends on the baseline and its layers alone.

import { parse } from 'jsonc-parser';
import { decode } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { UserError } from '../../support/errors.js';
import { canonical, compact, isObject, type Json, toList, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { shortHash } from '../../support/paths.js';

const LOCK_VERSION = 1;
const CONFLICT_MARKER = /^(<{7}|\|{7}|={7}|>{7})( .*)?\r?$/gm;

/**
 * A client, an outside layer, or one item in a file. Values are digests, except a set's members, which reviewers want
 * to read.
 */
export interface LockItem {
  client?: string;
  /** Relative to the project's root. */
  file?: string;
  key?: string;
  value?: string;
  member?: Json;
  /**
   * A hook's plain entry. `file` is always the file with hookctl's entries, even if the entry is in another of the
   * client's files.
   */
  hook?: string;
  /** A template's text, as a marked block or as the whole file. */
  block?: string;
  text?: string;
  layer?: string;
  version?: string;
  digest?: string;
}

/** The items, by their lines. */
export type Lock = ReadonlyMap<string, LockItem>;

export const lockPath = ({ folder }: Scope) => join(folder, 'lock.json');

export const digestOf = (value: unknown) => shortHash(canonical(value));

export function lineOf({
  client,
  file,
  key,
  value,
  member,
  hook,
  block,
  text,
  layer,
  version,
  digest,
}: LockItem): string {
  return JSON.stringify(compact({ client, file, key, value, member, hook, block, text, layer, version, digest }));
}

export const lockOf = (items: Iterable<LockItem>): Lock => new Map([...items].map((item) => [lineOf(item), item]));

/**
 * Hooks keep the baseline's order and are never on the last line, so that additions on two branches do not conflict.
 * Layers have a key of their own, which older releases ignore.
 */
export function printLock(lock: Lock): string {
  const linesOf = (isOfKind: (item: LockItem) => unknown) =>
    [...lock].flatMap(([line, item]) => (isOfKind(item) ? `    ${line}` : []));
  const lines = [
    ...linesOf(({ hook, client, layer }) => !hook && !client && !layer).sort(),
    ...linesOf(({ hook }) => hook),
    ...linesOf(({ hook, client }) => client && !hook),
  ];
  const listOf = (key: string, items: string[]) => `  "${key}": [\n${items.join(',\n')}\n  ]`;
  const layers = linesOf(({ layer }) => layer).sort();
  const lists = [...(layers.length > 0 ? [listOf('layers', layers)] : []), listOf('generated', lines)];
  return `{\n  "version": ${LOCK_VERSION},\n${lists.join(',\n')}\n}\n`;
}

/** Reads as much as possible. In a merge conflict both sides are read, since either may have generated a value. */
export function parseLock(bytes: Buffer | undefined, file: string): { lock: Lock; isSound: boolean } {
  const text = bytes ? decode(bytes, file) : '';
  const errors: [] = [];
  const root = tryParseJson(text) ?? parse(text.replace(CONFLICT_MARKER, ''), errors);
  const version = valueAt(root, ['version']);
  if (typeof version === 'number' && version > LOCK_VERSION)
    throw new UserError('a newer hookctl wrote this file, so it is left as it is. Upgrade hookctl.', { file });
  const items = ['layers', 'generated'].flatMap((key) => toList(valueAt(root, [key])));
  const lock = lockOf(items.filter(isObject) as LockItem[]);
  return { lock, isSound: errors.length === 0 && text.search(CONFLICT_MARKER) < 0 };
}
