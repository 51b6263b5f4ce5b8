import { asEvent, rulesOf } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { EXIT_BLOCK } from '../../model/run-marks.js';
import { compact, uniqueValues } from '../../support/json.js';
import { join } from '../../support/path.js';
import { shellQuote } from '../../support/text.js';
import {
  chainInPowerShell,
  type Launcher,
  LONG_SECONDS,
  launcherOf,
  readyArguments,
  readyInPowerShell,
  refusalOf,
  standaloneArguments,
  standaloneInPowerShell,
} from '../common/entry-text.js';
import { needsChain, standaloneSteps, stepsOn } from '../common/steps.js';
import { chosenFolder } from '../common/user-folder.js';
import type { ClientConfig, EntryOptions } from '../types/config.js';
import { codexRuntime } from './runtime.js';

// Any change to an entry, or to its place in the file, revokes the user's approval. So the dispatcher's entries have no
// matcher and a fixed timeout, and a project's never change their `command`. On Linux, `commandWindows` does not affect
// the approval.

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStart',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'Interrupt',
  'Stop',
  'SessionEnd',
];

export const CODEX_EVENTS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(EVENTS.map((event) => [event, event])),
  PostToolUseFailure: 'PostToolUse',
};

/** Codex caps the timeout on these events. */
export const MOST_SECONDS: Readonly<Record<string, number>> = { SessionEnd: 3, Interrupt: 3 };
const TAKES_CONTEXT = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'SubagentStart'];

/** Codex names no project folder, and runs hooks wherever the session is. The search ends with the repository. */
const FIND_ROOT =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell expansion
  'd=$PWD; until [ -z "$d" ] || [ -e "$d/.git" ] || { [ -d "$d/.codex" ] && [ -d "$d/.hookctl" ]; }; do d=${d%/*}; done';

export const codexTimeoutMs = (event: string) => (Object.hasOwn(MOST_SECONDS, event) ? 1000 : 600_000);

export function codexConfigDir(scope: Scope): string {
  return scope.kind === 'project' ? join(scope.root, '.codex') : chosenFolder(codexRuntime.userFolder);
}

/** The same search for PowerShell. */
const FIND_IN_NODE = `node -e "for(d=process.cwd(),e=n=>fs.existsSync(d+n);!e('/.git')&&!(e('/.codex')&&e('/.hookctl'))&&d!=(d=path.dirname(d)););require(d+'/.hookctl/run.cjs')" '--'`;

function launcher(scope: Scope): Launcher {
  const own = launcherOf('codex', scope, '$d');
  return scope.kind === 'user' ? own : { ...own, powershell: FIND_IN_NODE };
}

function entry(scope: Scope, event: string, step?: Step): Registration {
  const own = launcher(scope);
  const args = step ? standaloneArguments(event, step.id) : event;
  const call = `sh "${own.script}" codex ${args}`;
  const { commandWindows, ...fields } = step?.standalone ?? {};
  const handler = compact({
    type: 'command',
    command: `${scope.kind === 'user' ? call : `sh -c ${shellQuote(`${FIND_ROOT}; exec ${call}`)}`} || exit ${step ? `$(($? == ${EXIT_BLOCK} ? 2 : 1))` : 1}`,
    commandWindows: (step ? standaloneInPowerShell : chainInPowerShell)(own, args),
    timeout: MOST_SECONDS[event] ?? LONG_SECONDS,
    additionalContextLimit: TAKES_CONTEXT.includes(event) ? 0 : undefined,
    statusMessage: step?.statusMessage,
    ...fields,
  });
  return { event, matcher: step?.usesDialect && rulesOf(asEvent(event)).matchField ? step.match : undefined, handler };
}

export function codexEntries(
  scope: Scope,
  chains: EventChains,
  { hasPins, registered = [] }: EntryOptions,
): Registration[] {
  const callOf = ({ handler }: Registration) => /hookctl\/run" codex .*/.exec(String(handler.command))?.[0];
  const liveFor = (wanted: Registration) => registered.find((live) => callOf(live) === callOf(wanted));
  // The user's folder can be spelt in several ways, and the approved spelling stays.
  const asApproved = (wanted: Registration) => {
    const live = scope.kind === 'user' ? liveFor(wanted) : undefined;
    const command = live?.isApproved() && live.handler.command;
    return command ? { ...wanted, handler: { ...wanted.handler, command } } : wanted;
  };
  return EVENTS.flatMap((event) => {
    const [chain, steps] = [entry(scope, event), stepsOn(event, CODEX_EVENTS, chains)];
    // An entry that is no longer needed stays, so that nobody has to approve it a second time.
    const isKept = needsChain(event, steps, hasPins) || liveFor(chain);
    const standalone = standaloneSteps(steps).map((step) => entry(scope, event, step));
    return [...(isKept ? [chain] : []), ...uniqueValues(standalone)].map(asApproved);
  });
}

export const codexFallback: ClientConfig['fallbackEntry'] = ({ handler, ...plain }, hook, scope) => {
  const own = launcher(scope);
  const args = readyArguments('codex', hook);
  const find = scope.kind === 'user' ? '' : `${FIND_ROOT}; `;
  const onWindows = handler.commandWindows ?? [refusalOf(handler), handler.command].filter(Boolean).join(' ');
  return {
    ...plain,
    handler: {
      ...handler,
      command: `: ${hook.id}; eval "$(${find}sh "${own.script}" ${args} 2>/dev/null)"; ${handler.command}`,
      commandWindows: `${readyInPowerShell(own, args)} ${onWindows}`,
    },
  };
};
