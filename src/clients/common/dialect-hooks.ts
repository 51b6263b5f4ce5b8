import type { EventName } from '../../model/events.js';
import { isToolEvent, rulesOf } from '../../model/events.js';
import type { HookSpec } from '../../model/hook-spec.js';
import { parseMatcher } from '../../model/matcher.js';
import type { Step } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import type { JsonObject } from '../../support/json.js';
import { canonicalEvents } from '../canonical/events.js';
import { RUNTIMES } from '../runtimes.js';
import type { ClientConfig, Imported } from '../types/config.js';

// What the adapters of the clients other than Claude Code share.

interface Abilities {
  /** The client fields that a standalone hook can have. */
  standaloneFields: readonly string[];
  /** Claude Code's tools for which no hook fires. */
  absentTools: readonly string[];
}

/** A built-in listens to these only to learn sooner what other events tell it anyway. */
const OPTIONAL_FOR_BUILTINS = ['UserPromptExpansion'];

/** The limits that come from an event, a field or a tool that the client lacks. */
export function commonLimits(
  { events, title }: ClientConfig,
  event: EventName,
  step: Step,
  { standaloneFields, absentTools }: Abilities,
) {
  const refuse = (why: string) => ({ runs: false, limits: [why] });
  if (!Object.hasOwn(events, event)) {
    const isOptional = step.action.kind === 'builtin' && OPTIONAL_FOR_BUILTINS.includes(event);
    return isOptional
      ? { runs: false, limits: [] }
      : refuse(`${title} has no ${event} event, so it does not run on that.`);
  }
  if (step.action.kind === 'client') return refuse(`${title} runs only commands, so it does not run.`);
  const field = Object.keys(step.standalone ?? {}).find((name) => name !== 'type' && !standaloneFields.includes(name));
  if (field) return refuse(`${title} has no "${field}" for a hook, so it does not run.`);

  const matcher = parseMatcher(isToolEvent(event) && !step.usesDialect ? step.match : undefined);
  const isBlind = matcher.kind === 'names' && matcher.names.every((name) => absentTools.includes(name));
  return { runs: true, limits: isBlind ? [`${title} has no ${step.match} tool, so nothing matches.`] : [] };
}

interface EntryParts {
  /** The entry's timeout and the like, as hook keys. */
  details: HookSpec;
  /** The handler's remaining fields. */
  fields: JsonObject;
  standaloneFields: readonly string[];
}

/** An entry as a hook that keeps its client's dialect. */
export function importDialectHook(
  { id, events }: ClientConfig,
  { event, matcher, handler, groupFields = {} }: Registration,
  parts: EntryParts,
): Imported {
  const fields = Object.entries(parts.fields).filter(([, value]) => value !== false);
  const unknown = [
    ...fields.map(([name]) => name).filter((name) => !parts.standaloneFields.includes(name)),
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
