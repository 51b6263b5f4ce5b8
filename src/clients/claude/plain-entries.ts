import type { EventName } from '../../model/events.js';
import { asEvent, isCanonicalEvent, rulesOf } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { parseMatcher } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { withoutDefaults } from '../common/normal-entry.js';
import { commandLineOf, type ProjectWords, plainCommand } from '../common/plain-command.js';
import { FOUND, type PowerShellWords, powerShellPart } from '../common/powershell-command.js';
import { afterPart } from '../common/powershell-part.js';
import type { Imported } from '../types/config.js';
import { KNOWN_FIELDS } from './faults.js';

// Converts between Claude Code's entries and baseline hooks.

/** VS Code runs these entries too, in the project's folder and without the variable. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
export const PROJECT_IN_SHELL = '${CLAUDE_PROJECT_DIR:-.}';
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
const PROJECT_WITH_SLASH = '${CLAUDE_PROJECT_DIR:+$CLAUDE_PROJECT_DIR/}';

const PROJECT: ProjectWords = {
  folder: '$CLAUDE_PROJECT_DIR',
  // PowerShell reads either expansion as empty. In a line that has no part for it, the first form leaves a relative path.
  fromRoot: (path, isArgument) =>
    isArgument && shellQuote(path) === path ? `"${PROJECT_WITH_SLASH}${path}"` : `"${PROJECT_IN_SHELL}"/${path}`,
};

const IN_POWERSHELL: PowerShellWords = { folder: FOUND, setup: 'if(!($d=$env:CLAUDE_PROJECT_DIR)){$d=$PWD}' };

const asWritten = (command: string) =>
  command.replaceAll(`"${PROJECT_IN_SHELL}"/`, '').replace(/"\$\{CLAUDE_PROJECT_DIR:\+[^}]*\}([^"]*)"/g, '$1');

export const claudeTimeoutMs = (event: EventName) => (rulesOf(event).timeoutSeconds ?? 600) * 1000;

export function importEntry({ event: name, matcher, handler, groupFields = {} }: Registration): Imported {
  const event = asEvent(name);
  const [unknown] = [
    ...Object.keys(handler).filter((name) => !KNOWN_FIELDS.includes(name)),
    ...Object.keys(groupFields),
  ];
  if (unknown) return { reason: `Claude Code does not know its field "${unknown}"` };
  const parsed = parseMatcher(rulesOf(event).matchField ? matcher : undefined);
  if (parsed.kind === 'invalid') return { reason: `its matcher ${matcher} is not a valid regex, so it never runs` };
  if (handler.command === '') return { reason: 'its command is empty' };

  const { timeout, statusMessage, ...fields } = handler;
  const common = compact({ on: event, match: parsed.kind === 'all' ? undefined : matcher }) as HookSpec;
  const details = compact({ timeout, statusMessage }) as HookSpec;
  if (fields.type !== 'command' || fields.shell === 'powershell')
    return { spec: { ...common, standalone: fields, ...details } };

  // The client ignores `shell: bash` and, in a settings file, `once`.
  const { type, command, args, shell, once, onFailure, ...rest } = fields;
  const standalone = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== false));
  const isChained = Object.keys(standalone).length === 0;
  return {
    spec: {
      ...common,
      run: Array.isArray(args) ? [command, ...args].map(String) : String(command),
      ...details,
      ...(onFailure === 'block' && { onFailure }),
      ...(!isChained && { standalone }),
      ...(isChained && !rulesOf(event).unmerged && { parallel: true }),
    },
  };
}

export function normalEntry(entry: Registration): Registration {
  const event = asEvent(entry.event);
  const { args, onFailure, ...handler } = entry.handler;
  if (Array.isArray(args)) handler.command = commandLineOf([handler.command, ...args].map(String), PROJECT.folder);
  const isCommand = handler.type === 'command' && handler.shell !== 'powershell';
  return withoutDefaults(
    { ...entry, handler: onFailure === 'block' ? { ...handler, onFailure } : handler },
    {
      ignored: isCommand ? ['shell', 'once'] : [],
      defaults: isCommand ? { timeout: claudeTimeoutMs(event) / 1000 } : {},
      ignoresMatcher: isCanonicalEvent(event) && !rulesOf(event).matchField,
      asWritten,
    },
  );
}

/** An argument list becomes a shell line, because Copilot CLI runs these entries too, and ignores `args`. */
export function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, statusMessage, standalone } = step;
  if (action.kind === 'builtin') return undefined;
  const isDefault = timeoutMs === 0 || (action.kind !== 'client' && timeoutMs === claudeTimeoutMs(event));
  const handler = compact({
    ...(action.kind !== 'client' && {
      type: 'command',
      command: afterPart(powerShellPart(action, scope, IN_POWERSHELL), plainCommand(action, scope, PROJECT)),
    }),
    ...standalone,
    ...(!isDefault && { timeout: timeoutMs / 1000 }),
    ...(step.failClosed && { onFailure: 'block' }),
    statusMessage,
  });
  return { event, matcher: step.match, handler };
}
