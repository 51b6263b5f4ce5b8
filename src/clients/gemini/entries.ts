import { matches, parseMatcher } from '../../model/matcher.js';
import { chained, type EventChains, type Scope, type Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact, uniqueValues } from '../../support/json.js';
import { join } from '../../support/path.js';
import { canonicalEvents } from '../canonical/events.js';
import { chainCommand, checkCommand, LONG_SECONDS, launcherOf, standaloneCommand } from '../common/entry-text.js';
import { closedGates, needsChain, standaloneSteps, stepsOn } from '../common/steps.js';
import { EVERY_TOOL, forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import { chosenFolder } from '../common/user-folder.js';
import type { EntryOptions } from '../types/config.js';
import { GEMINI_EVENTS, geminiRuntime } from './runtime.js';
import { TOOLS } from './tools.js';

/** With braces, Gemini leaves the variable to the shell. Without, it pastes in a quoted path. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
export const PROJECT_IN_SHELL = '${GEMINI_PROJECT_DIR}';

export const geminiLauncher = (scope: Scope) => launcherOf('gemini', scope, PROJECT_IN_SHELL);

export function geminiConfigDir(scope: Scope): string {
  return scope.kind === 'project' ? join(scope.root, '.gemini') : chosenFolder(geminiRuntime.userFolder);
}

/** The events whose replies carry the context that Gemini drops on another. */
function deferredContextEvents(chains: EventChains): string[] {
  const has = (event: string) => chains[event]?.some(({ direct }) => !direct);
  return [...(has('SessionStart') ? ['BeforeAgent'] : []), ...(has('PreToolUse') ? ['AfterTool'] : [])];
}

function standaloneEntry(scope: Scope, event: string, step: Step): Registration {
  const { sequential, ...fields } = step.standalone ?? {};
  const handler = compact({
    type: 'command',
    name: `hookctl-${scope.kind}-${step.id}`,
    command: standaloneCommand(geminiLauncher(scope), event, step.id),
    timeout: LONG_SECONDS * 1000,
    ...fields,
  });
  return { event, matcher: step.usesDialect ? step.match : undefined, groupFields: compact({ sequential }), handler };
}

/** A regex for Gemini's names of the tools that a step covers. */
export function toolPattern({ match, usesDialect }: Step): string {
  if (usesDialect) return parseMatcher(match).kind === 'names' ? String(match) : toExtendedRegex(match);
  const pattern = toExtendedRegex(match);
  if (pattern === EVERY_TOOL) return pattern;
  const own = Object.keys(TOOLS).filter((name) => matches(match, TOOLS[name]?.name ?? name));
  return [
    ...(own.length > 0 ? [`^(${own.join('|')})$`] : []),
    ...(own.length === 0 || /mcp|__/.test(pattern) ? [pattern.replaceAll('__', '_')] : []),
  ].join('|');
}

function checkEntries(scope: Scope, chains: EventChains): Registration[] {
  const gates = closedGates('PreToolUse', chained(chains.PreToolUse));
  const command = checkCommand(geminiLauncher(scope), 'PreToolUse', { entryEvent: 'BeforeTool' });
  const handler = { type: 'command', name: `hookctl-${scope.kind}-fails-closed`, command };
  return uniqueValues(gates.map((gate) => ({ event: 'BeforeTool', matcher: toolPattern(forGrep(gate)), handler })));
}

/** hookctl applies Claude Code's matchers itself, so a chain's entry has none. */
export function geminiEntries(scope: Scope, chains: EventChains, { hasPins }: EntryOptions): Registration[] {
  const entries = [...new Set(Object.values(GEMINI_EVENTS))].flatMap((event) => {
    const steps = stepsOn(event, GEMINI_EVENTS, chains);
    const handler = {
      type: 'command',
      name: `hookctl-${scope.kind}`,
      command: chainCommand(geminiLauncher(scope), event),
      timeout: LONG_SECONDS * 1000,
    };
    const isNeeded =
      needsChain(canonicalEvents(GEMINI_EVENTS, event)[0], steps, hasPins) ||
      deferredContextEvents(chains).includes(event);
    const standalone = standaloneSteps(steps).map((step) => standaloneEntry(scope, event, step));
    return [...(isNeeded ? [{ event, handler }] : []), ...uniqueValues(standalone)];
  });
  return [...entries, ...checkEntries(scope, chains)];
}
