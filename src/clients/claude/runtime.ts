import { readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { asEvent } from '../../model/events.js';
import type { Scope } from '../../model/plan.js';
import { LAUNCH_VARIABLE } from '../../model/run-marks.js';
import { textField } from '../../model/verdict.js';
import { userScope } from '../../store/scope.js';
import { isFile } from '../../support/files.js';
import { type JsonObject, tryParseJson, valueAt } from '../../support/json.js';
import { basename, dirname, join } from '../../support/path.js';
import { mainCheckout, repositoryOf } from '../../support/repository.js';
import { canonicalReply } from '../canonical/reply.js';
import { isFromHost } from '../common/host-entries.js';
import { chosenFolder } from '../common/user-folder.js';
import type { ClientRuntime } from '../types/runtime.js';
import { claudeModule } from './hooks-module.js';
import { sessionName, wasRefused } from './transcript.js';

/** Programs that hookctl does not know may run the hooks in Claude Code's settings too. Claude Code sends none of these fields today. */
const FOREIGN_FIELDS = [
  'conversation_id',
  'workspace_roots',
  'timestamp',
  'sessionId',
  'hookEventName',
  'toolName',
  'tool_result',
  'stop_reason',
];
const SESSION_VARIABLE = 'CLAUDE_CODE_SESSION_ID';

/** Any release may add a field to the payload, so one sign is never enough to take it for another program's. */
function isForeign(payload: JsonObject): boolean {
  if (isFromHost(payload)) return false;
  const signs = FOREIGN_FIELDS.filter((name) => name in payload).length;
  return signs > (typeof payload.transcript_path === 'string' ? 1 : 0);
}

function otherSettings(scope: Scope, project: string): string[] {
  const user = join(chosenFolder(claudeRuntime.userFolder), 'settings.json');
  const [shared, local] = [join(project, '.claude', 'settings.json'), join(project, '.claude', 'settings.local.json')];
  return scope.kind === 'project' ? [user, local] : [shared, local].filter((file) => file !== user);
}

/** Where the client itself puts output that is too long to send. */
function toolResultsFolder(payload: JsonObject): string | undefined {
  const transcript = textField(payload, 'transcript_path');
  const isClients = transcript?.endsWith('.jsonl') && basename(dirname(dirname(transcript))) === 'projects';
  return transcript && isClients ? join(transcript.slice(0, -'.jsonl'.length), 'tool-results') : undefined;
}

export function claudeConfigDir(scope: Scope): string {
  return scope.kind === 'project' ? join(scope.root, '.claude') : chosenFolder(claudeRuntime.userFolder);
}

/** In a linked work tree, the client reads the main checkout's local settings. */
const entriesFile = (root: string) => join(mainCheckout(root), '.claude', 'settings.local.json');

function hasSubfolderEntries(root: string): boolean {
  const file = entriesFile(root);
  const hooks = isFile(file) ? valueAt(tryParseJson(readFileSync(file, 'utf8').trim()), ['hooks']) : undefined;
  return repositoryOf(root) === root && JSON.stringify(hooks ?? null).includes(LAUNCH_VARIABLE);
}

/** A change to any settings file that the client still watches makes it read them all. */
function reloadSettings(): void {
  const file = join(claudeConfigDir(userScope()), 'settings.json');
  if (isFile(file)) utimesSync(file, new Date(), new Date());
  else writeFileSync(file, '{}\n', { flag: 'wx' });
}

export const claudeRuntime: ClientRuntime = {
  userFolder: { name: '.claude', variable: 'CLAUDE_CONFIG_DIR' },
  shell: '/bin/sh',
  windowsShell: {
    flags: ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass'],
    gitBashVariable: 'CLAUDE_CODE_GIT_BASH_PATH',
  },
  // A reload lands about 1.1 s after the write. With eight clients starting at once, 1.5 s was once too short.
  reloadMs: 2000,
  contextLimit: 10_000,
  speaksCanonical: true,
  readsLaunchFolderOnly: true,
  subfolders: {
    settingsFile: (root) => join(root, '.claude', 'settings.json'),
    entriesFile,
    hasEntries: hasSubfolderEntries,
  },
  projectVariable: 'CLAUDE_PROJECT_DIR',
  pidVariable: 'CLAUDE_PID',
  sessionVariable: SESSION_VARIABLE,
  envFileVariable: 'CLAUDE_ENV_FILE',
  timeoutVariables: { SessionEnd: 'CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS' },
  readableFolder: toolResultsFolder,
  wasRefused,
  sessionName,
  wrappers: {
    repairPlugin: { settingsFile: (scope) => join(claudeConfigDir(scope), 'settings.json'), reloadSettings },
    hooksModule: claudeModule(claudeConfigDir),
    duplicates: { otherFiles: otherSettings, omittingFlag: '--setting-sources' },
    recordsStderr: true,
  },
  translate: (event, payload) => ({
    event: asEvent(event),
    inputs: [payload],
    ...(isForeign(payload) && { foreign: true }),
  }),
  reply: canonicalReply,
};
