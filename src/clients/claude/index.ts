import { join } from 'node:path';
import { EVENT_NAMES } from '../../model/events.js';
import type { Client } from '../client.js';
import { GEMINI_EVENTS } from '../gemini/protocol.js';
import { toExtendedRegex } from '../tool-pattern.js';
import { anchorFiles, claudeEntries, claudeFolder } from './entries.js';
import { claudeFaults } from './faults.js';
import { defaultTimeoutMs, importEntry, plainEntry } from './hooks.js';
import { claudeMemoryFolder } from './memory.js';

export const claude: Client = {
  id: 'claude',
  title: 'Claude Code',
  program: 'claude',
  events: Object.fromEntries(EVENT_NAMES.map((event) => [event, event])),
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
  records: [],

  folder: claudeFolder,
  files(scope) {
    const inFolder = (name: string) => ({ path: join(claudeFolder(scope), name), format: 'json' as const });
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
    key !== 'model' && key !== 'permissions.defaultMode' && !(removed && key.startsWith('env.')),

  defaultTimeoutMs,
  entries: claudeEntries,
  companions: anchorFiles,
  supports(event) {
    if (EVENT_NAMES.includes(event)) return { runs: true, limits: [] };
    if (Object.hasOwn(GEMINI_EVENTS, event))
      return { runs: false, limits: [`Claude Code has no ${event} event, so it does not run on that.`] };
    return { runs: true, limits: [`hookctl does not know the event ${event}, and registers it as written.`] };
  },
  fallback: {
    toolPattern: (steps) => [...new Set(steps.map(({ match }) => toExtendedRegex(match)))].join('|'),
    denial: (reason) => ({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
    }),
  },

  importEntry,
  plainEntry,
};
