import { type JsonObject, valueAt } from '../../support/json.js';
import type { IgnoredSetting } from '../types/diagnostics.js';

/** Which of the space-separated dotted paths in `keys` a file has. */
export function ignoredAmong(value: JsonObject, keys: string, fix: string): IgnoredSetting[] {
  const paths = keys.split(/\s+/).map((key) => key.split('.'));
  return paths.filter((path) => valueAt(value, path) !== undefined).map((path) => ({ path, fix }));
}

export const TO_USER = 'Move it to your own settings, or to your user baseline.';
