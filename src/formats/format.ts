import type { FormatName } from '../model/desired.js';
import type { JsonObject } from '../support/json.js';
import { extname } from '../support/path.js';
import { jsoncFormat, jsonFormat, jwccFormat } from './json.js';
import { tomlFormat } from './toml.js';
import type { TypeHints } from './toml-types.js';

export interface Format {
  /** Throws a UserError with the line and column. */
  parse(text: string, file: string): JsonObject;
  /** Text for a new value that keeps the old text's layout, key order and comments. */
  patch(text: string, value: JsonObject, hints?: TypeHints): string;
}

export const FORMATS: Record<FormatName, Format> = {
  json: jsonFormat,
  jsonc: jsoncFormat,
  jwcc: jwccFormat,
  toml: tomlFormat,
};

/** For a file that no client describes. Many `.json` files have comments, so those are allowed here. */
export function formatByName(file: string): FormatName | undefined {
  const extension = extname(file).toLowerCase();
  if (extension === '.toml') return 'toml';
  return extension === '.json' || extension === '.jsonc' ? 'jsonc' : undefined;
}
