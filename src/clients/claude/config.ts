import { EVENT_NAMES } from '../../model/events.js';
import { join } from '../../support/path.js';
import { defineClient } from '../common/define-client.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import { claudeMemoryFolder } from './auto-memory.js';
import { withEditHooks } from './edit-hooks.js';
import { claudeEntries, claudeFallback, subfolderEntries } from './entries.js';
import { claudeFaults, HANDLER_FIELDS } from './faults.js';
import { claudeTimeoutMs, importEntry, normalEntry, plainEntry } from './plain-entries.js';
import { claudeProtection } from './protection.js';
import { MANIFEST_FOLDER, repairPluginFiles } from './repair-plugin.js';
import { claudeRivals } from './rivals.js';
import { claudeConfigDir } from './runtime.js';
import { claudeStakes } from './stakes.js';

export const claude = defineClient({
  id: 'claude',
  title: 'Claude Code',
  events: Object.fromEntries(EVENT_NAMES.map((event) => [event, event])),
  standaloneFields: Object.keys(HANDLER_FIELDS),
  hookFile: groupedHooks,
  sets: [
    'permissions.allow',
    'permissions.ask',
    'permissions.deny',
    'permissions.additionalDirectories',
    'enabledMcpjsonServers',
    'disabledMcpjsonServers',
    'claudeMdExcludes',
    'allowedHttpHookUrls',
    'httpHookAllowedEnvVars',
    'sandbox.excludedCommands',
    'sandbox.network.allowedDomains',
    'sandbox.network.deniedDomains',
    'sandbox.filesystem.allowRead',
    'sandbox.filesystem.allowWrite',
    'sandbox.filesystem.denyRead',
    'sandbox.filesystem.denyWrite',
  ],
  savedRules: ['permissions.allow', 'permissions.ask', 'permissions.deny'],
  offSwitch: { path: ['disableAllHooks'], value: true },
  rivals: claudeRivals,
  records: [],
  selfWritten: [
    'enabledPlugins',
    'extraKnownMarketplaces',
    'pluginConfigs',
    'enabledMcpjsonServers',
    'disabledMcpjsonServers',
    'enableAllProjectMcpServers',
    'skipDangerousModePermissionPrompt',
    'skipAutoPermissionPrompt',
    'feedbackSurveyState',
  ],
  stakes: claudeStakes,

  files(scope) {
    const inFolder = (name: string) => ({ path: join(claudeConfigDir(scope), name), format: 'json' as const });
    const settings = inFolder('settings.json');
    return {
      settings,
      hooks: settings,
      overrides: scope.kind === 'project' ? inFolder('settings.local.json') : undefined,
    };
  },
  memoryFolder: claudeMemoryFolder,
  faults: claudeFaults,
  reloads: (key, removed) =>
    !/^(model|permissions\.defaultMode|modelSettings\..+\.effortLevel)$/.test(key) &&
    !(removed && key.startsWith('env.')),

  defaultTimeoutMs: claudeTimeoutMs,
  entries: claudeEntries,
  fallbackEntry: claudeFallback,
  subfolderEntries,
  companions: repairPluginFiles,
  protection: claudeProtection,
  watchInCompanion: withEditHooks,
  companionFolders: [MANIFEST_FOLDER],
  toolPattern: (step) => toExtendedRegex(forGrep(step).match),

  importEntry,
  normalEntry,
  plainEntry,
});
