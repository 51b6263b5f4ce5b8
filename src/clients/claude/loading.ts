import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realPath } from '../../support/files.js';
import { valueAt } from '../../support/json.js';
import { mainCheckout } from '../../support/repository.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import {
  type ClientSetup,
  decider,
  type HookSwitch,
  isSettingsFile,
  type RepairPluginObstacle,
} from '../types/diagnostics.js';
import { repairPluginName } from './hooks-module.js';
import { claudeConfigDir } from './runtime.js';
import { mergedMap, pluginRoot, recordsFile } from './sources.js';

// Why Claude Code would not load hooks that are well written.

const settingsOf = ({ sources }: ClientSetup) => sources.filter(isSettingsFile);
const hasHooks = ({ value }: ClientSetup['sources'][number]) => groupedHooks.read(value ?? {}).length > 0;

export function hookSwitches(setup: ClientSetup): HookSwitch[] {
  const source = decider(settingsOf(setup), ['disableAllHooks']);
  if (source?.value?.disableAllHooks !== true || !setup.sources.some(hasHooks)) return [];
  const pin = setup.governed
    ? ' To keep it away, pin "disableAllHooks: null" and start with `hookctl run -- claude`.'
    : '';
  return [
    {
      setting: '"disableAllHooks" is true',
      stops: setup.governed ? 'hooks-and-repair' : 'hooks',
      fix: `Remove the key.${pin}`,
      file: source.path,
      line: source.line(['disableAllHooks']),
    },
  ];
}

export function repairPluginObstacle(setup: ClientSetup): RepairPluginObstacle | undefined {
  const { scope, reader } = setup;
  const list = 'enabledPlugins';
  const plugin = `${repairPluginName(scope)}@skills-dir`;
  const source = decider(settingsOf(setup), [list, plugin]);
  if (source && valueAt(source.value, [list, plugin]) === false)
    return { kind: 'disabled', plugin, list, file: source.path, line: source.line([list, plugin]) };
  if (scope.kind === 'user') return undefined;
  // A linked worktree is trusted through its main checkout.
  const folder = realPath(mainCheckout(scope.root));
  const isTrusted = valueAt(reader.peek(recordsFile()), ['projects', folder, 'hasTrustDialogAccepted']) === true;
  return isTrusted ? undefined : { kind: 'untrusted', folder };
}

export function needsProjectRoot({ scope, sources }: ClientSetup): boolean {
  const shared = sources.find(({ path }) => path === join(claudeConfigDir(scope), 'settings.json'));
  return shared !== undefined && hasHooks(shared);
}

export function missingPlugins(setup: ClientSetup): string[] {
  const values = settingsOf(setup).map(({ value }) => value);
  const markets = mergedMap(values, 'extraKnownMarketplaces');
  const missing = Object.entries(mergedMap(values, 'enabledPlugins')).filter(([id, on]) => {
    if (!on || id.endsWith('@skills-dir')) return false;
    const root = pluginRoot(id, markets, setup.scope, setup.reader);
    return !root || !existsSync(root);
  });
  return missing.map(([id]) => id);
}
