import { join } from 'node:path';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import { chained } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { EXIT_WHOLE } from '../../model/run-marks.js';

import { compact, uniqueValues } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { brokenRunScript, chainCommand, chainSeconds, standaloneCommand, USER_RUN_SCRIPT } from '../common/commands.js';
import { EVERY_TOOL, forGrep, toExtendedRegex } from '../common/tool-pattern.js';
import { chosenFolder } from '../common/user-folder.js';
import type { EntryOptions } from '../types/config.js';
import { GEMINI_EVENTS, geminiRuntime } from './runtime.js';
import { TOOLS } from './tools.js';

/** With braces, Gemini leaves the variable to the shell. Without, it pastes in a quoted path. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
export const PROJECT_IN_SHELL = '${GEMINI_PROJECT_DIR}';

const OWN_WORK_SECONDS = 55;

const runScript = (scope: Scope) => (scope.kind === 'user' ? USER_RUN_SCRIPT : `${PROJECT_IN_SHELL}/.hookctl/run`);

export function geminiConfigDir(scope: Scope): string {
  return scope.kind === 'project' ? join(scope.root, '.gemini') : chosenFolder(geminiRuntime.userFolder);
}

/** The events whose replies carry the context that Gemini drops on another. */
function carriers(chains: EventChains): string[] {
  return [...(chains.SessionStart ? ['BeforeAgent'] : []), ...(chains.PreToolUse ? ['AfterTool'] : [])];
}

function standaloneEntry(scope: Scope, event: string, step: Step): Registration {
  const handler = compact({
    type: 'command',
    name: `hookctl-${scope.kind}-${step.id}`,
    command: standaloneCommand(runScript(scope), 'gemini', event, step.id),
    timeout: chainSeconds([step]) * 1000,
    ...step.standalone,
  });
  return { event, matcher: step.usesDialect ? step.match : undefined, handler };
}

function toolPattern({ match, usesDialect }: Step): string {
  if (usesDialect) return parseMatcher(match).kind === 'names' ? String(match) : toExtendedRegex(match);
  const pattern = toExtendedRegex(match);
  if (pattern === EVERY_TOOL) return pattern;
  const own = Object.keys(TOOLS).filter((name) => matches(match, TOOLS[name]?.name ?? name));
  return [
    ...(own.length > 0 ? [`^(${own.join('|')})$`] : []),
    ...(own.length === 0 || /mcp|__/.test(pattern) ? [pattern.replaceAll('__', '_')] : []),
  ].join('|');
}

/** A regex for Gemini's names of the tools that these steps take. */
export const toolsPattern = (steps: readonly Step[]) => [...new Set(steps.map(toolPattern))].join('|');

/** Gemini has no `onFailure`, so a second entry denies the guarded tools when the `run` script is gone or damaged. */
function failClosedEntries(scope: Scope, chains: EventChains): Registration[] {
  const guards = (chains.PreToolUse ?? []).filter(({ failClosed }) => failClosed);
  if (guards.length === 0) return [];
  const denial = JSON.stringify({ decision: 'deny', reason: `Blocked: ${brokenRunScript(scope)}` });
  const command = `sh "${runScript(scope)}" gemini BeforeTool --check; [ $? = ${EXIT_WHOLE} ] || echo ${shellQuote(denial)}`;
  const handler = { type: 'command', name: `hookctl-${scope.kind}-fails-closed`, command };
  return [{ event: 'BeforeTool', matcher: toolsPattern(guards.map(forGrep)), handler }];
}

export function geminiEntries(scope: Scope, chains: EventChains, options: EntryOptions): Registration[] {
  const entries = chainEntries(scope, chains, options);
  return options.version === 1 ? entries : [...entries, ...failClosedEntries(scope, chains)];
}

/** hookctl applies Claude Code's matchers itself, so these entries have none. */
function chainEntries(scope: Scope, chains: EventChains, { version, hasPins }: EntryOptions): Registration[] {
  const stepsOf = (own: string) =>
    Object.entries(chains).flatMap(([event, steps]) => (GEMINI_EVENTS[event] === own ? steps : []));
  const always = [
    'SessionStart',
    'SessionEnd',
    ...carriers(chains),
    ...(version > 1 && hasPins ? ['BeforeAgent'] : []),
  ];
  return [...new Set(Object.values(GEMINI_EVENTS))].flatMap((event) => {
    const chain = chained(stepsOf(event));
    const handler = {
      type: 'command',
      name: `hookctl-${scope.kind}`,
      command: chainCommand(runScript(scope), 'gemini', event),
      timeout: (chainSeconds(chain) + OWN_WORK_SECONDS) * 1000,
    };
    const apart = stepsOf(event).flatMap((step) => (step.standalone ? standaloneEntry(scope, event, step) : []));
    return [...(chain.length > 0 || always.includes(event) ? [{ event, handler }] : []), ...uniqueValues(apart)];
  });
}
