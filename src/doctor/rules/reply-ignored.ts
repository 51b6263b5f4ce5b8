import { asEvent, rulesOf } from '../../model/events.js';
import { isDecision } from '../../model/verdict.js';
import { canonicalHookCodes, type HookCode } from '../analysis/hook-code.js';
import type { Code, Language, Print } from '../analysis/scripts/code.js';
import { type Literal, replyLiterals } from '../analysis/scripts/replies.js';
import { type CodeFlaw, warningsIn } from '../code-findings.js';
import { defineRule } from '../rule.js';

const SPECIFIC_ONLY = ['permissionDecision', 'additionalContext', 'updatedInput', 'updatedToolOutput'];
const VOID = 'so the whole reply is discarded';
const HOW_TO_PRINT: Partial<Record<Language, string>> = {
  shell: 'Put keys and strings in double quotes.',
  python: 'Print json.dumps(…).',
};

function topLevelFlaw({ fields, print }: Literal, hookCode: HookCode): CodeFlaw | undefined {
  const { event } = hookCode.hook;
  const nestsNothing = !hookCode.all.some(({ bare }) => bare.includes('hookSpecificOutput'));
  const isReply = print?.stream === 'stdout';
  const hasDecision = ['decision', 'hookSpecificOutput', 'continue'].some((key) => fields.has(key));
  const exitsTwo = hookCode.own.some(({ exits }) => exits.some(({ code }) => code === 2));
  for (const [key, { start, value, isText }] of fields) {
    const isMeantAsReply = isReply || (nestsNothing && key === 'permissionDecision');
    if (SPECIFIC_ONLY.includes(key) && isMeantAsReply && !fields.has('hookSpecificOutput'))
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

function specificFlaw(
  { fields, start: opening }: Literal,
  { hook: { event }, events, all }: HookCode,
): CodeFlaw | undefined {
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

function fieldFlaw(literal: Literal, hookCode: HookCode): CodeFlaw | undefined {
  if (!literal.under) return topLevelFlaw(literal, hookCode);
  return literal.under === 'hookSpecificOutput' ? specificFlaw(literal, hookCode) : undefined;
}

/** A language's own way of printing an object is not JSON, and neither is a key without double quotes. */
function notJson({ bare, language }: Code, { start, print }: Literal): CodeFlaw | undefined {
  if (print?.stream !== 'stdout') return undefined;
  const head = bare.slice(print.start, start);
  const isWrittenOut =
    language === 'shell' &&
    /^(echo|printf|cat)\b/.test(head) &&
    /^\{\s*('\w+'|\w+)\s*:/.test(bare.slice(start, start + 80));
  if (!isWrittenOut && !/^(print|console\.log)\(\s*$/.test(head)) return undefined;
  const fix = HOW_TO_PRINT[language] ?? 'Print JSON.stringify(…).';
  return { start, problem: `prints a reply that is not JSON, ${VOID}`, fix };
}

/** Whether one run can pass the first print and then the second. */
function runsBefore(first: Print, second: Print, { exits, bare }: Code): boolean {
  if (first.end > second.start || !first.leadsTo(second.start)) return false;
  const returns = [...bare.matchAll(/\breturn\b/g)].map(({ index }) => index);
  const followsFirst = (start: number) =>
    start >= first.end && start < second.start && /^[\s;]*$/.test(bare.slice(first.end, start));
  return ![...exits.map(({ start }) => start), ...returns].some(followsFirst);
}

function textBesideReply(code: Code, { print: reply }: Literal): CodeFlaw | undefined {
  if (reply?.stream !== 'stdout') return undefined;
  const text = code.prints
    .filter(({ stream, isProse }) => stream === 'stdout' && isProse)
    .find((print) => runsBefore(print, reply, code) || runsBefore(reply, print, code));
  if (!text) return undefined;
  return {
    start: text.start,
    problem: 'prints text on stdout beside its JSON reply, so the reply is not read as JSON',
    fix: 'Send the text to stderr.',
  };
}

function replyOnStderr({ exits }: Code, literals: readonly Literal[]): CodeFlaw | undefined {
  const hidden = literals.find(({ print }) => print?.stream === 'stderr');
  if (!hidden || exits.some(({ code }) => code === 2)) return undefined;
  if (!hidden.fields.has('hookSpecificOutput') && hidden.fields.get('decision')?.value !== 'block') return undefined;
  return {
    start: hidden.start,
    problem: 'prints its JSON reply on stderr, where it is not read',
    fix: 'Print it on stdout.',
  };
}

function reasonOnStdout({ exits, prints }: Code, { hook, all }: HookCode): CodeFlaw | undefined {
  const block = exits.find(({ code }) => code === 2);
  if (!block || !rulesOf(hook.event).blocks) return undefined;
  if (all.some(({ bare }) => /stderr|>&2|console\.(error|warn)/.test(bare))) return undefined;
  const reason = prints.findLast(
    ({ isProse, start, leadsTo }) => isProse && start < block.start && leadsTo(block.start),
  );
  if (!reason) return undefined;
  return {
    start: reason.start,
    problem: 'exits 2 with its reason on stdout, so the agent is blocked and not told why',
    fix: 'Print the reason on stderr.',
  };
}

/** A hook that does nothing but print words means them for the agent. */
function unheardProse({ trace, prints }: Code, { hook: { event }, events, scripts }: HookCode): CodeFlaw | undefined {
  const { plain, context, loops } = rulesOf(event);
  const [first] = prints;
  if (plain || !context || loops || events.length > 1 || scripts.length > 1 || !trace || !first) return undefined;
  const onlyPrints = trace.calls.every(
    ({ values: [name = ''], output }) => ['echo', 'printf', 'set'].includes(name) && output === 'stdout',
  );
  if (!onlyPrints || !prints.every(({ isProse }) => isProse)) return undefined;
  const printed = trace.calls.flatMap(({ values }) => values.slice(1)).join('\n');
  if (!/\w+ \w+ \w+ \w+/.test(printed)) return undefined;
  return {
    start: first.start,
    problem: `only prints text, which on ${event} never reaches the agent`,
    fix: 'Reply with hookSpecificOutput.additionalContext.',
  };
}

function flawsOf(code: Code, literals: readonly Literal[], hookCode: HookCode): (CodeFlaw | undefined)[] {
  return [
    ...literals.flatMap((literal) => [
      fieldFlaw(literal, hookCode),
      notJson(code, literal),
      textBesideReply(code, literal),
    ]),
    literals.length > 0 ? replyOnStderr(code, literals) : reasonOnStdout(code, hookCode),
    unheardProse(code, hookCode),
  ];
}

export const replyIgnored = defineRule({
  id: 'reply-ignored',
  description: 'The client will ignore or void a reply',
  check(context) {
    const literalsByText = new Map<string, Literal[]>();
    return canonicalHookCodes(context).flatMap((hookCode) =>
      hookCode.own.flatMap((code) => {
        const literals = literalsByText.get(code.text) ?? replyLiterals(code);
        literalsByText.set(code.text, literals);
        return warningsIn(hookCode.hook, code, flawsOf(code, literals, hookCode));
      }),
    );
  },
});
