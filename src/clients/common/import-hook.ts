import { rulesOf } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { parseMatcher } from '../../model/matcher.js';
import type { Registration } from '../../model/registration.js';
import type { JsonObject } from '../../support/json.js';
import { canonicalEvents } from '../canonical/events.js';
import { RUNTIMES } from '../runtimes.js';
import type { ClientConfig, Imported } from '../types/config.js';

interface EntryParts {
  /** The entry's timeout and the like, as hook keys. */
  details: HookSpec;
  /** The handler's remaining fields. */
  fields: JsonObject;
}

/** An entry as a hook that keeps its client's dialect. */
export function importDialectHook(
  { id, events, standaloneFields }: ClientConfig,
  { event, matcher, handler, groupFields = {} }: Registration,
  parts: EntryParts,
): Imported {
  const fields = Object.entries(parts.fields).filter(([, value]) => value !== false);
  const unknown = [
    ...fields.map(([name]) => name).filter((name) => !standaloneFields.includes(name)),
    ...Object.keys(groupFields),
  ];
  if (unknown.length > 0) return { reason: `hookctl cannot carry its field "${unknown[0]}" over` };
  if (typeof handler.command !== 'string' || !handler.command) return { reason: 'it has no command' };
  const { timeout } = handler;
  if (timeout !== undefined && !(typeof timeout === 'number' && timeout > 0))
    return { reason: 'its timeout is not a number above 0' };
  const { kind } = parseMatcher(matcher);
  const problem = matcher && RUNTIMES[id].dialect?.matcherProblem(matcher);
  if (problem) return { reason: `its matcher ${matcher} ${problem}` };

  const on = canonicalEvents(events, event);
  const [first] = on;
  if (!(first in events)) return { reason: `hookctl does not know its event "${event}"` };
  const isParallel = fields.length === 0 && !rulesOf(first).unmerged;
  return {
    spec: {
      on: on.length > 1 ? on : first,
      ...(kind !== 'all' && { match: matcher }),
      run: handler.command,
      dialect: id,
      ...parts.details,
      ...(fields.length > 0 && { standalone: Object.fromEntries(fields) }),
      ...(isParallel && { parallel: true }),
    },
  };
}
