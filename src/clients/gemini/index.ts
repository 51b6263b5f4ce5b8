import { join } from 'node:path';
import { isToolEvent, rulesOf } from '../../model/events.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { Scope, Step } from '../../model/plan.js';
import { compact, type JsonObject, valueAt } from '../../support/json.js';
import type { Client, Imported, Origin } from '../client.js';
import { plainShellCommand } from '../entries.js';
import { commonLimits, importNative, unknownEventFaults } from '../other-clients.js';
import type { Registration } from '../registry.js';
import { EVERY_TOOL, toExtendedRegex } from '../tool-pattern.js';
import { geminiEntries, geminiFolder, PROJECT_IN_SHELL } from './entries.js';
import { GEMINI_EVENTS } from './protocol.js';
import { TOOLS } from './tools.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const STANDALONE_FIELDS = ['env'];
const ABSENT_TOOLS = ['NotebookEdit', 'MultiEdit'];
/** Older versions kept their switches among the events. */
const SWITCHES = ['enabled', 'disabled', 'notifications'];

function supports(event: string, step: Step): { runs: boolean; limits: string[] } {
  const { runs, limits } = commonLimits(gemini, event, step, {
    standaloneFields: STANDALONE_FIELDS,
    absentTools: ABSENT_TOOLS,
  });
  if (!runs || step.native) return { runs, limits };
  if (rulesOf(event).unmerged)
    return { runs: false, limits: [`${event} is Gemini CLI's own event. Give the hook "dialect: gemini".`] };
  const countsOnCompaction =
    step.action.kind === 'builtin' ? ['inject', 'recall'].includes(step.action.name) : step.match;
  if (event === 'SessionStart' && countsOnCompaction && matches(step.match, 'compact')) {
    limits.push('Gemini CLI has no event after compression, so it does not run then.');
  }
  if (event === 'PreCompact')
    limits.push('Gemini CLI does not mark a real automatic compression, so it runs only on /compress.');
  if (step.statusMessage) limits.push('Gemini CLI shows no "statusMessage".');
  return { runs, limits };
}

function importEntry(entry: Registration, origin?: Origin): Imported {
  const { type, command, timeout, name, description, ...fields } = entry.handler;
  const { sequential, ...groupFields } = entry.groupFields ?? {};
  const disabled = valueAt(origin?.value, ['hooksConfig', 'disabled']);
  if (type !== 'command') return { reason: 'it is not a command' };
  if (Array.isArray(disabled) && disabled.includes(name ?? command ?? null))
    return { reason: 'it is turned off in hooksConfig.disabled' };
  if (/'[^']*\$[A-Za-z_{][^']*'/.test(String(command)))
    return { reason: 'Gemini CLI replaces a variable inside its single quotes, and a shell would not' };
  const details =
    timeout === undefined
      ? {}
      : { timeout: Number(timeout) % 1000 === 0 ? `${Number(timeout) / 1000}s` : `${timeout}ms` };
  return importNative(
    gemini,
    { ...entry, groupFields },
    { details, fields, standaloneFields: STANDALONE_FIELDS, sequential: sequential === true },
  );
}

/** A regex for Gemini's names of the tools that a step takes. */
function toolPattern({ match, native }: Step): string {
  if (native) return parseMatcher(match).kind === 'names' ? String(match) : toExtendedRegex(match);
  const pattern = toExtendedRegex(match);
  if (pattern === EVERY_TOOL) return pattern;
  const own = Object.keys(TOOLS).filter((name) => matches(match, TOOLS[name]?.name ?? name));
  return [
    ...(own.length > 0 ? [`^(${own.join('|')})$`] : []),
    ...(own.length === 0 || /mcp|__/.test(pattern) ? [pattern.replaceAll('__', '_')] : []),
  ].join('|');
}

function plainEntry(event: string, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, standalone, native, match } = step;
  if (action.kind === 'builtin' || action.kind === 'client' || (event === 'PostToolUseFailure' && !native))
    return undefined;
  const handler: JsonObject = compact({
    type: 'command',
    name: step.id,
    command: plainShellCommand(action, scope, PROJECT_IN_SHELL),
    timeout: timeoutMs === DEFAULT_TIMEOUT_MS ? undefined : timeoutMs,
    ...standalone,
  });
  return {
    event: GEMINI_EVENTS[event] ?? event,
    matcher: match && !native && isToolEvent(event) ? toolPattern(step) : match,
    handler,
  };
}

export const gemini: Client = {
  id: 'gemini',
  title: 'Gemini CLI',
  program: 'gemini',
  events: GEMINI_EVENTS,
  sets: [
    'tools.allowed',
    'tools.exclude',
    'mcp.allowed',
    'mcp.excluded',
    'context.includeDirectories',
    'hooksConfig.disabled',
    'skills.disabled',
  ],
  records: ['security.auth', 'ide.hasSeenNudge'],

  folder: geminiFolder,
  files(scope) {
    const settings = { path: join(geminiFolder(scope), 'settings.json'), format: 'jsonc' as const };
    return { settings, hooks: settings };
  },
  faults: (value) => unknownEventFaults(value, [...Object.values(GEMINI_EVENTS), ...SWITCHES]),
  reloads: () => false,

  defaultTimeoutMs: () => DEFAULT_TIMEOUT_MS,
  entries: geminiEntries,
  companions: () => ({}),
  supports,
  fallback: {
    toolPattern: (steps) => [...new Set(steps.map(toolPattern))].join('|'),
    denial: (reason) => ({ decision: 'deny', reason }),
  },

  importEntry,
  plainEntry,
};
