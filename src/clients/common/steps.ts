// The steps of a plan for which a client needs each kind of entry.

import { type EventName, staysClosed } from '../../model/events.js';
import { chained, type EventChains, type Step } from '../../model/plan.js';
import type { EventMap } from '../canonical/events.js';

/** The steps on every baseline event that the client calls `entryEvent`. */
export const stepsOn = (entryEvent: string, events: EventMap, chains: EventChains) =>
  Object.entries(chains).flatMap(([event, steps]) => (events[event] === entryEvent ? steps : []));

/** The dispatched steps that have an entry of their own, outside the chain. */
export const standaloneSteps = (steps: readonly Step[]) =>
  steps.filter(({ standalone, direct }) => standalone && !direct);

/** The built-ins that must deny a call even when the `run` script is missing. */
export const closedGates = (event: EventName, steps: readonly Step[] = []) =>
  steps.filter(({ action, failClosed }) => action.kind === 'builtin' && failClosed && staysClosed(event));

/** Whether an event needs the chain's entry. hookctl repairs settings at a start, and enforces pins at each prompt. */
export const needsChain = (event: string, steps: readonly Step[], hasPins: boolean) =>
  chained(steps).length > 0 || ['SessionStart', 'SessionEnd', ...(hasPins ? ['UserPromptSubmit'] : [])].includes(event);
