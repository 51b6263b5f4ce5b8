// The part of `matcher-dead` that is based on the tools that were really called.

import { TOOL_NAMES } from '../../clients/canonical/vocabulary.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { isToolEvent } from '../../model/events.js';
import { alternatives, matches } from '../../model/matcher.js';
import { nearest } from '../../support/suggest.js';
import { count } from '../../support/text.js';
import { narrowingMatcher } from '../analysis/matchers.js';
import { about, type FoundHook } from '../hooks.js';
import type { RuleContext, RuleFinding } from '../rule.js';
import { isPublished } from './attribution.js';
import { ageOf } from './entry-ages.js';
import { pastSessions, sessionsWith } from './past-sessions.js';
import { timesOf } from './track-record.js';
import { dayOf } from './wording.js';

/** How many calls a matcher must have missed. A guard on a tool that exists may rightly wait for long. */
const ENOUGH_CALLS = { unknownTool: 3, knownTool: 50 };

const fold = (name: string) => name.toLowerCase().replace(/[-_]/g, '');

/** The tool that a part of a matcher was probably meant for. A server's name differs with how it was installed. */
function meantBy(part: string, tools: readonly string[]): string | undefined {
  const name = part.replace(/[\^$()]|\.[*+]/g, '');
  const [, server = '', tool = ''] = name.split('__');
  const isLike = (other: string) => {
    const [, otherServer = '', otherTool = ''] = other.split('__');
    const isSameServer = server !== '' && (fold(otherServer).includes(fold(server)) || nearest(server, [otherServer]));
    return otherServer !== '' && isSameServer && (!tool || fold(tool) === fold(otherTool));
  };
  // The tools of one server have similar names on purpose, so only a one-letter typo counts.
  const isTypo = (other: string) => !server || Math.abs(other.length - name.length) <= 1;
  return (
    tools.find(isLike) ?? tools.find((other) => other.endsWith(`__${name}`)) ?? nearest(name, tools.filter(isTypo))
  );
}

export function unmatchedCalls(hook: FoundHook, context: RuleContext): RuleFinding[] {
  const matcher = narrowingMatcher(hook);
  if (
    !matcher ||
    !isToolEvent(hook.event) ||
    hook.component ||
    isPublished(hook) ||
    !RUNTIMES[hook.client].speaksCanonical
  )
    return [];
  // While some sessions are unread, the rule cannot claim that the matcher never matched.
  if (pastSessions(context).isPartial) return [];
  const sessions = sessionsWith(hook, context).filter(({ client }) => client === hook.client);
  const events = sessions.flatMap((session) => Object.values(session.events));
  const called = [...new Set(events.flatMap(({ event, subject }) => (event === 'PreToolUse' && subject) || []))];
  const takes = (tool: string) => matches(matcher, tool);
  if (called.some(takes)) return [];

  const offered = [...new Set(sessions.flatMap(({ tools }) => tools))];
  const isKnown = [...TOOL_NAMES, ...offered].some(takes);
  const meant = isKnown
    ? undefined
    : alternatives(matcher)
        .map((part) => meantBy(part, [...called, ...offered]))
        .find(Boolean);
  const { since } = ageOf(hook, context);
  const calls = timesOf(sessions, ({ event }) => event === 'PreToolUse').filter((time) => meant || time >= since);
  const [first] = calls;
  if (!first || (!meant && calls.length < ENOUGH_CALLS[isKnown ? 'knownTool' : 'unknownTool'])) return [];
  const missed = `${hook.name} has the matcher "${matcher}", which has matched none of the ${count(calls.length, 'tool call')} since ${dayOf(first)}.`;
  return [
    {
      severity: meant ? 'warning' : 'info',
      message: meant ? `${missed} Those sessions had the tool "${meant}".` : missed,
      fix: meant
        ? `If that tool is meant, change the matcher so that it matches "${meant}".`
        : "If the agent has used that tool, check the tool's name.",
      onThisMachine: true,
      lastSeen: calls.at(-1),
      ...about(hook, 'matcher'),
    },
  ];
}
