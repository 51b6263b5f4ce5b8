// A plugin's entry in its marketplace can declare hooks, as a map of events. The client refuses a path or a list there.

import { bareName } from '../../model/plugins.js';
import { isObject, toList, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import type { ConfigFile } from '../types/config.js';
import type { FileReader, HookSource, Plugin } from '../types/sources.js';

/**
 * A plugin's own sources, plus those of its marketplace entry. The entry's hooks replace all the hook files of a plugin
 * without a manifest, and otherwise only the same events. With a manifest and `strict: false`, the client does not load
 * the plugin.
 */
export function withEntryHooks(
  own: readonly HookSource[],
  plugin: Plugin,
  catalogue: ConfigFile | undefined,
  reader: FileReader,
): HookSource[] {
  const entries = toList(catalogue && reader.load(catalogue).value?.plugins);
  const index = entries.findIndex((entry) => valueAt(entry, ['name']) === bareName(plugin.name));
  const entry = entries[index];
  if (!catalogue || !isObject(entry) || entry.hooks === undefined) return [...own];
  const source: HookSource = { ...catalogue, at: ['plugins', index, 'hooks'], scope: 'user', plugin };
  // Doctor reports the entry, as it does any `hooks` that is not a map.
  if (!isObject(entry.hooks)) return [...own, source];
  if (reader.text(join(plugin.root, '.claude-plugin', 'plugin.json')) === undefined)
    return [...own.filter(({ component }) => component), source];
  const replacedOn = Object.keys(entry.hooks);
  return entry.strict === false ? [] : [...own.map((file) => ({ ...file, replacedOn })), source];
}
