// The plugins whose source is in a repository: the plugin at its root, and those that its marketplace lists.

import { existsSync } from 'node:fs';
import { isFile } from '../../support/files.js';
import { isObject, toList, valueAt } from '../../support/json.js';
import { basename, join, resolve } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import type { ClientFinding, ClientSetup } from '../types/diagnostics.js';
import type { FileReader, HookSource } from '../types/sources.js';
import { withEntryHooks } from './marketplace-entry.js';
import { manifestOf, pluginAt, pluginFiles } from './sources.js';

const marketplaceOf = (root: string) => join(root, '.claude-plugin', 'marketplace.json');

/** `line` is the line of the plugin's source in the marketplace. */
function pluginsIn(root: string, reader: FileReader): { name: string; folder: string; line?: number }[] {
  const market = reader.load({ path: marketplaceOf(root), format: 'json' });
  const base = resolve(root, String(valueAt(market.value, ['metadata', 'pluginRoot']) ?? '.'));
  const listed = toList(market.value?.plugins).flatMap((entry, index) => {
    if (!isObject(entry) || typeof entry.source !== 'string') return [];
    const folder = resolve(entry.source.startsWith('.') ? root : base, entry.source);
    return isInside(root, folder)
      ? { name: String(entry.name), folder, line: market.line(['plugins', index, 'source']) }
      : [];
  });
  // Plugins are kept in this folder also where no marketplace lists them.
  const unlisted = [root, ...reader.list(join(root, 'plugins')).map((name) => join(root, 'plugins', name))]
    .filter((folder) => isFile(manifestOf(folder)) && !listed.some((each) => each.folder === folder))
    .map((folder) => ({
      name: String(valueAt(reader.peek(manifestOf(folder)), ['name']) ?? basename(folder)),
      folder,
    }));
  return [...listed, ...unlisted];
}

/** Without the plugin in the repository, its entry is only left over, and no hook is lost. */
function isElsewhere(name: string, folder: string, root: string, reader: FileReader): boolean {
  const within = (parent: string) => reader.list(parent).map((child) => join(parent, child));
  const near = within(root).filter((path) => !/^(\.git|node_modules)$/.test(basename(path)));
  return [root, ...near, ...near.flatMap(within)].some(
    (path) =>
      (isFile(manifestOf(path)) && valueAt(reader.peek(manifestOf(path)), ['name']) === name) ||
      ([name, basename(folder)].includes(basename(path)) && isFile(join(path, 'hooks', 'hooks.json'))),
  );
}

export const unloadablePlugins = ({ scope: { root }, reader }: ClientSetup): ClientFinding[] =>
  pluginsIn(root, reader).flatMap(({ name, folder, line }) => {
    if (!existsSync(folder))
      return {
        severity: isElsewhere(name, folder, root, reader) ? 'error' : 'info',
        message: `The marketplace takes the plugin ${name} from ${displayPath(folder)}, which does not exist, so it cannot be installed.`,
        fix: "Correct the path, which is relative to the marketplace's root, or remove the entry.",
        file: marketplaceOf(root),
        line,
        absent: folder,
      };
    const manifest = reader.load({ path: manifestOf(folder), format: 'json' });
    const path = toList(manifest.value?.hooks).find((each) => typeof each === 'string' && !each.startsWith('./'));
    if (path === undefined) return [];
    return {
      severity: 'error',
      message: `The path "${path}" does not start with ./, so Claude Code refuses the manifest and loads nothing of the plugin ${name}.`,
      fix: "Write it from the plugin's root, as in ./hooks/extra.json.",
      file: manifestOf(folder),
      line: manifest.line(['hooks']),
    };
  });

export function publishedPlugins(root: string, reader: FileReader): HookSource[] {
  const path = marketplaceOf(root);
  const plugins = pluginsIn(root, reader);
  const broken: HookSource[] = [path, ...plugins.map(({ folder }) => manifestOf(folder))]
    .filter((file) => isFile(file) && !reader.load({ path: file, format: 'json' }).value)
    .map((file) => ({ path: file, format: 'json', scope: 'project', plugin: pluginAt(basename(root), root) }));
  const sources = plugins
    .map(({ name, folder }) => pluginAt(name, folder))
    .flatMap((plugin) =>
      withEntryHooks(pluginFiles(plugin, 'project', reader), plugin, { path, format: 'json' }, reader),
    );
  return [...broken, ...sources.map((source): HookSource => ({ ...source, scope: 'project' }))];
}
