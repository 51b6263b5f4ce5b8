import { join } from 'node:path';
import type { EventName } from '../../model/events.js';
import { asEvent, staysClosed } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import { chained, relaysFor } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { EXIT_WHOLE } from '../../model/run-marks.js';
import type { JsonObject } from '../../support/json.js';
import { compact } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import {
  brokenRunScript,
  chainCommand,
  chainSeconds,
  MARGIN_SECONDS,
  standaloneCommand,
  USER_RUN_SCRIPT,
} from '../shared/commands.js';
import { chosenFolder } from '../shared/user-folder.js';
import type { EntryOptions } from '../types/config.js';
import { plainEntry } from './plain-entries.js';
import { claudeRuntime } from './runtime.js';

/** Seconds for hookctl's own work on the events that it always hears: repairing, and holding pins. */
const OWN_WORK_SECONDS: Record<string, number> = { SessionStart: 55, ConfigChange: 25, SessionEnd: 5 };
const PROMPT_SECONDS = 25;
const SESSION_END_LIMIT = 60;

/** The client reports no change that it makes to the settings itself, so hookctl looks at each prompt. */
const holdsPins = (event: EventName, { version, hasPins }: EntryOptions) =>
  event === 'UserPromptSubmit' && version > 1 && hasPins;

const runScript = (scope: Scope) => (scope.kind === 'user' ? USER_RUN_SCRIPT : '$CLAUDE_PROJECT_DIR/.hookctl/run');

export function claudeConfigDir(scope: Scope): string {
  if (scope.kind === 'project') return join(scope.root, '.claude');
  return chosenFolder(claudeRuntime.userFolder);
}

function statusOf(steps: readonly Step[]): string | undefined {
  return [...new Set(steps.flatMap(({ statusMessage }) => statusMessage ?? []))].join(', ') || undefined;
}

/** Where the script itself fails, the client shows this stderr with its denial. */
function failClosedCommand(scope: Scope, event: EventName): string {
  return `sh "${runScript(scope)}" claude ${event} --guarded; [ $? = ${EXIT_WHOLE} ] || { echo ${shellQuote(brokenRunScript(scope))} >&2; exit 1; }`;
}

/**
 * One group for each distinct matcher. They share a command, so the client runs it once, with the fields of the last
 * group that matches. That is why the groups that fail closed come last.
 */
function chainEntries(scope: Scope, event: EventName, steps: readonly Step[], options: EntryOptions): Registration[] {
  const isFrozen = options.version === 1;
  const ownSeconds = OWN_WORK_SECONDS[event] ?? (holdsPins(event, options) ? PROMPT_SECONDS : undefined);
  const seconds = chainSeconds(steps) + (ownSeconds ?? 0);
  // A variable can give each SessionEnd hook more time than the baseline knows of.
  const endSeconds = isFrozen || steps.length === 0 ? Math.min(seconds, SESSION_END_LIMIT) : SESSION_END_LIMIT;
  const guards = isFrozen || !staysClosed(event) ? [] : steps.filter(({ failClosed }) => failClosed);
  const isGuarded = (matcher: string | undefined) => guards.some(({ match }) => match === matcher);
  const matchers = [...new Set([...(ownSeconds ? [undefined] : []), ...steps.map(({ match }) => match)])];
  return [...matchers.filter((matcher) => !isGuarded(matcher)), ...matchers.filter(isGuarded)].map((matcher) => ({
    event,
    matcher,
    handler: compact({
      type: 'command',
      command: guards.length > 0 ? failClosedCommand(scope, event) : chainCommand(runScript(scope), 'claude', event),
      timeout: event === 'SessionEnd' ? endSeconds : seconds,
      onFailure: isGuarded(matcher) ? 'block' : undefined,
      statusMessage: statusOf(steps.filter(({ match }) => match === matcher)),
    }),
  }));
}

function standaloneEntry(
  scope: Scope,
  event: EventName,
  step: Step,
  { version }: EntryOptions,
): Registration | undefined {
  // Version 1 has no matcher on this event, so the dispatcher applies it.
  const matcher = version === 1 && event === 'DirectoryAdded' ? undefined : step.match;
  if (step.action.kind === 'client') return plainEntry(event, { ...step, match: matcher }, scope);
  const handler = compact({
    type: 'command',
    command: standaloneCommand(runScript(scope), 'claude', event, step.id),
    timeout: step.timeoutMs > 0 ? Math.ceil(step.timeoutMs / 1000) + MARGIN_SECONDS : undefined,
    onFailure: version > 1 && step.failClosed && staysClosed(event) ? 'block' : undefined,
    statusMessage: step.statusMessage,
    ...step.standalone,
  });
  return { event, matcher, handler };
}

export function claudeEntries(scope: Scope, chains: EventChains, options: EntryOptions): Registration[] {
  const own = [
    ...Object.keys(OWN_WORK_SECONDS),
    ...(holdsPins('UserPromptSubmit', options) ? ['UserPromptSubmit'] : []),
  ];
  const events = new Set(['SessionStart', ...Object.keys(chains), ...own]);
  return [...events]
    .map(asEvent)
    .flatMap((event) => [
      ...chainEntries(scope, event, chained(chains[event]), options),
      ...(chains[event] ?? []).flatMap(
        (step) => (step.standalone && standaloneEntry(scope, event, step, options)) || [],
      ),
    ]);
}

/** The user's plugin would shadow a project's of the same name. */
export const repairPluginName = (scope: Scope) => `hookctl-${scope.kind}`;

/** The one hidden folder that hookctl makes, and removes, inside a client's own. */
export const MANIFEST_FOLDER = '.claude-plugin';

/** Entries that each carry one more reply's worth of a chain's context. See dispatch/relay.ts. */
function relayGroups(scope: Scope, event: EventName, chains: EventChains): JsonObject[] {
  const timeout = chainSeconds(chained(chains[event])) + (OWN_WORK_SECONDS[event] ?? PROMPT_SECONDS);
  return Array.from({ length: relaysFor(event, chains) }, (_, index) => {
    const command = chainCommand(runScript(scope), 'claude', `${event} --relay ${index + 1}`);
    // At any other start, the plugin's own entry is the first relay.
    const matcher = event === 'SessionStart' && index === 0 ? 'compact' : undefined;
    return compact({ matcher, hooks: [{ type: 'command', command, timeout }] });
  });
}

/** A skills-directory plugin. It loads without the settings file, so it can repair that file. */
export function repairPluginFiles(
  scope: Scope,
  chains: EventChains,
  { version }: EntryOptions,
): Record<string, string> {
  const relays = (event: EventName) => (version === 1 ? [] : relayGroups(scope, event, chains));
  const folder = join(claudeConfigDir(scope), 'skills', repairPluginName(scope));
  const print = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
  const handler = {
    type: 'command',
    command: chainCommand(runScript(scope), 'claude', 'SessionStart --anchor'),
    timeout: chainSeconds(chained(chains.SessionStart)) + (OWN_WORK_SECONDS.SessionStart ?? 0),
  };
  return {
    [join(folder, MANIFEST_FOLDER, 'plugin.json')]: print({
      name: repairPluginName(scope),
      description: 'Generated by hookctl. Repairs the settings at session start, even when they lost their hooks.',
    }),
    [join(folder, 'hooks', 'hooks.json')]: print({
      hooks: {
        SessionStart: [{ matcher: 'startup|resume|fork|clear', hooks: [handler] }, ...relays('SessionStart')],
        ...(relays('UserPromptSubmit').length > 0 && { UserPromptSubmit: relays('UserPromptSubmit') }),
      },
    }),
  };
}
