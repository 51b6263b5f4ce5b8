// Output that goes to the user, or to a terminal, where the agent was meant.

import { rulesOf } from '../../model/events.js';
import { ORDERS } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { protocolOf } from '../hooks.js';
import { type HookCode, mentions } from './hook-code.js';
import { exitAfter, howToBeHeard } from './messages.js';
import { type Code, type Reply, TERMINAL } from './scripts/code.js';

const NAMES_A_HELPER = /\b(use|invoke|spawn|prefer|delegate to) (the )?\S+ (sub-?)?(agent|skill|tool)\b/i;
/** Right after an edit, a sentence that asks for another is for whoever made the first. */
const ASKS_FOR_EDIT =
  /(^|[.:,!] +|\\n)(please )?(update|fix|rewrite|add|remove|replace) (the|this|these|it|them|an?|all)\b/im;

export function ordersToUser(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { event, fields } = hookCode.hook;
  if (fields.async || !rulesOf(event).context || rulesOf(event).loops) return undefined;
  const speaksToModel = ({ fields: own, isOpen }: Reply) =>
    own.has('hookSpecificOutput') || own.has('decision') || (isOpen && mentions(hookCode, 'additionalContext'));
  const exitsTwo = (start: number) => exitAfter(start, code)?.code === 2;
  const orders = [ORDERS, NAMES_A_HELPER, ...(event === 'PostToolUse' ? [ASKS_FOR_EDIT] : [])];
  const message = code.replies
    .filter(
      (reply) => reply.print?.stream === 'stdout' && !reply.under && !speaksToModel(reply) && !exitsTwo(reply.start),
    )
    .map((reply) => reply.fields.get('systemMessage'))
    .find((field) => field && orders.some((words) => words.test(field.words)));
  return (
    message && {
      start: message.start,
      problem: 'gives the agent orders in "systemMessage", which only the user sees',
      fix: howToBeHeard(hookCode.hook, true),
    }
  );
}

export function writesToTerminal({ uses }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const write = uses.find(({ path, action }) => path === TERMINAL && action !== 'reads');
  const hasOtherWay = hookCode.all.some(({ bare }) =>
    /terminalSequence|\btty=|\/dev\/(pts|tty[\w$])|\/proc\//.test(bare),
  );
  if (!write || hasOtherWay || !protocolOf(hookCode.hook).hidesTerminal) return undefined;
  return {
    start: write.start,
    problem: 'writes to /dev/tty, but a hook has no terminal, so nothing appears',
    fix: 'Reply with "terminalSequence" for a bell or a notification, or with "systemMessage" for text.',
  };
}
