import { rulesOf } from '../../model/events.js';
import { isDecision } from '../../model/verdict.js';
import type { Finding } from '../finding.js';
import type { Code, Print } from '../scripts/code.js';
import { type Body, bodiesOf, nameOf, placeIn } from '../scripts/index.js';
import { type Literal, replyLiterals } from '../scripts/replies.js';
import type { Survey } from '../survey.js';

// Heuristics on the JSON that a hook prints.

type Flaw = { start: number; problem: string; fix: string } | undefined;

const SPECIFIC_ONLY = ['permissionDecision', 'additionalContext', 'updatedInput', 'updatedToolOutput'];
const VOID = 'so the whole reply is discarded';

function topLevelFlaw({ fields, print }: Literal, body: Body): Flaw {
  const { event } = body.hook;
  const nestsNothing = !body.all.some(({ bare }) => bare.includes('hookSpecificOutput'));
  const isReply = print?.stream === 'stdout';
  for (const [key, { start, value }] of fields) {
    if (
      SPECIFIC_ONLY.includes(key) &&
      (isReply || (nestsNothing && key === 'permissionDecision')) &&
      !fields.has('hookSpecificOutput')
    )
      return {
        start,
        problem: `prints "${key}" at the top level of its reply, where it is ignored`,
        fix: `Put it inside "hookSpecificOutput", beside "hookEventName": "${event}".`,
      };
    if (!isReply || value === undefined) continue;
    if (key === 'decision' && !['block', 'approve'].includes(value)) {
      const fix =
        event === 'PreToolUse'
          ? 'Use hookSpecificOutput.permissionDecision, or "decision": "block".'
          : 'Write "decision": "block", or leave it out.';
      return { start, problem: `replies with "decision": "${value}", which is not a decision, ${VOID}`, fix };
    }
    if (['systemMessage', 'reason', 'stopReason'].includes(key) && /^(null|None)$/.test(value))
      return { start, problem: `replies with "${key}": null, ${VOID}`, fix: 'Leave the key out.' };
  }
  return undefined;
}

function specificFlaw({ fields, start: opening }: Literal, { hook: { event }, events, all }: Body): Flaw {
  const mentions = (word: string) => all.some(({ bare }) => bare.includes(word));
  const name = fields.get('hookEventName');
  if (!mentions('hookEventName') && fields.size > 0)
    return {
      start: opening,
      problem: `has no "hookEventName" in its hookSpecificOutput, ${VOID}`,
      fix: `Add "hookEventName": "${event}".`,
    };
  const decision = fields.get('permissionDecision');
  if (decision?.value !== undefined && !isDecision(decision.value))
    return {
      start: decision.start,
      problem: `replies with "permissionDecision": "${decision.value}", ${VOID}`,
      fix: 'Write "allow", "deny" or "ask".',
    };
  // Code that asks which event it is on has a reply for each.
  if (mentions('hook_event_name') || (events.length > 1 && events.includes(name?.value ?? event))) return undefined;
  if (name?.value !== undefined && name.value !== event)
    return {
      start: name.start,
      problem: `runs on ${event} but replies with "hookEventName": "${name.value}", ${VOID}`,
      fix: `Write "${event}", or register it on ${name.value}.`,
    };
  if (['PreCompact', 'PostCompact', 'SessionEnd'].includes(event))
    return {
      start: opening,
      problem: `replies with hookSpecificOutput, which ${event} does not take, ${VOID}`,
      fix: 'To give context after compaction, use SessionStart with the matcher "compact".',
    };
  if (decision && event !== 'PreToolUse') {
    const fix =
      event === 'PermissionRequest'
        ? 'Write "decision": { "behavior": "deny" } there.'
        : 'Write "decision": "block" at the top level.';
    return { start: decision.start, problem: `replies with "permissionDecision", which is ignored on ${event}`, fix };
  }
  const nested = fields.get('decision');
  if (nested?.value === undefined || event === 'PermissionRequest') return undefined;
  return {
    start: nested.start,
    problem: 'has "decision" inside hookSpecificOutput, where it does not block',
    fix: 'Move it to the top level.',
  };
}

function strayText({ prints, exits, bare }: Code, reply: Print): Flaw {
  const together = (first: Print, second: Print) =>
    first.end <= second.start &&
    first.leadsTo(second.start) &&
    ![...exits.map(({ start }) => start), ...[...bare.matchAll(/\breturn\b/g)].map(({ index }) => index)].some(
      (start) => start >= first.end && start < second.start && /^[\s;]*$/.test(bare.slice(first.end, start)),
    );
  const stray = prints.find(
    (print) => print.stream === 'stdout' && print.isProse && (together(print, reply) || together(reply, print)),
  );
  return (
    stray && {
      start: stray.start,
      problem: `prints text on stdout beside its JSON reply, so the reply is not read as JSON`,
      fix: 'Send the text to stderr.',
    }
  );
}

function wrongStream(code: Code, literals: readonly Literal[], { hook, all }: Body): Flaw {
  const block = code.exits.find((exit) => exit.code === 2);
  const hidden = literals.find(({ print }) => print?.stream === 'stderr');
  if (hidden && !block && (hidden.fields.has('hookSpecificOutput') || hidden.fields.get('decision')?.value === 'block'))
    return {
      start: hidden.start,
      problem: 'prints its JSON reply on stderr, where it is not read',
      fix: 'Print it on stdout.',
    };
  if (
    !block ||
    !rulesOf(hook.event).blocks ||
    literals.length > 0 ||
    all.some(({ bare }) => /stderr|>&2|console\.(error|warn)/.test(bare))
  )
    return undefined;
  const reason = code.prints.findLast(
    ({ isProse, start, leadsTo }) => isProse && start < block.start && leadsTo(block.start),
  );
  return (
    reason && {
      start: reason.start,
      problem: 'exits 2 with its reason on stdout, so the agent is blocked and not told why',
      fix: 'Print the reason on stderr.',
    }
  );
}

export function ignoredReplies(survey: Survey): Finding[] {
  const known = new Map<string, Literal[]>();
  return bodiesOf(survey)
    .filter(({ hook }) => !hook.native)
    .flatMap((body) =>
      body.own.flatMap((code) => {
        const literals = known.get(code.text) ?? replyLiterals(code);
        known.set(code.text, literals);
        const flaws = literals.flatMap((literal) => [
          literal.under === 'hookSpecificOutput'
            ? specificFlaw(literal, body)
            : literal.under
              ? undefined
              : topLevelFlaw(literal, body),
          literal.print?.stream === 'stdout' ? strayText(code, literal.print) : undefined,
        ]);
        return [...flaws, wrongStream(code, literals, body)]
          .flatMap((flaw) => flaw ?? [])
          .map(
            ({ start, problem, fix }): Finding => ({
              id: 'reply-ignored',
              severity: 'warning',
              message: `${nameOf(body.hook, code)} ${problem}.`,
              fix,
              ...placeIn(body.hook, code, start),
            }),
          );
      }),
    );
}
