import { existsSync } from 'node:fs';
import { realPath } from '../../support/files.js';
import { valueAt } from '../../support/json.js';
import { mainCheckout } from '../../support/repository.js';
import { decidingFile, hasGroupedHooks, switchedOff, switchingFile } from '../common/setup.js';
import type { ClientFinding, ClientSetup, RepairPluginObstacle } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';
import { claude } from './config.js';
import { repairPluginName } from './hooks-module.js';
import { mergedMap, pluginRoot, recordsFile } from './sources.js';

// Why Claude Code would not load well-formed hooks.

const settingsOf = ({ sources }: ClientSetup) => sources.filter(isSettingsFile);

const WITHOUT_REPAIR = {
  runs: 'no hook at all, and the repair plugin does not load, so no session start can repair this',
  fix: 'Remove the key. To keep it from coming back, pin "disableAllHooks: null" and start with `hookctl run -- claude`.',
};

export function hookSwitches(setup: ClientSetup): ClientFinding[] {
  const file = switchingFile(claude, settingsOf(setup));
  if (!file || !setup.sources.some(hasGroupedHooks)) return [];
  const setting = '"disableAllHooks" is true';
  return [switchedOff(claude, file, { ...claude.offSwitch, setting, ...(setup.governed && WITHOUT_REPAIR) })];
}

export function repairPluginObstacle(setup: ClientSetup): RepairPluginObstacle | undefined {
  const { scope, reader } = setup;
  const list = 'enabledPlugins';
  const plugin = `${repairPluginName(scope)}@skills-dir`;
  const source = decidingFile(settingsOf(setup), [list, plugin]);
  if (source && valueAt(source.value, [list, plugin]) === false)
    return { kind: 'disabled', plugin, list, file: source.path, line: source.line([list, plugin]) };
  if (scope.kind === 'user') return undefined;
  // A linked worktree is trusted through its main checkout.
  const folder = realPath(mainCheckout(scope.root));
  const isTrusted = valueAt(reader.peek(recordsFile()), ['projects', folder, 'hasTrustDialogAccepted']) === true;
  return isTrusted ? undefined : { kind: 'untrusted', folder };
}

export const needsProjectRoot = ({ scope, sources }: ClientSetup) =>
  sources.some((source) => source.path === claude.files(scope).settings.path && hasGroupedHooks(source));

export function missingPlugins(setup: ClientSetup): ClientFinding[] {
  const values = settingsOf(setup).map(({ value }) => value);
  const markets = mergedMap(values, 'extraKnownMarketplaces');
  const missing = Object.entries(mergedMap(values, 'enabledPlugins')).filter(([id, on]) => {
    if (!on || id.endsWith('@skills-dir')) return false;
    const root = pluginRoot(id, markets, setup.scope, setup.reader);
    return !root || !existsSync(root);
  });
  return missing.map(([id]) => ({
    severity: 'info',
    message: `The plugin "${id}" is enabled but not installed here, so its hooks were not checked.`,
    fix: 'Install it in Claude Code, then run doctor again.',
    file: setup.sources.find(({ text }) => text.includes(JSON.stringify(id)))?.path,
  }));
}
