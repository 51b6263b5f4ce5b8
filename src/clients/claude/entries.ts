import type { EventName } from '../../model/events.js';
import { asEvent, isToolEvent, staysClosed } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import { chained } from '../../model/plan.js';
import { pluginExpectations } from '../../model/plugins.js';
import { callsHookctl, type Registration } from '../../model/registration.js';
import { RESIDENT_MARGIN_SECONDS } from '../../model/resident.js';
import { EXIT_BLOCK, EXIT_WHOLE, LAUNCH_VARIABLE } from '../../model/run-marks.js';
import { compact } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import {
  brokenRunScript,
  chainCommand,
  chainSeconds,
  MARGIN_SECONDS,
  standaloneCommand,
  USER_RUN_SCRIPT,
} from '../common/commands.js';
import { takesCallCommand } from '../copilot/entries.js';
import { PROJECT_VARIABLE as GUEST_VARIABLE } from '../copilot/guest.js';
import { DENYING_EVENTS } from '../copilot/output.js';
import { missingMatchers } from '../copilot/tool-patterns.js';
import type { EntryOptions } from '../types/config.js';
import { plainEntry } from './plain-entries.js';

/** Seconds for hookctl's own work on the events that it always hears: repairing, and holding pins. */
export const OWN_WORK_SECONDS: Record<string, number> = { SessionStart: 55, ConfigChange: 25, SessionEnd: 5 };
export const PROMPT_SECONDS = 25;
const SESSION_END_LIMIT = 60;

/** The client reports no change that it makes to the settings itself, so hookctl looks at each prompt. */
const holdsPins = (event: EventName, { version, hasPins }: EntryOptions) =>
  event === 'UserPromptSubmit' && version > 1 && hasPins;

/** hookctl counts these occurrences for a plugin's evidence. */
const watchedOn = ({ plugins = [] }: EntryOptions) => pluginExpectations(plugins).map(({ expectation }) => expectation);

const PROJECT_RUN_SCRIPT = '$CLAUDE_PROJECT_DIR/.hookctl/run';

export const runScript = (scope: Scope) => (scope.kind === 'user' ? USER_RUN_SCRIPT : PROJECT_RUN_SCRIPT);

function statusOf(steps: readonly Step[]): string | undefined {
  return [...new Set(steps.flatMap(({ statusMessage }) => statusMessage ?? []))].join(', ') || undefined;
}

/** Copilot CLI runs a project's entries too, and on these events denies a call when one fails. */
const mayDenyByFailing = (scope: Scope, event: EventName, { version }: EntryOptions) =>
  version > 1 && scope.kind === 'project' && DENYING_EVENTS.includes(event);

const UNDER_GUEST = `[ -n "$${GUEST_VARIABLE}" ]`;

/** Where the script itself fails, the client shows this stderr with its denial. */
function failClosedCommand(scope: Scope, event: EventName, takesCall: string | undefined): string {
  const spared = takesCall ? ` { ${UNDER_GUEST} && ! ${takesCall}; } ||` : '';
  return `sh "${runScript(scope)}" claude ${event} --guarded; [ $? = ${EXIT_WHOLE} ] ||${spared} { echo ${shellQuote(brokenRunScript(scope))} >&2; exit 1; }`;
}

function commandOf(scope: Scope, event: EventName, guards: readonly Step[], options: EntryOptions): string {
  const mayDeny = mayDenyByFailing(scope, event, options);
  if (guards.length > 0) return failClosedCommand(scope, event, mayDeny ? takesCallCommand(guards) : undefined);
  return mayDeny
    ? `sh "${runScript(scope)}" claude ${event} || ${UNDER_GUEST}`
    : chainCommand(runScript(scope), 'claude', event);
}

/**
 * One group for each distinct matcher. They share a command, so the client runs it once, with the fields of the last
 * group that matches. That is why the groups that fail closed come last.
 */
function chainEntries(scope: Scope, event: EventName, steps: readonly Step[], options: EntryOptions): Registration[] {
  const isFrozen = options.version === 1;
  const ownSeconds = OWN_WORK_SECONDS[event] ?? (holdsPins(event, options) ? PROMPT_SECONDS : undefined);
  const seconds = chainSeconds(steps) + (ownSeconds ?? 0) + (options.resident ? RESIDENT_MARGIN_SECONDS : 0);
  // A variable can give each SessionEnd hook more time than the baseline knows of.
  const endSeconds = isFrozen || steps.length === 0 ? Math.min(seconds, SESSION_END_LIMIT) : SESSION_END_LIMIT;
  const guards = isFrozen || !staysClosed(event) ? [] : steps.filter(({ failClosed }) => failClosed);
  const isGuarded = (matcher: string | undefined) => guards.some(({ match }) => match === matcher);
  const listeners = [...steps, ...watchedOn(options).filter(({ on }) => on === event)];
  const matchers = [...new Set([...(ownSeconds ? [undefined] : []), ...listeners.map(({ match }) => match)])];
  // Copilot CLI has other names for some of the calls that a built-in takes.
  const forGuests = !isFrozen && scope.kind === 'project' && isToolEvent(event) ? missingMatchers(steps, matchers) : [];
  const unguarded = [...forGuests, ...matchers.filter((matcher) => !isGuarded(matcher))];
  return [...unguarded, ...matchers.filter(isGuarded)].map((matcher) => ({
    event,
    matcher,
    handler: compact({
      type: 'command',
      command: commandOf(scope, event, guards, options),
      timeout: event === 'SessionEnd' ? endSeconds : seconds,
      onFailure: isGuarded(matcher) ? 'block' : undefined,
      statusMessage: statusOf(steps.filter(({ match }) => match === matcher)),
    }),
  }));
}

function standaloneEntry(scope: Scope, event: EventName, step: Step, options: EntryOptions): Registration | undefined {
  const { version } = options;
  // Version 1 has no matcher on this event, so the dispatcher applies it.
  const matcher = version === 1 && event === 'DirectoryAdded' ? undefined : step.match;
  if (step.action.kind === 'client') return plainEntry(event, { ...step, match: matcher }, scope);
  const isSpared = mayDenyByFailing(scope, event, options) && !step.failClosed;
  const ending = isSpared ? `|| { [ $? != ${EXIT_BLOCK} ] || exit 2; ${UNDER_GUEST}; }` : undefined;
  const handler = compact({
    type: 'command',
    command: standaloneCommand(runScript(scope), 'claude', event, step.id, ending),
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
  const events = new Set(['SessionStart', ...Object.keys(chains), ...own, ...watchedOn(options).map(({ on }) => on)]);
  return [...events]
    .map(asEvent)
    .flatMap((event) => [
      ...chainEntries(scope, event, chained(chains[event]), options),
      ...(chains[event] ?? []).flatMap(
        (step) => (step.standalone && standaloneEntry(scope, event, step, options)) || [],
      ),
    ]);
}

/**
 * From a subfolder the client reads the local settings of the repository's top, and names the subfolder as the project.
 * This finds the top, and leaves a launch from there to the shared entries. No pull removes a local entry, so it does
 * nothing in a checkout that has neither the `run` script nor those entries, as after an eject.
 */
const FROM_SUBFOLDER = `d=$CLAUDE_PROJECT_DIR; while [ -n "$d" ] && [ ! -e "$d/.git" ]; do d=\${d%/*}; done; [ "$d" != "$CLAUDE_PROJECT_DIR" ] && { [ -f "$d/.hookctl/run" ] || grep -qs hookctl/run "$d/.claude/settings.json"; } || exit 0; export ${LAUNCH_VARIABLE}="$CLAUDE_PROJECT_DIR" CLAUDE_PROJECT_DIR="$d";`;

/** From a subfolder the client does not watch the shared settings, so each prompt looks for a change that git has made. */
const AT_EACH_PROMPT: Registration = {
  event: 'UserPromptSubmit',
  handler: {
    type: 'command',
    command: chainCommand(PROJECT_RUN_SCRIPT, 'claude', 'UserPromptSubmit'),
    timeout: PROMPT_SECONDS,
  },
};

export function subfolderEntries(entries: readonly Registration[]): Registration[] {
  const hearsPrompts = entries.some(({ handler }) => handler.command === AT_EACH_PROMPT.handler.command);
  // At the top these entries say nothing, which on the worktree events would be an answer.
  return [...entries, ...(hearsPrompts ? [] : [AT_EACH_PROMPT])]
    .filter((entry) => callsHookctl(entry) && !entry.event.startsWith('Worktree'))
    .map(({ handler, ...entry }) => ({
      ...entry,
      handler: { ...handler, command: `sh -c ${shellQuote(`${FROM_SUBFOLDER} ${handler.command}`)}` },
    }));
}
