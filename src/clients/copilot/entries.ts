import { byEvent, type EventName } from '../../model/events.js';
import type { EventChains, Scope, Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import { compact, uniqueValues } from '../../support/json.js';
import { chainCommand, checkCommand, LONG_SECONDS, launcherOf, standaloneCommand } from '../common/entry-text.js';
import { closedGates, needsChain, standaloneSteps } from '../common/steps.js';
import type { EntryOptions } from '../types/config.js';
import { PROJECT_VARIABLE } from './guest.js';
import { DENYING_EVENTS } from './output.js';
import { CAMEL_CASE_EVENTS } from './payload.js';
import { entryMatcher, unfiltered } from './tool-patterns.js';

/** VS Code reads this file too, and starts hooks in the project's folder without the variable. */
export const PROJECT_IN_SHELL = `\${${PROJECT_VARIABLE}:-.}`;

export const copilotLauncher = (scope: Scope) => launcherOf('copilot', scope, PROJECT_IN_SHELL);

/** A failed command is a PostToolUse to Copilot, so that event's entry serves the canonical hooks of both. */
function stepsOf(chains: EventChains, event: EventName): Step[] {
  const onFailure = event === 'PostToolUse' ? (chains.PostToolUseFailure ?? []) : [];
  return [...(chains[event] ?? []), ...onFailure.filter(({ usesDialect }) => !usesDialect)];
}

/** The name of the event under which a hook gets the payload that it was written for. */
export const entryEventOf = (event: EventName, { standalone }: Step) =>
  (standalone?.camelCase && CAMEL_CASE_EVENTS[event]) || event;

function standaloneEntry(scope: Scope, event: EventName, step: Step): Registration {
  const { camelCase, powershell, ...fields } = step.standalone ?? {};
  const own = entryEventOf(event, step);
  const handler = compact({
    type: 'command',
    // A missing `run` script must not deny a call.
    command: standaloneCommand(copilotLauncher(scope), own, step.id, DENYING_EVENTS.includes(event) ? '0' : '1'),
    timeout: LONG_SECONDS,
    ...fields,
  });
  return { event: own, matcher: step.usesDialect ? step.match : undefined, handler };
}

function checkEntries(scope: Scope, event: EventName, steps: readonly Step[]): Registration[] {
  const gates = closedGates(event, steps);
  const command = checkCommand(copilotLauncher(scope), event, { unfiltered: unfiltered(gates) });
  const handler = { type: 'command', command };
  return uniqueValues(gates.map((gate) => ({ event, matcher: entryMatcher(gate), handler })));
}

/** Copilot calls every entry that matches, so a chain has one with no matcher, and hookctl applies the hooks' own. */
export function copilotEntries(scope: Scope, chains: EventChains, { hasPins }: EntryOptions): Registration[] {
  return byEvent(CAMEL_CASE_EVENTS).flatMap(([event]) => {
    const steps = stepsOf(chains, event);
    const handler = { type: 'command', command: chainCommand(copilotLauncher(scope), event), timeout: LONG_SECONDS };
    return [
      ...(needsChain(event, steps, hasPins) ? [{ event, handler }] : []),
      ...checkEntries(scope, event, steps),
      ...uniqueValues(standaloneSteps(steps).map((step) => standaloneEntry(scope, event, step))),
    ];
  });
}
