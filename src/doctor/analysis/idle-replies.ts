// Replies whose fields are all valid, but do not do what their author expects.

import { rulesOf } from '../../model/events.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { howToBlock, refusalIn } from './blocking.js';
import { type HookCode, mentions, servesOtherClients } from './hook-code.js';
import { exitAfter, howToBeHeard } from './messages.js';
import type { Code, Reply } from './scripts/code.js';

/** `continue` ends the session's turn or does nothing. It neither refuses a call nor keeps the agent at work. */
function continueAsDecision({ fields }: Reply, { hook }: HookCode): CodeFlaw | undefined {
  const field = fields.get('continue');
  if (!field || !protocolOf(hook).voidsReplies || protocolOf(hook).replyFault) return undefined;
  const hasReason = ['reason', 'stopReason', 'message'].some((key) => fields.has(key));
  const cost =
    (hook.event === 'PreToolUse' && 'ends the turn only after the tool has run') ||
    (hook.event === 'PreCompact' && 'does not stop the compaction') ||
    (rulesOf(hook.event).loops && fields.has('reason') && 'lets the agent stop, and drops the "reason"');
  if (field.value !== false || !cost || !hasReason) return undefined;
  return { start: field.start, problem: `refuses with "continue": false, which ${cost}`, fix: howToBlock(hook) };
}

/** A reason is read only beside a block. */
function reasonWithoutBlock({ fields }: Reply, { hook }: HookCode): CodeFlaw | undefined {
  const reason =
    fields.get('reason') ?? (fields.get('continue')?.value === true ? fields.get('stopReason') : undefined);
  const { top } = protocolOf(hook).replyFields(hook.event);
  const isOnlyKnown = [...fields.keys()].every((key) => key in top);
  if (!reason || reason.value !== undefined || !top.reason || !isOnlyKnown || fields.has('systemMessage'))
    return undefined;
  return {
    start: reason.start,
    problem: `gives a reason without a "decision", so on ${eventNameFor(hook, hook.event)} nothing is blocked and nobody gets it`,
    fix: rulesOf(hook.event).loops ? 'To keep the agent at work, add "decision": "block".' : howToBeHeard(hook, true),
  };
}

export function idleReply(code: Code, reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { print, fields, under, isOpen } = reply;
  if (under || isOpen || print?.stream !== 'stdout' || print.inHandler) return undefined;
  if (hookCode.events.length > 1 || servesOtherClients(hookCode) || refusalIn(reply)) return undefined;
  if (fields.has('decision') || fields.has('hookSpecificOutput')) return undefined;
  const exit = exitAfter(print.start, code);
  const mayExitTwo = exit ? exit.code === undefined || exit.code === 2 : code.exits.some((each) => each.code === 2);
  return mayExitTwo ? undefined : (continueAsDecision(reply, hookCode) ?? reasonWithoutBlock(reply, hookCode));
}

const CHANGES_INPUT = /\btool_?input(["']\])?(\.\w+|\[["']\w+["']\])* *[|+]?=(?![=~])/gi;

/** A hook that changes `tool_input` and prints the whole input again, as if it were a filter. */
export function echoedInput({ bare, prints, trace }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  if (!bare.includes('tool_input') || !protocolOf(hook).replyFields(hook.event).specific?.updatedInput)
    return undefined;
  if (mentions(hookCode, 'updatedInput') || mentions(hookCode, 'updated_input')) return undefined;
  const echo = [...bare.matchAll(CHANGES_INPUT)].flatMap(({ index }) => {
    const owner = /(\w*)(\.|\[["'])$/.exec(bare.slice(Math.max(0, index - 40), index))?.[1];
    if (owner === undefined) return [];
    const printsOwner = new RegExp(`(dumps?|stringify)\\(${owner}[,)]`);
    return prints.filter(
      ({ stream, start, end, isCaptured }) =>
        stream === 'stdout' &&
        !isCaptured &&
        (trace ? !owner && start < index && index < end : start > index && printsOwner.test(bare.slice(start, end))),
    );
  })[0];
  return (
    echo && {
      start: echo.start,
      problem: 'changes "tool_input" and prints the whole input again, which is not a reply, so the original is used',
      fix: 'Reply with the new input in hookSpecificOutput.updatedInput.',
    }
  );
}
