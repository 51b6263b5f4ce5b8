import type { EventName } from '../../model/events.js';
import { asEvent, isToolEvent } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import { chained, RELAY_LIMIT } from '../../model/plan.js';
import { pluginExpectations } from '../../model/plugins.js';
import { callsHookctl, type Registration } from '../../model/registration.js';
import { LAUNCH_VARIABLE } from '../../model/run-marks.js';
import { compact } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import {
  chainCommand,
  checkCommand,
  fallbackEntry,
  LONG_SECONDS,
  launcherOf,
  quietCommand,
  standaloneCommand,
} from '../common/entry-text.js';
import { closedGates, standaloneSteps } from '../common/steps.js';
import type { ClientConfig, EntryOptions } from '../types/config.js';
import { normalEntry, PROJECT_IN_SHELL } from './plain-entries.js';

/** hookctl always receives these events, to repair the settings and to enforce pins. */
const OWN_EVENTS = ['SessionStart', 'ConfigChange', 'SessionEnd'];
/** The longest timeout that the client allows on SessionEnd. */
const SESSION_END_SECONDS = 60;

/** The client does not report its own changes to the settings, so hookctl checks them at each prompt. */
const ownEvents = ({ hasPins }: EntryOptions) => [...OWN_EVENTS, ...(hasPins ? ['UserPromptSubmit'] : [])];

/** hookctl counts these occurrences for a plugin's evidence. */
const watchedOn = ({ plugins = [] }: EntryOptions) => pluginExpectations(plugins).map(({ expectation }) => expectation);

export const claudeLauncher = (scope: Scope) => launcherOf('claude', scope, PROJECT_IN_SHELL);

function statusOf(steps: readonly Step[]): string | undefined {
  return [...new Set(steps.flatMap(({ statusMessage }) => statusMessage ?? []))].join(', ') || undefined;
}

/** Adds the matchers for the tools that a guest knows by other names. */
function withGuestMatchers(
  event: EventName,
  steps: readonly Step[],
  given: (string | undefined)[],
  { guests = [] }: EntryOptions,
) {
  const matchers = [...new Set(given)];
  return [
    ...matchers,
    ...(isToolEvent(event) ? guests : []).flatMap((guest) => guest.missingMatchers(steps, matchers)),
  ];
}

/** The longest timeout of a SessionEnd entry is the time that the client gives all of that event's hooks. */
const secondsFor = (event: EventName, steps: readonly Step[]) =>
  event === 'SessionEnd' ? (steps.length > 0 ? SESSION_END_SECONDS : 10) : LONG_SECONDS;

/** One entry for each distinct matcher. The entries share one command, which the client runs once. */
function chainEntries(scope: Scope, event: EventName, steps: readonly Step[], options: EntryOptions): Registration[] {
  const listeners = [...steps, ...watchedOn(options).filter(({ on }) => on === event)];
  const matchers = [...(ownEvents(options).includes(event) ? [undefined] : []), ...listeners.map(({ match }) => match)];
  return withGuestMatchers(event, steps, matchers, options).map((matcher) => ({
    event,
    matcher,
    handler: compact({
      type: 'command',
      command: chainCommand(claudeLauncher(scope), event),
      timeout: secondsFor(event, steps),
      statusMessage: statusOf(steps.filter(({ match }) => match === matcher)),
    }),
  }));
}

function checkEntries(scope: Scope, event: EventName, gates: readonly Step[], options: EntryOptions): Registration[] {
  const matchers = gates.map(({ match }) => match);
  const [unfiltered] = (options.guests ?? []).flatMap((guest) => guest.unfiltered?.(gates) ?? []);
  return withGuestMatchers(event, gates, matchers, options).map((matcher) => ({
    event,
    matcher,
    handler: { type: 'command', command: checkCommand(claudeLauncher(scope), event, { unfiltered }) },
  }));
}

function standaloneEntry(scope: Scope, event: EventName, step: Step, { guests = [] }: EntryOptions): Registration {
  // A missing `run` script must not make a guest deny the call, so under such a guest the entry exits 0.
  const tests = guests
    .filter(({ denyingEvents }) => denyingEvents.includes(event))
    .map(({ isOtherCaller }) => isOtherCaller);
  const failure = tests.join(' && ') || undefined;
  const handler = compact({
    type: 'command',
    command: standaloneCommand(claudeLauncher(scope), event, step.id, failure),
    timeout: secondsFor(event, [step]),
    statusMessage: step.statusMessage,
    ...step.standalone,
  });
  return { event, matcher: step.match, handler };
}

/** The entries that each carry one more reply's worth of a chain's context. See dispatch/around/relay.ts. */
export const relayHandlers = (scope: Scope, event: EventName, firstSlot: number) =>
  Array.from({ length: RELAY_LIMIT }, (_, index) => ({
    type: 'command',
    command: quietCommand(claudeLauncher(scope), `${event} --relay ${firstSlot + index}`),
    timeout: LONG_SECONDS,
  }));

export function claudeEntries(scope: Scope, chains: EventChains, options: EntryOptions): Registration[] {
  const events = new Set([...Object.keys(chains), ...ownEvents(options), ...watchedOn(options).map(({ on }) => on)]);
  return [...events].map(asEvent).flatMap((event) => {
    const steps = chains[event] ?? [];
    return [
      ...chainEntries(scope, event, chained(steps), options),
      ...checkEntries(scope, event, closedGates(event, chained(steps)), options),
      // Injected context must arrive also where the repair plugin does not load.
      ...(steps.some(({ isLong }) => isLong) ? relayHandlers(scope, event, RELAY_LIMIT + 1) : []).map((handler) => ({
        event,
        handler,
      })),
      ...standaloneSteps(steps).map((step) => standaloneEntry(scope, event, step, options)),
    ];
  });
}

/** Other programs run these entries too. The `run` script recognises Claude Code as the shell's parent process. */
export const claudeFallback: ClientConfig['fallbackEntry'] = (entry, hook, scope) => {
  const { args, ...handler } = entry.handler;
  if (args) handler.command = normalEntry(entry).handler.command ?? null;
  return fallbackEntry(claudeLauncher(scope), { ...entry, handler }, hook, '$PPID');
};

/**
 * From a subfolder the client reads the local settings of the repository's top, and names the subfolder as the project.
 * This finds the top, and leaves a launch from there to the shared entries. No pull removes a local entry, so it does
 * nothing in a checkout that has neither the `run` script nor those entries, as after an eject.
 */
const FROM_SUBFOLDER = `d=$CLAUDE_PROJECT_DIR; while [ -n "$d" ] && [ ! -e "$d/.git" ]; do d=\${d%/*}; done; [ "$d" != "$CLAUDE_PROJECT_DIR" ] && { [ -f "$d/.hookctl/run" ] || grep -qs hookctl/run "$d/.claude/settings.json"; } || exit 0; export ${LAUNCH_VARIABLE}="$CLAUDE_PROJECT_DIR" CLAUDE_PROJECT_DIR="$d";`;

/** The local file is this machine's alone, so its entries need no part for PowerShell. */
function fromSubfolder(command: string): string {
  const posix = command
    .replace(/^(echo|set \S+) \S+ \S+ <#' >\/dev\/null; (\{ )?/, '')
    .replace(/; exit; : '#>.*|(?<=; ): '#>[^']*'; /, '');
  return `sh -c ${shellQuote(`${FROM_SUBFOLDER} ${posix.replace(' $PPID ', ' $1 ')}`)} sh $PPID`;
}

export function subfolderEntries(entries: readonly Registration[], scope: Scope): Registration[] {
  // From a subfolder the client does not watch the shared settings, so each prompt looks for a change that git has made.
  const atEachPrompt = chainEntries(scope, 'UserPromptSubmit', [], { hasPins: true });
  const hasPromptEntry = entries.some(({ handler }) => handler.command === atEachPrompt[0]?.handler.command);
  // At the top these entries print nothing, which the client would treat as an answer on the worktree events.
  return [...entries, ...(hasPromptEntry ? [] : atEachPrompt)]
    .filter((entry) => callsHookctl(entry) && !entry.event.startsWith('Worktree'))
    .map(({ event, matcher, handler }) => ({
      event,
      matcher,
      handler: { ...handler, command: fromSubfolder(String(handler.command)) },
    }));
}
