import { join } from 'node:path';
import { EVENT_NAMES, MODEL_EVENTS } from '../../model/events.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import { serverPatterns } from '../copilot/tool-patterns.js';
import type { ClientConfig } from '../types/config.js';
import { claudeMemoryFolder } from './auto-memory.js';
import { claudeEntries, claudeFallback, subfolderEntries } from './entries.js';
import { claudeFaults } from './faults.js';
import { claudeTimeoutMs, importEntry, normalEntry, plainEntry } from './plain-entries.js';
import { claudeProtection } from './protection.js';
import { MANIFEST_FOLDER, repairPluginFiles } from './repair-plugin.js';
import { claudeRivals } from './rivals.js';
import { claudeConfigDir } from './runtime.js';
import { claudeStakes } from './stakes.js';

export const claude: ClientConfig = {
  id: 'claude',
  title: 'Claude Code',
  program: 'claude',
  events: Object.fromEntries(EVENT_NAMES.map((event) => [event, event])),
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

  configDir: claudeConfigDir,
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
  failsClosed: true,
  subfolderEntries,
  companions: repairPluginFiles,
  protection: claudeProtection,
  companionFolders: [MANIFEST_FOLDER],
  supports(event) {
    if (EVENT_NAMES.includes(event)) return { runs: true, limits: [] };
    if (MODEL_EVENTS.includes(event))
      return { runs: false, limits: [`Claude Code has no ${event} event, so it does not run on that.`] };
    return { runs: true, limits: [`hookctl does not know the event ${event}, and registers it as written.`] };
  },
  toolPattern(step) {
    // Copilot CLI calls these entries too, and has other names for a server's tools.
    const forGuests = step.action.kind === 'builtin' ? serverPatterns(step.match) : [];
    return [toExtendedRegex(forGrep(step).match), ...forGuests.map((name) => `^${name}$`)].join('|');
  },

  importEntry,
  normalEntry,
  plainEntry,
};
