// Output that goes to the user, or to a terminal, where the agent was meant.

import { rulesOf } from '../../model/events.js';
import { ORDERS } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { protocolOf } from '../hooks.js';
import { type HookCode, mentions } from './hook-code.js';
import { type Code, TERMINAL } from './scripts/code.js';

const TO_MODEL = 'Reply with hookSpecificOutput.additionalContext.';

export function ordersToUser({ replies }: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { event, fields } = hookCode.hook;
  const speaksToModel = ['additionalContext', 'decision', 'permissionDecision'].some((key) => mentions(hookCode, key));
  if (speaksToModel || fields.async || !rulesOf(event).context || rulesOf(event).loops) return undefined;
  const message = replies
    .filter(({ print, under }) => print?.stream === 'stdout' && !under)
    .map((reply) => reply.fields.get('systemMessage'))
    .find((field) => field && ORDERS.test(field.words));
  return (
    message && {
      start: message.start,
      problem: 'gives the agent orders in "systemMessage", which only the user sees',
      fix: TO_MODEL,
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
