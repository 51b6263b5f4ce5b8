import type { JsonObject } from '../support/json.js';
import { jsoncFormat, jsonFormat } from './json.js';
import { tomlFormat } from './toml.js';

export interface Format {
  /** Throws a UserError with the line and column. */
  parse(text: string, file: string): JsonObject;
  /** Text for a new value that keeps the old text's layout, key order and comments. */
  patch(text: string, value: JsonObject): string;
}

export const FORMATS = { json: jsonFormat, jsonc: jsoncFormat, toml: tomlFormat } satisfies Record<string, Format>;
export type FormatName = keyof typeof FORMATS;
