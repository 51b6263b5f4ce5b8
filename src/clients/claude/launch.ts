import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../support/files.js';
import { isObject, type JsonObject, mapValues, tryParseJson, valueAt } from '../../support/json.js';
import type { ClientLaunch } from '../common/launch.js';
import { optionVariable } from './plugin-options.js';

/** The manifest's defaults under the user's choices. Sensitive options are in the client's credentials, which stay unread. */
function optionsOf(name: string, root: string, settings: readonly JsonObject[]): [string, string][] {
  const manifest = join(root, '.claude-plugin', 'plugin.json');
  const declared = isFile(manifest) && valueAt(tryParseJson(readFileSync(manifest, 'utf8').trim()), ['userConfig']);
  const defaults = isObject(declared) ? mapValues(declared, (option) => valueAt(option, ['default'])) : {};
  const id = name.includes('@') ? name : `${name}@skills-dir`;
  const chosen = settings.map((file) => valueAt(file, ['pluginConfigs', id, 'options'])).filter(isObject);
  return Object.entries(Object.assign(defaults, ...chosen)).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
}

export const claudeLaunch: ClientLaunch = {
  plugin({ name, root, data, settings }) {
    const folders = { CLAUDE_PLUGIN_ROOT: root, ...(name !== undefined && { CLAUDE_PLUGIN_DATA: data }) };
    const options = name === undefined ? [] : optionsOf(name, root, settings);
    const named = (spell: (key: string) => string) =>
      Object.fromEntries(options.map(([key, value]) => [spell(key), value]));
    return {
      variables: { ...folders, ...named(optionVariable) },
      inArguments: { ...folders, ...named((key) => `user_config.${key}`) },
    };
  },
};
