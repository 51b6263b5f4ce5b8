import { applyPatch, structuredPatch } from 'diff';
import { CLIENTS } from '../clients/index.js';
import { FORMATS, formatByName } from '../formats/format.js';
import { decode, encode } from '../formats/read.js';
import { UserError } from '../support/errors.js';
import { compact, isObject, type Json, type JsonObject, sameValue, valueAt } from '../support/json.js';
import { parseLive } from './live.js';

// Takes one write back out of a file that has been edited since, and keeps those later edits.

/** One thing at three times. */
export interface Versions<T> {
  before: T | undefined;
  written: T | undefined;
  now: T | undefined;
}

const SETS = new Set(Object.values(CLIENTS).flatMap(({ sets }) => sets));
const isSet = (path: string[]) => SETS.has(path.join('.')) || (path.length === 2 && path[0] === 'hooks');
const lacks = (list: Json[]) => (item: Json) => !list.some((other) => sameValue(other, item));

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
    return [...last.filter(lacks(then.filter(lacks(first)))), ...first.filter(lacks(then)).filter(lacks(last))];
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
    parsed?.state === 'sound' ? parsed.value : parsed?.state === 'absent' && {},
  );
  const [first, then, last] = values;
  if (!first || !then || !last || now?.state !== 'sound') return undefined;
  const lost: string[][] = [];
  const value = revertValue({ before: first, written: then, now: last }, [], lost) as JsonObject;
  const text = FORMATS[format].patch(now.text, value);
  if (!sameValue(FORMATS[format].parse(text, file), value)) return undefined;
  return { bytes: encode(text, now.encoding), isWhole: lost.length === 0 };
}

function revertText(file: string, { before, written, now }: Versions<Buffer>): Buffer | undefined {
  if (!written || !now) return undefined;
  const current = decode(now, file);
  const [from, to] = [decode(written, file).text, before ? decode(before, file).text : ''];
  const patch = structuredPatch('', '', from, to, '', '', { context: 1, timeout: 2000 });
  const text = patch && applyPatch(current.text, patch);
  return typeof text === 'string' ? encode(text, current.encoding) : undefined;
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
