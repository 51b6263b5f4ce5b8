import { parse as parseToml, patch as patchToml } from '@decimalturn/toml-patch';
import { UserError } from '../support/errors.js';
import { isObject, type Json, type JsonObject, sameValue, valueAt, withValue } from '../support/json.js';
import { checkDepth } from './json.js';
import { keepHeadings, restoreComments } from './toml-comments.js';
import { type TypeHints, toJson, unmarkFloats, withTypes } from './toml-types.js';

const read = (text: string) => toJson(parseToml(text)) as JsonObject;
const patchOnce = (text: string, value: JsonObject, hints: TypeHints) =>
  unmarkFloats(patchToml(text, withTypes(text, value, hints)));

function changedPaths(old: JsonObject, value: JsonObject): string[][] {
  return [...new Set([...Object.keys(old), ...Object.keys(value)])].flatMap((key) => {
    const [before, after] = [valueAt(old, [key]), valueAt(value, [key])];
    if (isObject(before) && isObject(after)) return changedPaths(before, after).map((path) => [key, ...path]);
    return sameValue(before, after) ? [] : [[key]];
  });
}

/** toml-patch fails on some edits of inline tables, but can change one key at a time: removed, empty, then filled. */
function patchByKeys(text: string, value: JsonObject, { earlier = [], floats }: TypeHints): string {
  const set = (source: string, path: string[], part?: Json) =>
    patchOnce(source, withValue(read(source), path, part), { earlier: [text, ...earlier], floats });
  return changedPaths(read(text), value).reduce((source, path) => {
    const part = valueAt(value, path);
    return [undefined, ...(Array.isArray(part) ? [[]] : []), part].reduce<string>(
      (last, step) => set(last, path, step),
      source,
    );
  }, text);
}

function patch(text: string, value: JsonObject, hints: TypeHints = {}): string {
  for (const attempt of [patchOnce, patchByKeys]) {
    try {
      const patched = attempt(text, value, hints);
      const tidied = restoreComments(text, keepHeadings(text, patched));
      const correct = [tidied, patched].find((candidate) => sameValue(read(candidate), value));
      if (correct !== undefined) return correct;
    } catch {
      // Try the next strategy.
    }
  }
  throw new UserError('hookctl cannot make this change to a TOML file without changing other values. Make it by hand.');
}

export const tomlFormat = {
  parse(text: string, file: string): JsonObject {
    checkDepth(text, file);
    try {
      return read(text);
    } catch (error) {
      const { message, line, column } = error as Error & { line?: number; column?: number };
      throw new UserError(`not valid TOML: ${message.split('\n').at(-1)}.`, { file, line, column });
    }
  },
  patch,
};
