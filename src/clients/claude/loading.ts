import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatDotted } from '../../support/dotted.js';
import { variable } from '../../support/environment.js';
import { workingFolder } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { sameValue, valueAt } from '../../support/json.js';
import { displayPath, isInside } from '../../support/paths.js';
import { mainCheckout } from '../../support/repository.js';
import { groupedHooks } from '../shared/grouped-hooks.js';
import type { ClientFinding, Situation } from '../types/diagnostics.js';
import { decider } from '../types/diagnostics.js';
import { claudeConfigDir, repairPluginName } from './entries.js';
import { mergedMap, pluginRoot, recordsFile } from './sources.js';

// Why Claude Code would not load hooks or pins that are well written.

const settingsOf = ({ sources }: Situation) => sources.filter(({ plugin }) => !plugin);
const hasHooks = ({ value }: Situation['sources'][number]) => groupedHooks.read(value ?? {}).length > 0;

function switchedOff(situation: Situation): ClientFinding[] {
  const source = decider(settingsOf(situation), ['disableAllHooks']);
  if (source?.value?.disableAllHooks !== true || !situation.sources.some(hasHooks)) return [];
  const noRepair = situation.governed ? ', and the anchor does not load, so no session start can repair this' : '';
  const pin = situation.governed ? ' To keep it away, pin "disableAllHooks: null" and start with `hookctl run`.' : '';
  return [
    {
      id: 'hooks-disabled',
      severity: 'error',
      message: `"disableAllHooks" is true, so Claude Code runs no hook at all${noRepair}.`,
      fix: `Remove the key.${pin}`,
      file: source.path,
      line: source.line(['disableAllHooks']),
    },
  ];
}

function repairPluginFindings(situation: Situation): ClientFinding[] {
  const { scope, reader, governed } = situation;
  if (!governed) return [];
  const cost = 'so nothing repairs settings that have lost their hooks';
  const key = ['enabledPlugins', `${repairPluginName(scope)}@skills-dir`];
  const source = decider(settingsOf(situation), key);
  if (source && valueAt(source.value, key) === false) {
    const message = `"${key[1]}" is turned off, so the anchor will not load, and nothing repairs settings that have lost their hooks.`;
    const fix = 'Remove it from "enabledPlugins".';
    return [{ id: 'anchor-unloaded', severity: 'warning', message, fix, file: source.path, line: source.line(key) }];
  }
  if (scope.kind === 'user') return [];
  // A linked worktree is trusted through its main checkout.
  const folder = realPath(mainCheckout(scope.root));
  const records = reader.peek(recordsFile());
  if (valueAt(records, ['projects', folder, 'hasTrustDialogAccepted']) === true) return [];
  return [
    {
      id: 'anchor-unloaded',
      severity: 'info',
      message: `The anchor will not load in an untrusted folder, ${cost}. Claude Code has no record that you trust this one.`,
      fix: `Start claude once in ${folder} and accept its trust dialog.`,
    },
  ];
}

function subfolderFindings(situation: Situation): ClientFinding[] {
  const { scope, governed } = situation;
  const here = realPath(workingFolder());
  const shared = situation.sources.find(({ path }) => path === join(claudeConfigDir(scope), 'settings.json'));
  if (scope.kind === 'user' || here === scope.root || !isInside(scope.root, here) || !shared || !hasHooks(shared))
    return [];
  return [
    {
      id: 'subfolder-launch',
      severity: 'info',
      message: `Started from this subfolder, Claude Code loads none of the project's hooks${governed ? ', and the anchor will not load' : ''}.`,
      fix: `Start it in ${scope.root}${governed ? ', or with `hookctl run -- claude`' : ''}.`,
    },
  ];
}

/** Variables that beat a setting. Whatever is in a settings file's `env` beats the shell's. */
const OVERRIDING_VARIABLES: Record<string, string> = {
  model: 'ANTHROPIC_MODEL',
  effortLevel: 'CLAUDE_CODE_EFFORT_LEVEL',
};

function variableOverrides(situation: Situation): ClientFinding[] {
  return (situation.governed?.pins ?? []).flatMap(({ path, value }): ClientFinding[] => {
    const key = formatDotted(path);
    const absentVariable = path[0] === 'env' && value === null ? path[1] : undefined;
    const name = Object.hasOwn(OVERRIDING_VARIABLES, key) ? OVERRIDING_VARIABLES[key] : absentVariable;
    if (!name) return [];
    const source = absentVariable ? undefined : decider(settingsOf(situation), ['env', name]);
    const actual = source ? valueAt(source.value, ['env', name]) : variable(name);
    if (!actual || sameValue(actual, value)) return [];
    return [
      {
        id: 'pin-overridden',
        severity: 'warning',
        message: `${name} is set in ${source ? displayPath(source.path) : 'this shell'}, which overrides the pin "${key}".`,
        fix: source ? `Remove env.${name}.` : `Run: unset ${name}`,
        file: source?.path,
        line: source?.line(['env', name]),
      },
    ];
  });
}

function unreadPlugins(situation: Situation): ClientFinding[] {
  const values = settingsOf(situation).map(({ value }) => value);
  const markets = mergedMap(values, 'extraKnownMarketplaces');
  const unread = Object.entries(mergedMap(values, 'enabledPlugins')).filter(([id, on]) => {
    if (!on || id.endsWith('@skills-dir')) return false;
    const root = pluginRoot(id, markets, situation.scope, situation.reader);
    return !root || !existsSync(root);
  });
  if (unread.length === 0) return [];
  const names = unread.map(([id]) => id).join(', ');
  const message = `These plugins are enabled but not installed here, so their hooks were not checked: ${names}.`;
  return [{ id: 'not-checked', severity: 'info', message, fix: 'Install them in Claude Code, then run doctor again.' }];
}

export function loadingFindings(situation: Situation): ClientFinding[] {
  return [switchedOff, repairPluginFindings, subfolderFindings, variableOverrides, unreadPlugins].flatMap((check) =>
    check(situation),
  );
}
