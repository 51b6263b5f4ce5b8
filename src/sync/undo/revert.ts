import { applyPatch, structuredPatch } from 'diff';
import { CLIENTS } from '../../clients/index.js';
import { FORMATS, formatByName } from '../../formats/format.js';
import { parseLive } from '../../formats/live-file.js';
import { decode, encodeLike } from '../../formats/read.js';
import { UserError } from '../../support/errors.js';
import { compact, isObject, type Json, type JsonObject, sameValue, valueAt } from '../../support/json.js';

// Takes one write back out of a file that has been edited since, and keeps those later edits.

/** One thing at three times. */
export interface Versions<T> {
  before: T | undefined;
  written: T | undefined;
  now: T | undefined;
}

const SETS = new Set(Object.values(CLIENTS).flatMap(({ sets }) => sets));
const isSet = (path: string[]) => SETS.has(path.join('.')) || (path.length === 2 && path[0] === 'hooks');
const without = (list: Json[], others: Json[]) =>
  list.filter((item) => !others.some((other) => sameValue(other, item)));

function revertValue({ before, written, now }: Versions<Json>, path: string[], lost: string[][]): Json | undefined {
  if (sameValue(before, written) || sameValue(now, before)) return now;
  if (sameValue(now, written)) return before;
  const present = [before, written, now].filter((value) => value !== undefined);
  if (present.every(isObject)) {
    const keys = new Set([now, before].flatMap((map) => Object.keys(map ?? {})));
    const part = (key: string) => ({
      before: valueAt(before, [key]),
      written: valueAt(written, [key]),
      now: valueAt(now, [key]),
    });
    return compact(Object.fromEntries([...keys].map((key) => [key, revertValue(part(key), [...path, key], lost)])));
  }
  if (isSet(path) && present.every(Array.isArray)) {
    const [first = [], then = [], last = []] = [before, written, now] as (Json[] | undefined)[];
    const [added, removed] = [without(then, first), without(first, then)];
    return [...without(last, added), ...without(removed, last)];
  }
  lost.push(path);
  return before;
}

function revertData(file: string, versions: Versions<Buffer>): { bytes: Buffer; isWhole: boolean } | undefined {
  const format = formatByName(file);
  if (!format) return undefined;
  const [before, written, now] = [versions.before, versions.written, versions.now].map((bytes) =>
    parseLive(bytes, file, format),
  );
  const values = [before, written, now].map((parsed) =>
    parsed?.state === 'sound' ? parsed.value : (parsed?.state === 'absent' || parsed?.state === 'blank') && {},
  );
  const [first, then, last] = values;
  if (!first || !then || !last || now?.state !== 'sound') return undefined;
  const lost: string[][] = [];
  const value = revertValue({ before: first, written: then, now: last }, [], lost) as JsonObject;
  const text = FORMATS[format].patch(now.text, value, { earlier: before?.state === 'sound' ? [before.text] : [] });
  if (!sameValue(FORMATS[format].parse(text, file), value)) return undefined;
  return { bytes: encodeLike(versions.now, text), isWhole: lost.length === 0 };
}

function revertText(file: string, { before, written, now }: Versions<Buffer>): Buffer | undefined {
  if (!written || !now) return undefined;

  const [from, to] = [decode(written, file), before ? decode(before, file) : ''];
  const patch = structuredPatch('', '', from, to, '', '', { context: 1, timeout: 2000 });
  const text = patch && applyPatch(decode(now, file), patch);
  return typeof text === 'string' ? encodeLike(now, text) : undefined;
}

/** The content that a file should get. `isWhole` is false when a later edit had to give way. */
export function revert(file: string, versions: Versions<Buffer>): { bytes: Buffer | undefined; isWhole: boolean } {
  const { before, written, now } = versions;
  if (!now || written?.equals(now) || before?.equals(now)) return { bytes: before, isWhole: true };
  try {
    const data = revertData(file, versions);
    if (data) return data;
    const text = formatByName(file) ? undefined : revertText(file, versions);
    if (text) return { bytes: text, isWhole: true };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
  return { bytes: before, isWhole: false };
}
