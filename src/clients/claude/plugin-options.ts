// A plugin's options reach a hook as placeholders in an argument list, and as variables.

import { join } from 'node:path';
import { toList } from '../../support/json.js';
import type { FileReader, Handler, UnfilledPlaceholder } from '../types/diagnostics.js';

export const optionVariable = (key: string) => `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`;

export function unfilledOption(
  { fields: { command, args } }: Handler,
  reader: FileReader,
  pluginRoot?: string,
): UnfilledPlaceholder | undefined {
  if (!pluginRoot) return undefined;
  const manifest = reader.text(join(pluginRoot, '.claude-plugin', 'plugin.json'));
  const isShell = !Array.isArray(args);
  const used = [command, ...toList(args)].join(' ').matchAll(/\$\{user_config\.([^}]+)\}/g);
  const [text, key] = [...used].find(([, key]) => isShell || manifest?.includes(`"${key}"`) === false) ?? [];
  if (!text || !key) return undefined;
  if (isShell)
    return {
      text,
      severity: 'error',
      why: 'Claude Code refuses in a shell command, so the hook never runs',
      fix: `Write "$${optionVariable(key)}", or give the arguments as a list in "args".`,
    };
  return {
    text,
    severity: 'warning',
    why: "the plugin's manifest does not declare, so nobody is asked for it and the hook does not run",
    fix: `Add "${key}" to "userConfig", or mend the name.`,
  };
}
