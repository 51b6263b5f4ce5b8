// What the adapters' diagnostics share in reading a client's files.

import type { Scope } from '../../model/plan.js';
import { scopesOf } from '../../store/scope.js';
import { type KeyPath, uniqueValues, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import type { ClientConfig } from '../types/config.js';
import type { ClientFinding, LoadedSource } from '../types/diagnostics.js';
import type { ParsedFile } from '../types/sources.js';
import { groupedHooks } from './grouped-hooks.js';

/** The client's `files` that apply in a scope, lowest rank first. */
export const settingsSources = (client: ClientConfig, scope: Scope) =>
  scopesOf(scope).flatMap((each) => {
    const { settings, hooks, overrides } = client.files(each);
    return uniqueValues([settings, hooks, overrides ?? settings]).map((file) => ({ ...file, scope: each.kind }));
  });

export const inConfigDirs = (client: ClientConfig, scopes: readonly Scope[], names: readonly string[]) =>
  scopes.flatMap((scope) => names.map((name) => join(client.configDir(scope), name)));

export const hasGroupedHooks = ({ value = {} }: ParsedFile) => groupedHooks.read(value).length > 0;

/** The highest-ranking file that has this key. */
export function decidingFile<T extends ParsedFile>(files: readonly T[], path: KeyPath): T | undefined {
  return files.findLast(({ value }) => valueAt(value, path) !== undefined);
}

/** The file whose value of the client's `offSwitch` is in force and turns hooks off. */
export function switchingFile<T extends ParsedFile>(
  { offSwitch }: ClientConfig,
  files: readonly T[],
  path = offSwitch.path,
) {
  const file = decidingFile(files, path);
  return valueAt(file?.value, path) === offSwitch.value ? file : undefined;
}

export const ONE_ENTRY = 'none of the hooks behind that entry';

interface Switch {
  path: KeyPath;
  /** The start of a sentence: `"hooks" is false`. */
  setting: string;
  /** What the client still runs. */
  runs?: string;
  fix?: string;
}

/** The finding for a setting that turns hooks off. */
export function switchedOff(
  { title }: ClientConfig,
  file: Pick<LoadedSource, 'path' | 'line'>,
  { path, setting, runs = 'no hook at all', fix = 'Remove the key.' }: Switch,
): ClientFinding {
  const message = `${setting}, so ${title} runs ${runs}.`;
  return { severity: 'error', message, fix, file: file.path, line: file.line(path) };
}
