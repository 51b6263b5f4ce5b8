import { join } from 'node:path';
import type { EventName } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import { commonLimits } from '../common/dialect-hooks.js';
import { fallbackEntry } from '../common/entry-text.js';
import { chosenFolder } from '../common/user-folder.js';
import type { ClientConfig } from '../types/config.js';
import { copilotEntries, copilotLauncher } from './entries.js';
import { copilotFaults } from './faults.js';
import { DEFAULT_TIMEOUT_MS, ownHookFile } from './guest.js';
import { copilotHooks } from './hook-file.js';
import { otherHookFiles, projectOf } from './hook-folder.js';
import { CAMEL_CASE_EVENTS, eventOf } from './payload.js';
import { importEntry, isTiedToFile, normalEntry, plainEntry, STANDALONE_FIELDS } from './plain-entries.js';
import { TITLE } from './reply.js';
import { copilotRivals } from './settings.js';
import { toolPattern } from './tool-patterns.js';
import { USER_FOLDER } from './transcript.js';

const ABSENT_TOOLS = ['NotebookEdit', 'MultiEdit'];

const configDir = (scope: Scope) =>
  scope.kind === 'project' ? join(scope.root, '.github', 'copilot') : chosenFolder(USER_FOLDER);

function supports(event: EventName, step: Step): { runs: boolean; limits: string[] } {
  // A hook that keeps Claude Code's dialect has run here with fields that Copilot ignores.
  const standaloneFields = step.usesDialect ? Object.keys(step.standalone ?? {}) : STANDALONE_FIELDS;
  const { runs, limits } = commonLimits(copilot, event, step, { standaloneFields, absentTools: ABSENT_TOOLS });
  if (!runs || step.usesDialect) return { runs, limits };
  const countsOnCompaction =
    step.action.kind === 'builtin' ? ['inject', 'recall'].includes(step.action.name) : step.match;
  if (event === 'SessionStart' && countsOnCompaction && matches(step.match, 'compact'))
    limits.push(`${TITLE} has no event after compaction, so it does not run then.`);
  if (event === 'PreCompact') limits.push(`${TITLE} takes no decision or text on PreCompact, so it can only watch.`);
  if (event === 'PermissionRequest')
    limits.push(`${TITLE} sends PermissionRequest for calls that are allowed already, so it runs for those too.`);
  if (step.statusMessage) limits.push(`${TITLE} shows no "statusMessage".`);
  return { runs, limits };
}

export const copilot: ClientConfig = {
  id: 'copilot',
  title: TITLE,
  program: 'copilot',
  events: Object.fromEntries(Object.keys(CAMEL_CASE_EVENTS).map((event) => [event, event])),
  usualEventName: eventOf,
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

  configDir,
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
  reloads: () => false,

  defaultTimeoutMs: () => DEFAULT_TIMEOUT_MS,
  entries: copilotEntries,
  fallbackEntry: (entry, hook, scope) => fallbackEntry(copilotLauncher(scope), entry, hook),
  companions: () => ({}),
  supports,
  toolPattern,

  importEntry: (entry, origin) => importEntry(copilot, entry, origin),
  isTiedToFile,
  normalEntry,
  plainEntry,
};
