import type { Scope } from '../../model/plan.js';
import { join } from '../../support/path.js';
import { defineClient } from '../common/define-client.js';
import { fallbackEntry } from '../common/entry-text.js';
import { chosenFolder } from '../common/user-folder.js';
import type { ClientConfig } from '../types/config.js';
import { copilotEntries, copilotLauncher } from './entries.js';
import { copilotFaults } from './faults.js';
import { DEFAULT_TIMEOUT_MS, ownHookFile, PROJECT_VARIABLE } from './guest.js';
import { copilotHooks } from './hook-file.js';
import { otherHookFiles, projectOf } from './hook-folder.js';
import { DENYING_EVENTS } from './output.js';
import { CAMEL_CASE_EVENTS } from './payload.js';
import { importEntry, isTiedToFile, normalEntry, plainEntry } from './plain-entries.js';
import { TITLE } from './reply.js';
import { copilotRivals } from './settings.js';
import { guestPatterns, missingMatchers, toolPattern, unfiltered } from './tool-patterns.js';
import { USER_FOLDER } from './transcript.js';

const configDir = (scope: Scope) =>
  scope.kind === 'project' ? join(scope.root, '.github', 'copilot') : chosenFolder(USER_FOLDER);

export const copilot: ClientConfig = defineClient({
  id: 'copilot',
  title: TITLE,
  events: Object.fromEntries(Object.keys(CAMEL_CASE_EVENTS).map((event) => [event, event])),
  eventAliases: CAMEL_CASE_EVENTS,
  // `camelCase` is hookctl's own field: it registers the hook under the event's alias.
  standaloneFields: ['cwd', 'env', 'powershell', 'camelCase'],
  limits: {
    absentTools: ['NotebookEdit', 'MultiEdit'],
    afterCompaction: `${TITLE} has no event after compaction, so the hook does not run then.`,
    onEvents: {
      PreCompact: `${TITLE} takes no decision or text on PreCompact, so the hook can only observe.`,
      PermissionRequest: `${TITLE} sends PermissionRequest for calls that are allowed already, so the hook runs for those too.`,
    },
    hidesStatusMessage: true,
  },
  asGuest: {
    isOtherCaller: `\${#${PROJECT_VARIABLE}} == 0`,
    denyingEvents: DENYING_EVENTS,
    missingMatchers,
    unfiltered,
    toolPatterns: ({ action, match }) => (action.kind === 'builtin' ? guestPatterns(match) : []),
  },
  hookFile: copilotHooks,
  sets: ['allowedUrls', 'deniedUrls'],
  records: ['version'],
  selfWritten: ['enabledPlugins', 'extraKnownMarketplaces'],
  offSwitch: { path: ['disableAllHooks'], value: true, inHookFile: true },
  stakes: {
    grants: ['allowedUrls'],
    bans: ['deniedUrls'],
    strictness: { disableAllHooks: [[false, null], true] },
    plugins: ['enabledPlugins', 'extraKnownMarketplaces'],
    commands: ['statusLine'],
  },
  rivals: copilotRivals,

  files(scope) {
    const isProject = scope.kind === 'project';
    return {
      settings: { path: join(configDir(scope), 'settings.json'), format: isProject ? 'json' : 'jwcc' },
      hooks: { path: ownHookFile(scope), format: 'json' },
      overrides: isProject ? { path: join(configDir(scope), 'settings.local.json'), format: 'json' } : undefined,
    };
  },
  otherHookFiles,
  projectOf,
  faults: copilotFaults,
  refusesByteOrderMark: true,

  defaultTimeoutMs: () => DEFAULT_TIMEOUT_MS,
  entries: copilotEntries,
  fallbackEntry: (entry, hook, scope) => fallbackEntry(copilotLauncher(scope), entry, hook),
  toolPattern,

  importEntry: (entry, origin) => importEntry(copilot, entry, origin),
  isTiedToFile,
  normalEntry,
  plainEntry,
});
