// What an organisation's policy blocks: from its settings if those can be read, or else inferred from past sessions.

import { pluginAtLaunches } from '../../store/start-marks.js';
import { statOf } from '../../support/files.js';
import { type Json, toList, valueAt } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import type { ClientSetup, PolicyBlock, PolicyTarget } from '../types/diagnostics.js';
import { isSettingsFile } from '../types/sources.js';
import { hooksInSessions } from './hookless-sessions.js';
import { repairPluginName } from './hooks-module.js';
import { hookSwitches, repairPluginObstacle } from './loading.js';
import { hasBeenManaged, managedFiles } from './managed-settings.js';

/** A managed setting, and which of its values stop something. */
type Restriction = [path: string[], stops: (value: Json) => boolean];

const isTrue = (value: Json) => value === true;
const restrictsHooks = (value: Json) => value === true || toList(value).includes('hooks');
const namesSkillsFolder = (value: Json) => toList(value).some((each) => valueAt(each, ['source']) === 'skills-dir');

const ON_HOOKS: Restriction[] = [
  [['disableAllHooks'], isTrue],
  [['allowManagedHooksOnly'], isTrue],
  [['strictPluginOnlyCustomization'], restrictsHooks],
];
const ON_PLUGINS: Restriction[] = [
  [['strictKnownMarketplaces'], (value) => Array.isArray(value) && !namesSkillsFolder(value)],
  [['blockedMarketplaces'], namesSkillsFolder],
  [['strictPluginOnlyCustomization'], (value) => toList(value).includes('skills')],
];
const ON_MODULES = ['cc-plugin-sec-default@builtin', 'sec-default@builtin'].map(
  (guard): Restriction => [['pluginConfigs', guard, 'options', 'allowManagedModsOnly'], isTrue],
);

const ASK = 'Only your administrator can change that.';
const SEE_STATUS = 'In Claude Code, /status shows where the managed settings come from.';
const WAS_MANAGED = 'managed settings are the likely cause';
/** One session proves little: it may have been started with other options, or may still be starting. */
const SESSIONS = 2;

function inFiles(setup: ClientSetup, restrictions: readonly Restriction[], fix: string): PolicyBlock | undefined {
  const files = managedFiles(setup);
  for (const [path, stops] of restrictions) {
    const setters = files.filter(({ value }) => valueAt(value, path) !== undefined);
    const values = setters.map(({ value }) => valueAt(value, path) ?? null);
    const [file, last] = [setters.at(-1)?.path, values.at(-1) ?? null];
    // The files' lists are joined, and of other values the last one holds.
    if (file && stops(Array.isArray(last) ? values.flatMap(toList) : last))
      return { why: `the managed setting "${path.at(-1)}" in ${displayPath(file)} forbids it`, fix, file };
  }
  return undefined;
}

/** Sessions from before this time may have had another cause, which has been fixed since. */
function changedAt({ sources, scope }: ClientSetup): number {
  const files = sources.filter((file) => isSettingsFile(file) || file.plugin?.name === repairPluginName(scope));
  return Math.max(0, ...files.map(({ path }) => statOf(path)?.mtimeMs ?? 0));
}

const failedLately = (outcomes: readonly boolean[]) =>
  outcomes.length >= SESSIONS && !outcomes.slice(0, SESSIONS).includes(true);

function onHooks(setup: ClientSetup): PolicyBlock | undefined {
  const known = inFiles(setup, ON_HOOKS, `${ASK} They can lift it, or deploy your hooks as managed ones.`);
  if (known || !hasBeenManaged(setup.reader) || hookSwitches(setup).length > 0) return known;
  if (!failedLately(hooksInSessions(setup, changedAt(setup)))) return undefined;
  return {
    why: `none ran in its last ${SESSIONS} sessions, and ${WAS_MANAGED}`,
    fix: `${SEE_STATUS} Ask your administrator about "allowManagedHooksOnly", "disableAllHooks" and "strictPluginOnlyCustomization" there. If you turned hooks off for those sessions, as with --safe-mode, ignore this.`,
    isInferred: true,
  };
}

function onRepairPlugin(setup: ClientSetup): PolicyBlock | undefined {
  const { scope, sources, reader } = setup;
  const plugin = repairPluginName(scope);
  const restrictions: Restriction[] = [
    ...ON_PLUGINS,
    [['enabledPlugins', `${plugin}@skills-dir`], (on) => on === false],
  ];
  const known = inFiles(setup, restrictions, `${ASK} Ask them to allow plugins from the source "skills-dir".`);
  if (known || !hasBeenManaged(reader) || repairPluginObstacle(setup)) return known;
  const isInPlace = sources.some((file) => file.plugin?.name === plugin && file.value);
  if (!isInPlace || !failedLately(pluginAtLaunches(scope, changedAt(setup)))) return undefined;
  return {
    why: `the last ${SESSIONS} launches ran the settings' hooks without that plugin, and ${WAS_MANAGED}`,
    fix: `${SEE_STATUS} Ask your administrator about "strictKnownMarketplaces", "blockedMarketplaces" and "strictPluginOnlyCustomization" there. If you have trusted this folder only since those launches, ignore this.`,
    isInferred: true,
  };
}

function onModule(setup: ClientSetup): PolicyBlock | undefined {
  const known = inFiles(setup, ON_MODULES, ASK);
  if (known || !(hasBeenManaged(setup.reader) || managedFiles(setup).length > 0)) return known;
  return {
    why: "Claude Code did not run hookctl's hooks module, and managed settings are the likely cause",
    fix: `${SEE_STATUS} Ask your administrator about "allowManagedModsOnly" and "strictKnownMarketplaces" there.`,
    isInferred: true,
  };
}

const EVENTS_WITHHELD: PolicyBlock = {
  why: "Claude Code keeps hook events from users' modules under any managed setting, and on a Team or Enterprise account",
  fix: `${ASK} In Claude Code, /status shows the account and any managed settings.`,
};

export function policyBlock(setup: ClientSetup, target: PolicyTarget): PolicyBlock | undefined {
  if (target === 'hooks') return onHooks(setup);
  if (target === 'repair-plugin') return onRepairPlugin(setup);
  const block = onModule(setup);
  return target === 'module-events' && block?.isInferred ? EVENTS_WITHHELD : block;
}
