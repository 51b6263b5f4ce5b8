// The plugins whose source a repository is: the one at its root, and those that its marketplace lists.

import { basename, join, resolve } from 'node:path';
import { isFile } from '../../support/files.js';
import { isObject, toList, valueAt } from '../../support/json.js';
import { isInside } from '../../support/paths.js';
import type { FileReader, HookSource } from '../types/diagnostics.js';
import { withEntryHooks } from './marketplace-entry.js';
import { pluginFiles } from './sources.js';

const manifestOf = (root: string) => join(root, '.claude-plugin', 'plugin.json');

export function publishedPlugins(root: string, reader: FileReader): HookSource[] {
  const path = join(root, '.claude-plugin', 'marketplace.json');
  const market = reader.load({ path, format: 'json' });
  const base = resolve(root, String(valueAt(market.value, ['metadata', 'pluginRoot']) ?? '.'));
  const listed = toList(market.value?.plugins).flatMap((entry) => {
    if (!isObject(entry) || typeof entry.source !== 'string') return [];
    const folder = resolve(entry.source.startsWith('.') ? root : base, entry.source);
    return isInside(root, folder) ? { name: String(entry.name), folder, hooks: entry.hooks } : [];
  });
  // Plugins are kept in this folder also where no marketplace lists them.
  const unlisted = [root, ...reader.list(join(root, 'plugins')).map((name) => join(root, 'plugins', name))]
    .filter((folder) => isFile(manifestOf(folder)) && !listed.some((each) => each.folder === folder))
    .map((folder) => ({
      name: String(valueAt(reader.peek(manifestOf(folder)), ['name']) ?? basename(folder)),
      folder,
      hooks: undefined,
    }));
  const broken: HookSource[] = [path, ...[...listed, ...unlisted].map(({ folder }) => manifestOf(folder))]
    .filter((file) => isFile(file) && !reader.load({ path: file, format: 'json' }).value)
    .map((file) => ({ path: file, format: 'json', scope: 'project', plugin: { name: basename(root), root } }));
  return [
    ...broken,
    ...[...listed, ...unlisted].flatMap(({ name, folder, hooks }) =>
      withEntryHooks(
        pluginFiles(name, folder, 'project', reader, hooks),
        { name, root: folder },
        { path, format: 'json' },
        reader,
      ).map((source): HookSource => ({ ...source, scope: 'project' })),
    ),
  ];
}
