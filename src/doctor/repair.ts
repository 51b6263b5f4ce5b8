import type { Scope } from '../model/plan.js';
import { realPath } from '../support/files.js';
import { type Json, type JsonObject, type KeyPath, sameValue, valueAt } from '../support/json.js';
import { homeFolder, isInside } from '../support/paths.js';
import { duplicateKeys } from './duplicate-keys.js';
import type { Repair } from './finding.js';
import type { ClientFile } from './hooks.js';

/** A project's doctor changes nothing outside the project, not even through a link. */
export function isWithinReach(scope: Scope, { file }: Repair): boolean {
  return isInside(scope.kind === 'user' ? realPath(homeFolder()) : scope.root, realPath(file));
}

/** Sets one value of a client's file. Not in a plugin, and not where rewriting could drop a duplicate key. */
export function jsonRepair(source: ClientFile, path: KeyPath, value: Json, summary: string): Repair | undefined {
  if (source.plugin || source.format === 'toml' || duplicateKeys(source.text).length > 0) return undefined;
  const seen = valueAt(source.value, path);
  const edit = (root: JsonObject) => {
    // After another repair of the same value, this one waits for the next round.
    if (sameValue(valueAt(root, path), seen))
      Object.assign(valueAt(root, path.slice(0, -1)) ?? {}, { [String(path.at(-1))]: value });
  };
  return { kind: 'json', file: source.path, summary, edit };
}
