import { SUBJECTS, TOOL_NAMES } from '../clients/probes.js';
import { isToolEvent, rulesOf } from '../model/events.js';
import { covers, matches, parseMatcher } from '../model/matcher.js';
import { type Hook, stepOf } from './hooks.js';

/** The values that an event's matchers are known to be tried on. */
export function knownSubjects(event: string): readonly string[] {
  if (isToolEvent(event)) return TOOL_NAMES;
  return rulesOf(event).values ?? ((Object.hasOwn(SUBJECTS, event) && SUBJECTS[event]) || []);
}

/** Whether one occasion can call both hooks. */
export function overlap(a: Hook, b: Hook): boolean {
  if (a.client !== b.client || a.event !== b.event) return false;
  if (a.fields.if && b.fields.if && a.fields.if !== b.fields.if) return false;
  if (!rulesOf(a.event).matchField || covers(a.matcher, b.matcher) || covers(b.matcher, a.matcher)) return true;
  const named = [a, b]
    .map(({ matcher }) => parseMatcher(matcher))
    .flatMap((each) => (each.kind === 'names' ? each.names : []));
  return [...named, ...knownSubjects(a.event)].some((name) => matches(a.matcher, name) && matches(b.matcher, name));
}

/** Whether both are in one chain, where hookctl decides their order. */
export function shareChain(a: Hook, b: Hook): boolean {
  const isChained = (hook: Hook) => stepOf(hook) !== undefined && !stepOf(hook)?.standalone;
  return isChained(a) && isChained(b) && a.scope === b.scope;
}
