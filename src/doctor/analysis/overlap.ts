import { knownSubjects } from '../../clients/canonical/vocabulary.js';
import { rulesOf } from '../../model/events.js';
import { covers, matches, parseMatcher } from '../../model/matcher.js';
import { type FoundHook, stepOf } from '../hooks.js';

/** Whether one occasion can call both hooks. */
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
  const isChained = (hook: FoundHook) => stepOf(hook) !== undefined && !stepOf(hook)?.standalone;
  return isChained(a) && isChained(b) && a.scope === b.scope;
}
