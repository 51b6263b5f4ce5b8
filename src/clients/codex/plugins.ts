import { isObject, toList, valueAt } from '../../support/json.js';
import { join, resolve } from '../../support/path.js';
import type { PluginFormat } from '../types/plugins.js';
import type { FileReader, HookSource } from '../types/sources.js';

function pluginIn(root: string, reader: FileReader): HookSource[] {
  const manifest = reader.peek(join(root, '.codex-plugin', 'plugin.json'));
  if (!isObject(manifest)) return [];
  const plugin = { name: String(manifest.name), root };
  // A manifest that names hook files replaces the default one.
  return toList(manifest.hooks ?? 'hooks/hooks.json').flatMap((path): HookSource[] =>
    typeof path === 'string' ? [{ path: resolve(root, path), format: 'json', scope: 'project', plugin }] : [],
  );
}

/** The hook files of the plugin in this folder, and of the plugins that its marketplace lists. */
function published(root: string, reader: FileReader): HookSource[] {
  const listed = toList(valueAt(reader.peek(join(root, '.agents', 'plugins', 'marketplace.json')), ['plugins']));
  const paths = listed.map((plugin) => valueAt(plugin, ['source', 'path']) ?? valueAt(plugin, ['source']));
  const roots = paths.flatMap((path) => (typeof path === 'string' ? resolve(root, path) : []));
  return [...new Set([root, ...roots])].flatMap((each) => pluginIn(each, reader));
}

export const codexPlugins: PluginFormat = {
  published,
  rootVariables: ['PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT'],
  launch: ({ root, data }) => ({
    variables: { PLUGIN_ROOT: root, PLUGIN_DATA: data, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: data },
  }),
};
