import { byEvent, type EventName, staysClosed } from '../../model/events.js';
import { chained, type EventChains, type Scope, type Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { EXIT_WHOLE } from '../../model/run-marks.js';
import { compact } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { brokenRunScript, chainCommand, chainSeconds, USER_RUN_SCRIPT } from '../common/commands.js';
import type { EntryOptions } from '../types/config.js';
import { PROJECT_VARIABLE } from './guest.js';
import { DENYING_EVENTS } from './output.js';
import { CAMEL_CASE_EVENTS } from './payload.js';
import { copilotDenial, progressLine } from './reply.js';
import { payloadNames, TOOL_FIELD } from './tool-patterns.js';

export const PROJECT_IN_SHELL = `$${PROJECT_VARIABLE}`;

const OWN_WORK_SECONDS = 55;

const runScript = (scope: Scope) => (scope.kind === 'user' ? USER_RUN_SCRIPT : `${PROJECT_IN_SHELL}/.hookctl/run`);

/** A command that succeeds when the payload on stdin is a call that these steps take. Undefined when they take all. */
export function takesCallCommand(steps: readonly Step[]): string | undefined {
  const names = payloadNames(steps);
  return names === undefined ? undefined : `grep -Eq ${shellQuote(`"${TOOL_FIELD}": *"(${names})"`)}`;
}

/** A missing `run` script must not deny a call. Copilot shows the stderr of an exit 2, so a session's start says why. */
function callCommand(scope: Scope, event: EventName, args: string): string {
  if (!DENYING_EVENTS.includes(event) && event !== 'SessionStart')
    return chainCommand(runScript(scope), 'copilot', args);
  return `sh "${runScript(scope)}" copilot ${args} || exit ${event === 'SessionStart' ? 2 : 0}`;
}

/** Only an entry of Copilot's own passes an exit 2 on. Behind Claude Code's, a line of progress must do. */
export function noticeCommand(notice: string): string {
  const shown = `{ [ "$1" != copilot ] || { echo "$_notice" >&2; exit 2; }; printf ${shellQuote(progressLine('%s').replace('\n', '\\n'))} "$_notice"; }`;
  return `_notice=${shellQuote(notice)}; [ -z "\${${PROJECT_VARIABLE}-}" ] || ${shown}`;
}

function failClosedCommand(scope: Scope, event: EventName, guards: readonly Step[]): string {
  const denial = shellQuote(JSON.stringify(copilotDenial(event, `Blocked: ${brokenRunScript(scope)}`)));
  const takesCall = takesCallCommand(guards);
  return `sh "${runScript(scope)}" copilot ${event} --guarded; [ $? = ${EXIT_WHOLE} ] || ${takesCall ? `! ${takesCall} || ` : ''}echo ${denial}`;
}

/** Hooks in Copilot's dialect run one after another, even where they are marked as parallel. */
const secondsFor = (steps: readonly Step[]) =>
  chainSeconds(steps.map((step, index) => (step.usesDialect ? { ...step, batch: -1 - index } : step)));

/** A failed command is a PostToolUse to Copilot, so that event's entry serves the canonical hooks of both. */
function stepsOf(chains: EventChains, event: EventName): Step[] {
  const onFailure = event === 'PostToolUse' ? (chains.PostToolUseFailure ?? []) : [];
  return [...(chains[event] ?? []), ...onFailure.filter(({ usesDialect }) => !usesDialect)];
}

/** The name of the event under which a hook gets the payload that it was written for. */
export const entryEventOf = (event: EventName, { standalone }: Step) =>
  (standalone?.camelCase && CAMEL_CASE_EVENTS[event]) || event;

function standaloneEntry(scope: Scope, event: EventName, step: Step): Registration {
  const { camelCase, ...fields } = step.standalone ?? {};
  const own = entryEventOf(event, step);
  const handler = compact({
    type: 'command',
    command: callCommand(scope, event, `${own} --hook ${shellQuote(step.id)}`),
    timeout: step.timeoutMs > 0 ? chainSeconds([step]) : undefined,
    ...fields,
  });
  return { event: own, matcher: step.usesDialect ? step.match : undefined, handler };
}

/** Copilot calls every entry that matches, so a chain has one with no matcher, and hookctl applies the hooks' own. */
export function copilotEntries(scope: Scope, chains: EventChains, { version, hasPins }: EntryOptions): Registration[] {
  const always = ['SessionStart', 'SessionEnd', ...(hasPins ? ['UserPromptSubmit'] : [])];
  return byEvent(CAMEL_CASE_EVENTS).flatMap(([event]) => {
    const steps = stepsOf(chains, event);
    const guards = version > 1 && staysClosed(event) ? steps.filter(({ failClosed }) => failClosed) : [];
    const handler = {
      type: 'command',
      command: guards.length > 0 ? failClosedCommand(scope, event, guards) : callCommand(scope, event, event),
      timeout: secondsFor(chained(steps)) + OWN_WORK_SECONDS,
    };
    const apart = new Map(steps.filter(({ standalone }) => standalone).map((step) => [step.id, step]));
    const isNeeded = chained(steps).length + guards.length > 0 || always.includes(event);
    return [
      ...(isNeeded ? [{ event, handler }] : []),
      ...[...apart.values()].map((step) => standaloneEntry(scope, event, step)),
    ];
  });
}
