// Converts between Copilot's entries and baseline hooks.

import { type EventName, isToolEvent } from '../../model/events.js';
import { parseMatcher } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact } from '../../support/json.js';
import { hookMentions } from '../common/hook-text.js';
import { importDialectHook } from '../common/import-hook.js';
import { withoutDefaults } from '../common/normal-entry.js';
import { plainCommand } from '../common/plain-command.js';
import { type PowerShellWords, powerShellPart } from '../common/powershell-command.js';
import { afterPart } from '../common/powershell-part.js';
import type { ClientConfig, Imported, Origin } from '../types/config.js';
import { entryEventOf } from './entries.js';
import { DEFAULT_TIMEOUT_MS, PROJECT_VARIABLE } from './guest.js';
import { isBesideOwnFile, projectOf } from './hook-folder.js';
import { CAMEL_CASE_EVENTS, eventOf } from './payload.js';
import { entryMatcher } from './tool-patterns.js';

const PROJECT = { folder: `$${PROJECT_VARIABLE}` };
const IN_POWERSHELL: PowerShellWords = {
  folder: `\${env:${PROJECT_VARIABLE}}`,
  startsAtRoot: true,
  losesExitCode: true,
};

/** Copilot sets this variable to the folder of the file that an entry is in. */
const FOLDER_VARIABLE = 'COPILOT_HOOK_DIR';

export const isTiedToFile = (file: string, entry: Registration) =>
  !isBesideOwnFile(file) && hookMentions(new RegExp(FOLDER_VARIABLE), entry, file, projectOf(file));

export function importEntry(client: ClientConfig, entry: Registration, origin?: Origin): Imported {
  const { type, command, timeout, cwd, comment, description, ...fields } = entry.handler;
  const event = eventOf(entry.event);
  if (type !== 'command') return { reason: 'it is not a command' };
  if (!Object.hasOwn(CAMEL_CASE_EVENTS, event)) return { reason: `a baseline has no ${entry.event} event` };
  if (origin && isTiedToFile(origin.file, entry))
    return { reason: `it reads ${FOLDER_VARIABLE}, which would name another folder` };
  return importDialectHook(
    client,
    { ...entry, event },
    {
      details: typeof timeout === 'number' ? { timeout } : {},
      fields: compact({ ...fields, cwd: cwd === '.' ? undefined : cwd, camelCase: event !== entry.event }),
    },
  );
}

export const normalEntry = (entry: Registration) =>
  withoutDefaults(entry, {
    ignored: ['comment', 'description'],
    defaults: { timeout: DEFAULT_TIMEOUT_MS / 1000, cwd: '.' },
  });

function matcherOf(event: EventName, step: Step): string | undefined {
  if (step.usesDialect) return step.match;
  if (isToolEvent(event)) return entryMatcher(step);
  const matcher = parseMatcher(step.match);
  return matcher.kind === 'names' ? matcher.names.join('|') : step.match;
}

export function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, standalone: { camelCase, ...fields } = {} } = step;
  if (action.kind === 'builtin' || action.kind === 'client') return undefined;
  const part = fields.powershell ? undefined : powerShellPart(action, scope, IN_POWERSHELL);
  const handler = compact({
    type: 'command',
    command: afterPart(part, plainCommand(action, scope, PROJECT)),
    timeout: timeoutMs === DEFAULT_TIMEOUT_MS || timeoutMs === 0 ? undefined : timeoutMs / 1000,
    ...fields,
  });
  return { event: entryEventOf(event, step), matcher: matcherOf(event, step), handler };
}
