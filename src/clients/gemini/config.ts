import { readLiveOnce } from '../../formats/live-file.js';
import type { EventName } from '../../model/events.js';
import { isToolEvent } from '../../model/events.js';
import type { Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { userScope } from '../../store/scope.js';
import { compact, type JsonObject, toList, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { defineClient } from '../common/define-client.js';
import { fallbackEntry } from '../common/entry-text.js';
import { groupedHooks } from '../common/grouped-hooks.js';
import { importDialectHook } from '../common/import-hook.js';
import { withoutDefaults } from '../common/normal-entry.js';
import { plainCommand } from '../common/plain-command.js';
import { type PowerShellWords, powerShellPart } from '../common/powershell-command.js';
import { afterPart, posixPart } from '../common/powershell-part.js';
import { forGrep } from '../common/tool-pattern.js';
import type { Imported, Origin } from '../types/config.js';
import { geminiConfigDir, geminiEntries, geminiLauncher, PROJECT_IN_SHELL, toolPattern } from './entries.js';
import { geminiFaults } from './faults.js';
import { leftToShell } from './placeholders.js';
import { GEMINI_EVENTS } from './runtime.js';
import { geminiRivals } from './settings.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const PROJECT = { folder: PROJECT_IN_SHELL };
// biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of PowerShell's
const IN_POWERSHELL: PowerShellWords = { folder: '${env:GEMINI_PROJECT_DIR}', startsAtRoot: true };

/** The lists of the user's file and the project's add up. */
function userSettings(): JsonObject | undefined {
  const { path, format } = gemini.files(userScope()).settings;
  const live = readLiveOnce(path, format);
  return live.state === 'sound' ? live.value : undefined;
}

function importEntry(entry: Registration, origin?: Origin): Imported {
  const { type, command, timeout, name, description, ...fields } = entry.handler;
  const { sequential, ...groupFields } = entry.groupFields ?? {};
  const disabled = [origin?.value, userSettings()].flatMap((file) =>
    toList(valueAt(file, ['hooksConfig', 'disabled'])),
  );
  if (type !== 'command') return { reason: 'it is not a command' };
  if (disabled.includes(name ?? command ?? null)) return { reason: 'it is turned off in hooksConfig.disabled' };
  if (/'[^']*\$[A-Za-z_{][^']*'/.test(posixPart(String(command))))
    return { reason: 'Gemini CLI replaces a variable inside its single quotes, and a shell would not' };
  const details =
    timeout === undefined
      ? {}
      : { timeout: Number(timeout) % 1000 === 0 ? `${Number(timeout) / 1000}s` : `${timeout}ms` };
  const imported = importDialectHook(
    gemini,
    { ...entry, groupFields },
    { details, fields: compact({ ...fields, sequential }) },
  );
  // One sequential group makes the client run all the hooks of its event in order, so none of them is parallel.
  const neighbours = origin ? groupedHooks.read(origin.value).filter(({ event }) => event === entry.event) : [];
  if (!('spec' in imported) || !neighbours.some((other) => other.groupFields?.sequential === true)) return imported;
  const { parallel, ...spec } = imported.spec;
  return { spec: { standalone: true, ...spec } };
}

const normalEntry = ({ handler: { timeout, ...fields }, ...entry }: Registration) =>
  withoutDefaults(
    {
      ...entry,
      handler: compact({ ...fields, timeout: timeout && Number(timeout), sequential: entry.groupFields?.sequential }),
    },
    {
      ignored: ['name', 'description'],
      defaults: { timeout: DEFAULT_TIMEOUT_MS },
    },
  );

function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, standalone: { sequential, ...fields } = {}, usesDialect, match } = step;
  if (action.kind === 'builtin' || action.kind === 'client' || (event === 'PostToolUseFailure' && !usesDialect))
    return undefined;
  const command = plainCommand(action, scope, PROJECT);
  const handler: JsonObject = compact({
    type: 'command',
    name: step.id,
    command: afterPart(powerShellPart(action, scope, IN_POWERSHELL), usesDialect ? command : leftToShell(command)),
    timeout: timeoutMs === DEFAULT_TIMEOUT_MS ? undefined : timeoutMs,
    ...fields,
  });
  return {
    event: GEMINI_EVENTS[event] ?? event,
    matcher: match && !usesDialect && isToolEvent(event) ? toolPattern(step) : match,
    groupFields: compact({ sequential }),
    handler,
  };
}

export const gemini = defineClient({
  id: 'gemini',
  title: 'Gemini CLI',
  events: GEMINI_EVENTS,
  // `sequential` goes on the hook's group.
  standaloneFields: ['env', 'sequential'],
  limits: {
    absentTools: ['NotebookEdit', 'MultiEdit'],
    afterCompaction: 'Gemini CLI has no event after compression, so the hook does not run then.',
    onEvents: {
      PreCompact: 'Gemini CLI does not mark a real automatic compression, so the hook runs only on /compress.',
    },
    hidesStatusMessage: true,
  },
  hookFile: groupedHooks,
  sets: [
    'tools.allowed',
    'tools.confirmationRequired',
    'tools.exclude',
    'mcp.allowed',
    'mcp.excluded',
    'context.includeDirectories',
    'hooksConfig.disabled',
    'skills.disabled',
  ],
  offSwitch: { path: ['hooksConfig', 'enabled'], value: false },
  rivals: geminiRivals,
  records: ['security.auth', 'ide.hasSeenNudge'],
  selfWritten: ['extensions'],
  stakes: {
    grants: ['tools.allowed', 'context.includeDirectories'],
    bans: ['tools.confirmationRequired', 'tools.exclude', 'mcp.excluded'],
    strictness: {
      'general.defaultApprovalMode': ['plan', ['default', null], 'auto_edit'],
      'security.disableYoloMode': [true, [false, null]],
      'hooksConfig.enabled': [[true, null], false],
      'mcpServers.*.trust': [[false, null], true],
    },
    plugins: [],
  },

  files(scope) {
    const settings = { path: join(geminiConfigDir(scope), 'settings.json'), format: 'jsonc' as const };
    return { settings, hooks: settings };
  },
  faults: geminiFaults,

  defaultTimeoutMs: () => DEFAULT_TIMEOUT_MS,
  entries: geminiEntries,
  fallbackEntry: (entry, hook, scope) => fallbackEntry(geminiLauncher(scope), entry, hook),
  toolPattern: (step) => toolPattern(forGrep(step)),

  importEntry,
  normalEntry,
  plainEntry,
});
