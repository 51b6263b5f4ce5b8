// hookctl's entries in Cursor's file, and the conversion between its entries and baseline hooks.

import { byEvent, type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact, uniqueValues } from '../../support/json.js';
import { chainCommand, checkCommand, launcherOf, standaloneCommand } from '../common/entry-text.js';
import { importDialectHook } from '../common/import-hook.js';
import { withoutDefaults } from '../common/normal-entry.js';
import { plainCommand } from '../common/plain-command.js';
import { closedGates, needsChain, standaloneSteps } from '../common/steps.js';
import { EVERY_TOOL, forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import type { ClientConfig, EntryOptions, GuestNeeds, Imported } from '../types/config.js';
import { DEFAULT_SECONDS, importedMatcher, PROJECT_VARIABLE } from './guest.js';
import { fits } from './matcher.js';
import { CURSOR_EVENTS } from './payload.js';
import { MCP_PREFIX, TOOLS } from './tools.js';

/** Cursor warns about a longer timeout. */
const LONGEST_SECONDS = 3600;

export const PROJECT_IN_SHELL = `\${${PROJECT_VARIABLE}:-.}`;

export const cursorLauncher = (scope: Scope) => launcherOf('cursor', scope, PROJECT_IN_SHELL);

/** Regexes for Cursor's names of the tools that a canonical matcher may match. */
export function ownNames(match: string | undefined): string[] {
  const tools = Object.keys(TOOLS).filter((own) => matches(match, TOOLS[own]?.name ?? own));
  const matcher = parseMatcher(match);
  const edits = ['Write', 'Edit'].some((name) => matches(match, name)) ? ['Write', 'ApplyPatch'] : [];
  const others =
    matcher.kind === 'names'
      ? matcher.names.flatMap((name) => (name.startsWith('mcp__') ? name.replace(/^mcp__.+?__/, MCP_PREFIX) : []))
      : /mcp|__/.test(match ?? '')
        ? [`${MCP_PREFIX}.+`]
        : [];
  return [...new Set([...tools, ...edits, ...others])];
}

/** A Cursor matcher for the calls that a step covers. Undefined when it covers every call. */
function entryMatcher(event: EventName, { match, usesDialect, isHosted }: Step): string | undefined {
  if (usesDialect && !isHosted) return match;
  if (!isToolEvent(event)) return rulesOf(event).matchField === 'agent_type' ? match : undefined;
  if (matches(match, '\0')) return undefined;
  const matcher = parseMatcher(match);
  return `^(${[...new Set([...ownNames(match), ...(matcher.kind === 'names' ? matcher.names : [])])].join('|')})$`;
}

export const toolPattern = (step: Step) =>
  step.usesDialect && !step.isHosted
    ? toExtendedRegex(forGrep(step).match)
    : (entryMatcher('PreToolUse', step) ?? EVERY_TOOL);

/** Cursor's documented matchers have Write for these tools, so Claude Code's file gets no entry for them. */
const SAME_AS_WRITE = ['StrReplace', 'ApplyPatch'];

export const asGuest: GuestNeeds = {
  isOtherCaller: `\${#${PROJECT_VARIABLE}} == 0`,
  denyingEvents: [],
  missingMatchers(steps, matchers) {
    const wanted = steps.flatMap(({ action, match }) => (action.kind === 'builtin' ? ownNames(match) : []));
    const isMissed = (own: string) => !matchers.some((match) => fits(importedMatcher(match), own));
    const names = [...new Set(wanted)].filter((own) => !SAME_AS_WRITE.includes(own) && isMissed(own));
    return names.length > 0 ? [`^(${names.join('|')})$`] : [];
  },
  toolPatterns: (step) => (step.action.kind === 'builtin' ? [toolPattern(step)] : []),
};

/** Cursor calls every entry that matches, so a chain has one with no matcher, and hookctl applies the hooks' own. */
export function cursorEntries(scope: Scope, chains: EventChains, { hasPins }: EntryOptions): Registration[] {
  const launcher = cursorLauncher(scope);
  return byEvent(CURSOR_EVENTS).flatMap(([event, own]) => {
    // A failed command may be a postToolUse to Cursor.
    const onFailure = event === 'PostToolUse' ? (chains.PostToolUseFailure ?? []) : [];
    const steps = [...(chains[event] ?? []), ...onFailure.filter(({ usesDialect }) => !usesDialect)];
    const entry = (command: string, step?: Step, fields = {}) => ({
      event: own,
      matcher: step && entryMatcher(event, step),
      handler: { type: 'command', command, timeout: LONGEST_SECONDS, ...fields },
    });
    // hookctl has a cap of its own on a Stop's blocks.
    const chain = entry(chainCommand(launcher, own), undefined, event === 'Stop' ? { loop_limit: null } : {});
    return uniqueValues([
      ...(needsChain(event, steps, hasPins) ? [chain] : []),
      ...closedGates(event, steps).map((gate) => entry(checkCommand(launcher, event, { entryEvent: own }), gate)),
      ...standaloneSteps(steps).map((step) =>
        entry(standaloneCommand(launcher, own, step.id), step, step.isHosted ? {} : step.standalone),
      ),
    ]);
  });
}

export function importEntry(client: ClientConfig, entry: Registration): Imported {
  const { type, command, timeout, comment, description, ...fields } = entry.handler;
  if (type !== 'command') return { reason: 'it is not a command' };
  return importDialectHook(client, entry, { details: typeof timeout === 'number' ? { timeout } : {}, fields });
}

export const normalEntry = (entry: Registration) =>
  withoutDefaults(entry, { ignored: ['comment', 'description'], defaults: { timeout: DEFAULT_SECONDS } });

export function plainEntry(event: EventName, step: Step, scope: Scope): Registration | undefined {
  const { action, timeoutMs, standalone } = step;
  if (action.kind === 'builtin' || action.kind === 'client') return undefined;
  const handler = compact({
    type: 'command',
    command: plainCommand(action, scope, { folder: `$${PROJECT_VARIABLE}` }),
    timeout: timeoutMs === DEFAULT_SECONDS * 1000 || timeoutMs === 0 ? undefined : timeoutMs / 1000,
    ...standalone,
  });
  return { event: CURSOR_EVENTS[event] ?? event, matcher: entryMatcher(event, step), handler };
}
