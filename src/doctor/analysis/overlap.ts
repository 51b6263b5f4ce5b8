// How the hooks of one event bear on each other.

import { knownSubjects } from '../../clients/canonical/vocabulary.js';
import { rulesOf } from '../../model/events.js';
import { covers, matches, parseMatcher } from '../../model/matcher.js';
import { chained } from '../../model/plan.js';
import { type FoundHook, stepOf } from '../hooks.js';

/** Whether one call from the client can start both hooks. */
export function overlap(a: FoundHook, b: FoundHook): boolean {
  if (a.client !== b.client || a.event !== b.event) return false;
  if (a.fields.if && b.fields.if && a.fields.if !== b.fields.if) return false;
  if (!rulesOf(a.event).matchField || covers(a.matcher, b.matcher) || covers(b.matcher, a.matcher)) return true;
  const named = [a, b]
    .map(({ matcher }) => parseMatcher(matcher))
    .flatMap((each) => (each.kind === 'names' ? each.names : []));
  return [...named, ...knownSubjects(a.event)].some((name) => matches(a.matcher, name) && matches(b.matcher, name));
}

/** Whether both are in one chain, where hookctl decides their order. */
export function shareChain(a: FoundHook, b: FoundHook): boolean {
  const steps = [a, b].flatMap((hook) => stepOf(hook) ?? []);
  return chained(steps).length === 2 && a.scope === b.scope;
}

/** The client runs identical commands once, unless one of them is a plugin's. */
export function runAsOne(a: FoundHook, b: FoundHook): boolean {
  const areInSettings = [a, b].every((hook) => !stepOf(hook) && !hook.inPlugin);
  return areInSettings && a.command?.code === b.command?.code && a.fields.if === b.fields.if;
}

/** Groups items by key, so that no rule compares every hook with every other. An item without a key is left out. */
export function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string | undefined): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}
