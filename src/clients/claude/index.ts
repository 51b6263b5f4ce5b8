import { join } from 'node:path';
import { EVENT_NAMES } from '../../model/events.js';
import type { Client } from '../client.js';
import { toExtendedRegex } from '../tool-pattern.js';
import { anchorFiles, claudeEntries, claudeFolder } from './entries.js';
import { claudeFaults } from './faults.js';
import { importEntry, plainEntry } from './hooks.js';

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
  faults: claudeFaults,
  reloads: (key, removed) =>
    key !== 'model' && key !== 'permissions.defaultMode' && !(removed && key.startsWith('env.')),

  entries: claudeEntries,
  companions: anchorFiles,
  supports: (event) => ({
    runs: true,
    limits: EVENT_NAMES.includes(event) ? [] : [`hookctl does not know ${event} as an event of Claude Code.`],
  }),
  fallback: {
    toolPattern: (steps) => [...new Set(steps.map(({ match }) => toExtendedRegex(match)))].join('|'),
    denial: (reason) => ({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
    }),
  },

  importEntry,
  plainEntry,
};
