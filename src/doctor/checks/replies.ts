import { asEvent, rulesOf } from '../../model/events.js';
import { isDecision } from '../../model/verdict.js';
import { type HookCode, hookCodes, nameOf, placeIn } from '../analysis/hook-code.js';
import type { Code, Print } from '../analysis/scripts/code.js';
import { type Literal, replyLiterals } from '../analysis/scripts/replies.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';

// Heuristics on the JSON that a hook prints.

type Flaw = { start: number; problem: string; fix: string } | undefined;

const SPECIFIC_ONLY = ['permissionDecision', 'additionalContext', 'updatedInput', 'updatedToolOutput'];
const VOID = 'so the whole reply is discarded';

function topLevelFlaw({ fields, print }: Literal, body: HookCode): Flaw {
  const { event } = body.hook;
  const nestsNothing = !body.all.some(({ bare }) => bare.includes('hookSpecificOutput'));
  const isReply = print?.stream === 'stdout';
  const hasDecision = ['decision', 'hookSpecificOutput', 'continue'].some((key) => fields.has(key));
  const exitsTwo = body.own.some(({ exits }) => exits.some(({ code }) => code === 2));
  for (const [key, { start, value, isText }] of fields) {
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
    if (/^(block|blocked|deny|permission)$/.test(key) && !hasDecision && !exitsTwo)
      return {
        start,
        problem: `replies with "${key}", which is no field of a reply, so nothing is blocked`,
        fix: 'Write "decision": "block", or exit 2.',
      };
    if (key === 'continue' && isText)
      return {
        start,
        problem: `replies with "continue" as a string, ${VOID}`,
        fix: 'Write true or false, without quotes.',
      };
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

/** A language's own way of printing an object is not JSON, and neither is a key without double quotes. */
function notJson({ bare, language }: Code, { start, print }: Literal): Flaw {
  if (print?.stream !== 'stdout') return undefined;
  const head = bare.slice(print.start, start);
  const isWrittenOut =
    language === 'shell' &&
    /^(echo|printf|cat)\b/.test(head) &&
    /^\{\s*('\w+'|\w+)\s*:/.test(bare.slice(start, start + 80));
  if (!isWrittenOut && !/^(print|console\.log)\(\s*$/.test(head)) return undefined;
  const fix =
    { shell: 'Put keys and strings in double quotes.', python: 'Print json.dumps(…).' }[language as string] ??
    'Print JSON.stringify(…).';
  return { start, problem: `prints a reply that is not JSON, ${VOID}`, fix };
}

/** A hook that does nothing but print words means them for the agent. */
function unheardProse({ trace, prints }: Code, { hook: { event }, events, scripts }: HookCode): Flaw {
  const { plain, context, loops } = rulesOf(event);
  const onlyPrints = trace?.calls.every(
    ({ values: [name = ''], output }) => ['echo', 'printf', 'set'].includes(name) && output === 'stdout',
  );
  const [first] = prints;
  if (
    plain ||
    !context ||
    loops ||
    events.length > 1 ||
    scripts.length > 1 ||
    !onlyPrints ||
    !first ||
    !prints.every(({ isProse }) => isProse)
  )
    return undefined;
  if (!/\w+ \w+ \w+ \w+/.test(trace?.calls.flatMap(({ values }) => values.slice(1)).join('\n') ?? '')) return undefined;
  return {
    start: first.start,
    problem: `only prints text, which on ${event} never reaches the agent`,
    fix: 'Reply with hookSpecificOutput.additionalContext.',
  };
}

function specificFlaw({ fields, start: opening }: Literal, { hook: { event }, events, all }: HookCode): Flaw {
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
  if (mentions('hook_event_name') || (events.length > 1 && events.includes(asEvent(name?.value ?? event))))
    return undefined;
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

function wrongStream(code: Code, literals: readonly Literal[], { hook, all }: HookCode): Flaw {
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

export function ignoredReplies(context: DoctorContext): Finding[] {
  const known = new Map<string, Literal[]>();
  return hookCodes(context)
    .filter(({ hook }) => !hook.usesDialect)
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
          notJson(code, literal),
          literal.print?.stream === 'stdout' ? strayText(code, literal.print) : undefined,
        ]);
        return [...flaws, wrongStream(code, literals, body), unheardProse(code, body)]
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
