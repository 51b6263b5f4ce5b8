import type { EventName } from '../../model/events.js';
import { asEvent, isToolEvent, rulesOf } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { parseMatcher } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact } from '../../support/json.js';
import { plainCommand } from '../common/commands.js';
import type { Imported } from '../types/config.js';
import { HANDLER_FIELDS, HANDLER_TYPES } from './faults.js';

// Between Claude Code's entries and baseline hooks, in both directions.

const KNOWN_FIELDS = ['type', 'timeout', ...Object.values(HANDLER_TYPES).flat(), ...Object.keys(HANDLER_FIELDS)];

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
  const ignoresMatcher = !rulesOf(event).matchField && parseMatcher(matcher).kind !== 'all';
  const dropped = ignoresMatcher
    ? [`the matcher ${matcher} is left out, since Claude Code ignores it on ${event}`]
    : [];
  if (fields.type !== 'command' || fields.shell === 'powershell')
    return { dropped, spec: { ...common, standalone: fields, ...details } };

  // The client ignores `shell: bash` and, in a settings file, `once`.
  const { type, command, args, shell, once, onFailure, ...rest } = fields;
  const standalone = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== false));
  const isChained = Object.keys(standalone).length === 0;
  if (once === true) dropped.push('"once" is left out, since Claude Code ignores it in a settings file');
  return {
    dropped,
    spec: {
      ...common,
      run: Array.isArray(args) ? [command, ...args].map(String) : String(command),
      ...details,
      ...(onFailure === 'block' && { onFailure }),
      ...(!isChained && { standalone }),
      ...(isChained && isToolEvent(event) && !rulesOf(event).unmerged && { parallel: true }),
    },
  };
}

export function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, statusMessage, standalone } = step;
  if (action.kind === 'builtin') return undefined;
  const isDefault = timeoutMs === 0 || (action.kind !== 'client' && timeoutMs === claudeTimeoutMs(event));
  const handler = compact({
    ...(action.kind !== 'client' && { type: 'command', ...plainCommand(action, scope, '$CLAUDE_PROJECT_DIR') }),
    ...standalone,
    ...(!isDefault && { timeout: timeoutMs / 1000 }),
    ...(step.failClosed && { onFailure: 'block' }),
    statusMessage,
  });
  return { event, matcher: step.match, handler };
}
