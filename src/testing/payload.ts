import { readFileSync } from 'node:fs';
import { FORMATS } from '../formats/format.js';
import { readText } from '../formats/read.js';
import { parseDotted } from '../support/dotted.js';
import { UserError } from '../support/errors.js';
import { type JsonObject, tryParseJson, valueAt, withValue } from '../support/json.js';
import { resolve } from '../support/path.js';

/** A payload from a file, or from stdin for `-`. */
export function readPayload(name: string): JsonObject {
  const file = name === '-' ? 'stdin' : resolve(name);
  const text = name === '-' ? readFileSync(0, 'utf8') : readText(file);
  if (text === undefined) throw new UserError('no such file.', { file });
  return FORMATS.json.parse(text, file);
}

/** Applies `--set tool_input.command=ls`. A value is JSON if it parses, unless it replaces a string. */
export function withSettings(payload: JsonObject, settings: readonly string[]): JsonObject {
  return settings.reduce((value, setting) => {
    const [, key = '', text = ''] = /^([^=]+)=(.*)$/s.exec(setting) ?? [];
    const path = parseDotted(key);
    if (!path) throw new UserError(`--set takes FIELD=VALUE, such as tool_input.command=ls, and got "${setting}".`);
    const parsed = typeof valueAt(value, path) === 'string' ? undefined : tryParseJson(text);
    return withValue(value, path, parsed === undefined ? text : parsed);
  }, payload);
}
