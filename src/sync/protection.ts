// Tells the rules that protect hookctl's files from those that the user wrote.

import { baselineCandidates } from '../baseline/find.js';
import type { ClientConfig } from '../clients/types/config.js';
import type { Change } from '../model/change.js';
import type { DesiredFile } from '../model/desired.js';
import type { Scope } from '../model/plan.js';
import { protectionFor } from '../plan/protection.js';
import { appliedFile } from '../store/applied.js';
import { vendorFolder } from '../store/scope.js';
import { isSamePath } from '../support/files.js';
import { type JsonObject, leaves, toList, valueAt, withValue } from '../support/json.js';
import { join } from '../support/path.js';
import { withoutHusks } from './compare/apply-changes.js';
import { hasMember } from './compare/compare-settings.js';

export const protectionOf = (desired: DesiredFile | undefined): JsonObject =>
  (desired?.kind === 'data' && desired.protection) || {};

/** Whether a change is the loss of one such rule, or its first writing. */
export const isProtection = ({ target, baseline }: Change, desired: DesiredFile | undefined) =>
  target.type === 'member' && hasMember(valueAt(protectionOf(desired), target.path), baseline ?? null);

/** A file's value without these rules, and without the lists and maps that only they filled. What `own` has stays. */
export function withoutProtection(root: JsonObject, rules: JsonObject, own: JsonObject = {}): JsonObject {
  const stays = (path: string[]) => valueAt(own, path) !== undefined;
  return leaves(rules).reduce((value, [path, members]) => {
    const list = toList(valueAt(value, path));
    const rest = list.filter((member) => !hasMember(members, member) || hasMember(valueAt(own, path), member));
    if (rest.length === list.length) return value;
    if (rest.length > 0 || stays(path)) return withValue(value, path, rest);
    return withoutHusks(withValue(value, path, undefined), [path], stays);
  }, root);
}

/** The same for a file whose baseline may be gone, as far as this machine's records and the usual names tell. */
export function withoutEarlierProtection(
  root: JsonObject,
  file: string,
  client: ClientConfig,
  scope: Scope,
): JsonObject {
  const states = Object.values(appliedFile(scope).peek()?.files ?? {});
  const recorded = protectionOf(states.find(({ applied }) => isSamePath(applied.path, file))?.applied);
  const usual = protectionFor(client, scope, [
    ...baselineCandidates(scope),
    join(scope.folder, 'hooks'),
    vendorFolder(scope),
  ]);
  return withoutProtection(withoutProtection(root, recorded), usual);
}
