// A plugin's options reach a hook as placeholders in an argument list, and as variables.

import { readFileSync } from 'node:fs';
import { isFile } from '../../support/files.js';
import { isObject, type JsonObject, mapValues, toList, tryParseJson, valueAt } from '../../support/json.js';
import type { HookCheck } from '../types/diagnostics.js';
import type { PluginLaunch, PluginPlace } from '../types/plugins.js';
import { manifestOf, pluginId } from './sources.js';

const optionVariable = (key: string) => `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`;

/** The manifest's defaults under the user's choices. Sensitive options are in the client's credentials, which stay unread. */
function optionsOf(name: string, root: string, settings: readonly JsonObject[]): [string, string][] {
  const manifest = manifestOf(root);
  const declared = isFile(manifest) && valueAt(tryParseJson(readFileSync(manifest, 'utf8').trim()), ['userConfig']);
  const defaults = isObject(declared) ? mapValues(declared, (option) => valueAt(option, ['default'])) : {};
  const chosen = settings.map((file) => valueAt(file, ['pluginConfigs', pluginId(name), 'options'])).filter(isObject);
  return Object.entries(Object.assign(defaults, ...chosen)).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
}

export function launchPlugin({ name, root, data, settings }: PluginPlace): PluginLaunch {
  const folders = { CLAUDE_PLUGIN_ROOT: root, ...(name !== undefined && { CLAUDE_PLUGIN_DATA: data }) };
  const options = name === undefined ? [] : optionsOf(name, root, settings);
  const named = (spell: (key: string) => string) =>
    Object.fromEntries(options.map(([key, value]) => [spell(key), value]));
  return {
    variables: { ...folders, ...named(optionVariable) },
    inArguments: { ...folders, ...named((key) => `user_config.${key}`) },
  };
}

export const unfilledOption: HookCheck = ({ fields: { command, args } }, reader, pluginRoot) => {
  if (!pluginRoot) return undefined;
  const manifest = reader.text(manifestOf(pluginRoot));
  const isShell = !Array.isArray(args);
  const used = [command, ...toList(args)].join(' ').matchAll(/\$\{user_config\.([^}]+)\}/g);
  const [text, key] = [...used].find(([, key]) => isShell || manifest?.includes(`"${key}"`) === false) ?? [];
  if (!text || !key) return undefined;
  if (isShell)
    return {
      key: 'command',
      severity: 'error',
      problem: `has ${text}, which Claude Code refuses in a shell command, so the hook never runs`,
      fix: `Write "$${optionVariable(key)}", or give the arguments as a list in "args".`,
    };
  return {
    key: 'command',
    severity: 'warning',
    problem: `has ${text}, which the plugin's manifest does not declare, so nobody is asked for it and the hook does not run`,
    fix: `Add "${key}" to "userConfig", or correct the name.`,
  };
};
