import type { Scope } from '../../model/plan.js';
import { userScope } from '../../store/scope.js';
import { toList, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import type { PluginFormat } from '../types/plugins.js';
import type { FileReader, HookSource } from '../types/sources.js';
import { geminiConfigDir } from './entries.js';

function extensionIn(root: string, scope: Scope['kind'], reader: FileReader): HookSource[] {
  const name = valueAt(reader.peek(join(root, 'gemini-extension.json')), ['name']);
  if (typeof name !== 'string') return [];
  return [{ path: join(root, 'hooks', 'hooks.json'), format: 'json', scope, plugin: { name, root } }];
}

/**
 * Each rule is a folder, with ! before it to disable and * after it for those below. The last rule that matches
 * decides.
 */
function isEnabled(rules: readonly string[], folder: string): boolean {
  const fits = (rule: string) => {
    const base = rule.replace(/^!|\*$/g, '');
    return isInside(base, folder) && (rule.endsWith('*') || isInside(folder, base));
  };
  return !rules.findLast(fits)?.startsWith('!');
}

/** The hook files of the extensions that are installed, and not turned off in this scope's folder. */
export function installedExtensions(scope: Scope, reader: FileReader): HookSource[] {
  const folder = join(geminiConfigDir(userScope()), 'extensions');
  const enablement = reader.peek(join(folder, 'extension-enablement.json'));
  const rootOf = (name: string) => {
    const install = reader.peek(join(folder, name, '.gemini-extension-install.json'));
    return valueAt(install, ['type']) === 'link' ? String(valueAt(install, ['source'])) : join(folder, name);
  };
  return reader
    .list(folder)
    .flatMap((name) => extensionIn(rootOf(name), 'user', reader))
    .filter(({ plugin }) =>
      isEnabled(toList(valueAt(enablement, [plugin?.name ?? '', 'overrides'])).map(String), scope.root),
    );
}

export const geminiExtensions: PluginFormat = {
  published: (root, reader) => extensionIn(root, 'project', reader),
  rootVariables: ['extensionPath'],
  misplacedFiles: ['hooks.json', 'settings.json', 'gemini-extension.json'],
  launch: ({ root, project }) => ({
    inCommand: { extensionPath: root, workspacePath: project, '/': '/', pathSeparator: '/' },
  }),
};
