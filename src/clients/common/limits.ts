// What a step cannot do on a client, worked out from the client's `events`, `standaloneFields` and `limits`.

import { type EventName, isToolEvent, MODEL_EVENTS, rulesOf } from '../../model/events.js';
import { matches, parseMatcher } from '../../model/matcher.js';
import type { Step } from '../../model/plan.js';
import type { ClientConfig, ClientLimits } from '../types/config.js';

/** A built-in uses this event only to learn earlier what other events report anyway. */
const OPTIONAL_FOR_BUILTINS = 'UserPromptExpansion';
/** These built-ins give their context again after a compaction. */
const RESTORING_BUILTINS = ['inject', 'recall'];

function whyNotRun({ id, title, standaloneFields, asGuest }: ClientConfig, event: EventName, step: Step) {
  if (step.action.kind === 'client') return `${title} runs only commands, so the hook does not run.`;
  // A guest runs its host's hooks without the fields that it does not know.
  const fields = asGuest && step.usesDialect ? [] : Object.keys(step.standalone ?? {});
  const field = fields.find((name) => name !== 'type' && !standaloneFields.includes(name));
  if (field) return `${title} has no "${field}" for a hook, so the hook does not run.`;
  const needsDialect = rulesOf(event).unmerged && !step.usesDialect;
  return needsDialect ? `${event} is ${title}'s own event. Give the hook "dialect: ${id}".` : undefined;
}

function lostInTranslation(
  title: string,
  limits: ClientLimits,
  event: EventName,
  { action, match, statusMessage }: Step,
) {
  const matcher = parseMatcher(isToolEvent(event) ? match : undefined);
  const matchesNothing = matcher.kind === 'names' && matcher.names.every((name) => limits.absentTools.includes(name));
  const followsCompaction =
    event === 'SessionStart' &&
    (action.kind === 'builtin' ? RESTORING_BUILTINS.includes(action.name) : match) &&
    matches(match, 'compact');
  return [
    matchesNothing && `${title} has no ${match} tool, so nothing matches.`,
    followsCompaction && limits.afterCompaction,
    limits.onEvents?.[event],
    statusMessage && limits.hidesStatusMessage && `${title} shows no "statusMessage".`,
  ];
}

/** Whether a step runs on a client at all, and what it cannot do there, as sentences. */
export function supportOf(client: ClientConfig, event: EventName, step: Step): { runs: boolean; limits: string[] } {
  const { events, title, limits } = client;
  if (!Object.hasOwn(events, event)) {
    // The client that defines the canonical format may have gained an event since this release.
    if (!limits && !MODEL_EVENTS.includes(event))
      return { runs: true, limits: [`hookctl does not know the event ${event}, and registers it as written.`] };
    const isOptional = step.action.kind === 'builtin' && event === OPTIONAL_FOR_BUILTINS;
    return {
      runs: false,
      limits: isOptional ? [] : [`${title} has no ${event} event, so the hook does not run on that event.`],
    };
  }
  if (!limits) return { runs: true, limits: [] };
  const refusal = whyNotRun(client, event, step);
  if (refusal) return { runs: false, limits: [refusal] };
  const seconds = limits.sharedSeconds?.[event];
  const sentences = [
    ...(step.usesDialect ? [] : lostInTranslation(title, limits, event, step)),
    seconds && step.timeoutMs > seconds * 1000 && `${title} gives all ${event} hooks ${seconds} s together.`,
  ];
  return { runs: true, limits: sentences.flatMap((sentence) => sentence || []) };
}
