import type { EventName } from '../../model/events.js';
import { asEvent, byEvent } from '../../model/events.js';

/** A client's own name for each baseline event that it has. */
export type EventMap = Readonly<Record<string, string>>;

/** The baseline's names for one of a client's events. One that the map lacks keeps its own name. */
export function canonicalEvents(events: EventMap, own: string): [EventName, ...EventName[]] {
  const [first = asEvent(own), ...others] = byEvent(events).flatMap(([event, name]) => (name === own ? event : []));
  return [first, ...others];
}
