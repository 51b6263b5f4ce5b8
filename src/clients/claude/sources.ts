import type { Scope } from '../../model/plan.js';
import { scopesOf, userScope } from '../../store/scope.js';
import { variable } from '../../support/environment.js';
import { isFile } from '../../support/files.js';
import { isObject, type Json, type JsonObject, toList, valueAt } from '../../support/json.js';
import { join, resolve } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { settingsSources } from '../common/setup.js';
import type { ConfigFile } from '../types/config.js';
import type { FileReader, HookSource, Plugin } from '../types/sources.js';
import { componentFiles } from './components.js';
import { claude } from './config.js';
import { withEntryHooks } from './marketplace-entry.js';
import { claudeConfigDir } from './runtime.js';

const json = (...parts: string[]) => ({ path: join(...parts), format: 'json' as const });

/** Where the client keeps trust and its other records. */
export const recordsFile = () => join(variable('CLAUDE_CONFIG_DIR') || homeFolder(), '.claude.json');

/** Where the client keeps its installed plugins, their data and its marketplaces. */
function pluginsFolder(): string {
  const named = variable('CLAUDE_CODE_PLUGIN_CACHE_DIR')?.replace(/^~(?=$|[\\/])/, () => homeFolder());
  return named ? resolve(named) : join(claudeConfigDir(userScope()), 'plugins');
}

export const manifestOf = (root: string) => join(root, '.claude-plugin', 'plugin.json');

/** A plugin that comes from no marketplace is one in a skills folder. */
export const pluginId = (name: string) => (name.includes('@') ? name : `${name}@skills-dir`);

export function pluginAt(name: string, root: string): Plugin {
  const data = join(pluginsFolder(), 'data', pluginId(name).replace(/[^\w-]/g, '-'));
  return { name, root, data };
}

/** The entries of a map that merges across settings files, the highest rank winning. */
export function mergedMap(settings: readonly (JsonObject | undefined)[], key: string): JsonObject {
  return Object.assign({}, ...settings.map((value) => value?.[key]).filter(isObject));
}

export function pluginFiles(plugin: Plugin, scope: Scope['kind'], reader: FileReader): HookSource[] {
  const { root } = plugin;
  const manifest = json(manifestOf(root));
  const declared = reader.load(manifest).value?.hooks;
  const named = toList(declared).flatMap((path) => (typeof path === 'string' ? resolve(root, path) : []));
  const paths = [
    join(root, 'hooks', 'hooks.json'),
    ...named,
    ...(isObject(declared) && !declared.hooks ? [manifest.path] : []),
  ];
  const namedBy = (path: string) => (named.includes(path) ? manifest.path : undefined);
  const files = [...new Set(paths)].map((path) => ({ ...json(path), scope, plugin, namedBy: namedBy(path) }));
  const inList = (Array.isArray(declared) ? declared : []).flatMap((each, index) =>
    isObject(each) ? { ...manifest, at: ['hooks', index], scope, plugin } : [],
  );
  return [
    ...files.map((file) => ({ ...file, refusesBom: file.path !== manifest.path })),
    ...inList,
    ...componentFiles(root, scope, reader, plugin),
  ];
}

function skillsPlugins(scope: Scope, enabled: JsonObject, reader: FileReader): HookSource[] {
  const skills = join(claudeConfigDir(scope), 'skills');
  return reader.list(skills).flatMap((folder) => {
    const name = reader.load(json(manifestOf(join(skills, folder)))).value?.name;
    if (typeof name !== 'string' || enabled[`${name}@skills-dir`] === false) return [];
    return pluginFiles(pluginAt(name, join(skills, folder)), scope.kind, reader);
  });
}

/** The copies of each plugin that the client has installed, by `name@marketplace`. An update changes their folders. */
function installs(reader: FileReader): JsonObject {
  const { value } = reader.load(json(pluginsFolder(), 'installed_plugins.json'));
  return isObject(value?.plugins) ? value.plugins : {};
}

export function projectPlugins(reader: FileReader): string[] {
  const isForProject = (copy: Json) => valueAt(copy, ['projectPath']) !== undefined;
  return Object.entries(installs(reader)).flatMap(([id, copies]) => (toList(copies).some(isForProject) ? id : []));
}

/** Where a marketplace's plugin is: in a local marketplace's own folder, or where the client installed it. */
export function pluginRoot(id: string, markets: JsonObject, scope: Scope, reader: FileReader): string | undefined {
  const [name, market = ''] = id.split('@');
  const folder = valueAt(markets, [market, 'source', 'path']);
  if (typeof folder === 'string') {
    const base = resolve(scope.root, folder);
    const listed = toList(reader.load(json(base, '.claude-plugin', 'marketplace.json')).value?.plugins);
    const source = listed.filter(isObject).find((plugin) => plugin.name === name)?.source;
    if (typeof source === 'string') return resolve(base, source);
  }
  const copies = toList(installs(reader)[id]).filter(isObject);
  const copy = copies.find(({ projectPath }) => projectPath === scope.root) ?? copies[0];
  return typeof copy?.installPath === 'string' ? copy.installPath : undefined;
}

/** The catalogue that lists a plugin: in a local marketplace's own folder, or in the client's copy of another. */
function catalogueOf(id: string, markets: JsonObject, scope: Scope, reader: FileReader): ConfigFile | undefined {
  const [, market = ''] = id.split('@');
  const known = reader.peek(join(pluginsFolder(), 'known_marketplaces.json'));
  const location = valueAt(markets, [market, 'source', 'path']);
  const isLocal = ['directory', 'file'].includes(String(valueAt(markets, [market, 'source', 'source'])));
  const place = isLocal ? location : valueAt(known, [market, 'installLocation']);
  if (typeof place !== 'string') return undefined;
  const path = resolve(scope.root, place);
  return isFile(path) ? json(path) : json(path, '.claude-plugin', 'marketplace.json');
}

export function claudeSources(scope: Scope, reader: FileReader): HookSource[] {
  const settings = settingsSources(claude, scope);
  const values = settings.map((file) => reader.load(file).value);
  const enabled = mergedMap(values, 'enabledPlugins');
  const markets = mergedMap(values, 'extraKnownMarketplaces');
  const fromMarkets = Object.keys(enabled).flatMap((id) => {
    const root = enabled[id] && pluginRoot(id, markets, scope, reader);
    if (!root) return [];
    const plugin = pluginAt(id, root);
    return withEntryHooks(pluginFiles(plugin, 'user', reader), plugin, catalogueOf(id, markets, scope, reader), reader);
  });
  return [
    ...fromMarkets,
    ...scopesOf(scope).flatMap((each) => skillsPlugins(each, enabled, reader)),
    ...scopesOf(scope).flatMap((each) => componentFiles(claudeConfigDir(each), each.kind, reader)),
    ...settings,
  ];
}

export function misplacedFiles(scope: Scope): string[] {
  const names = ['hooks.json', 'hooks/hooks.json', 'hooks/settings.json', 'config.json', 'setting.json'];
  const misnamed = ['settings.jsonc', 'settings.json5', 'settings-local.json', 'local.settings.json', 'Settings.json'];
  const inProject = ['.claude.json', 'claude.json', '.claude/.claude/settings.json', '.claude-code/settings.json'];
  return scopesOf(scope).flatMap((each) => {
    const folder = claudeConfigDir(each);
    // A plugin's source folder legitimately has a hooks.json.
    const isPlugin = isFile(manifestOf(folder));
    const own = [...(isPlugin ? [] : names), ...misnamed].map((name) => join(folder, name));
    if (each.kind === 'user') return [...own, join(folder, 'settings.local.json'), recordsFile()];
    return [...own, ...inProject.map((name) => join(each.root, name))];
  });
}

export function referrers(scope: Scope): string[] {
  const plugin = scope.kind === 'project' ? ['.claude-plugin', 'hooks/hooks.json', '.mcp.json'] : [];
  return [
    ...['skills', 'agents', 'commands'].map((name) => join(claudeConfigDir(scope), name)),
    ...plugin.map((name) => join(scope.root, name)),
  ];
}
