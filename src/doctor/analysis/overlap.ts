// How the hooks of one event affect each other.

import { knownSubjects } from '../../clients/canonical/vocabulary.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { rulesOf } from '../../model/events.js';
import { covers, matches, parseMatcher } from '../../model/matcher.js';
import { chained, type Step } from '../../model/plan.js';
import { type FoundHook, isDispatched, sourceFileOf, stepOf } from '../hooks.js';

/** Whether one call from the client can start both hooks. */
export function overlap(a: FoundHook, b: FoundHook): boolean {
  if (a.client !== b.client || a.event !== b.event) return false;
  // A plugin's source does not run in its own project, and nothing says that two such plugins are used together.
  const [first, second] = [a, b].map(sourceFileOf);
  if ((first?.isPublished || second?.isPublished) && first?.plugin?.root !== second?.plugin?.root) return false;
  // Two skills or agents are seldom in use together.
  if (a.component && b.component && a.source !== b.source) return false;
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

/** The key by which the client, or the dispatcher in its place, deduplicates hooks. */
function identityOf({ origin, inPlugin, component, command, fields }: FoundHook): string | undefined {
  if ('entry' in origin) {
    if (!command || component?.kind === 'skill') return undefined;
    // Only the same plugin's copy of a command counts as a repeat.
    return inPlugin ? `${origin.source.plugin?.root}\n${command.code}` : command.code;
  }
  const { action, cleanup, standalone, direct } = origin.step;
  if (direct) return typeof fields.command === 'string' && !fields.args ? fields.command : command?.code;
  return action.kind === 'shell' && !cleanup && !standalone ? action.command : undefined;
}

/** Some clients run identical commands once. dispatch/around/duplicates.ts does the same for the hooks of a baseline. */
export function runAsOne(a: FoundHook, b: FoundHook): boolean {
  if (!identityOf(a) || identityOf(a) !== identityOf(b) || a.fields.if !== b.fields.if) return false;
  const declared = [a, b].filter(isDispatched);
  if (!RUNTIMES[a.client].wrappers.duplicates) return false;
  if (![a, b].some(stepOf)) return true;
  if (a.component || b.component) return false;
  if (declared.length === 0) return true;
  const isRelative = ({ action }: Step) => action.kind === 'shell' && action.scripts.length > 0;
  if (declared.length === 2)
    return (
      a.scope !== b.scope &&
      a.failClosed === b.failClosed &&
      !declared.flatMap((hook) => stepOf(hook) ?? []).some(isRelative)
    );
  // A fail-closed hook is not skipped in favour of a copy that fails open.
  return [a, b].every((hook) => hook.failClosed) || !declared[0]?.failClosed;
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
