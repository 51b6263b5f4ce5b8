// Finds output that the client shows to nobody. These checks rely on wording, so they apply only to a hook with no
// other output.

import { rulesOf } from '../../model/events.js';
import { ADVISES, ORDERS, OWN_TROUBLE } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { type HookCode, mentions } from './hook-code.js';
import { type Code, type Print, TERMINAL } from './scripts/code.js';

const TO_MODEL = 'Reply with hookSpecificOutput.additionalContext.';

function hasVoice(hookCode: HookCode): boolean {
  const { all } = hookCode;
  const replies = ['additionalContext', 'systemMessage', 'decision', 'permissionDecision'].some((key) =>
    mentions(hookCode, key),
  );
  return (
    replies ||
    all.some(({ exits, parseError }) => parseError || exits.some(({ code }) => code === undefined || code > 1))
  );
}

function onlyPrints({ trace, prints }: Code): boolean {
  const isPrint = ({ values: [name = ''], output }: NonNullable<typeof trace>['calls'][number]) =>
    ['echo', 'printf', 'set'].includes(name) && output === 'stdout';
  const words = prints.map((print) => print.words).join('\n');
  return (
    Boolean(trace?.calls.every(isPrint)) && prints.every(({ isProse }) => isProse) && /\w+ \w+ \w+ \w+/.test(words)
  );
}

export function unheardText(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, events, scripts, own } = hookCode;
  const { context, loops } = rulesOf(hook.event);
  if (!context || loops || events.length > 1 || scripts.length > 1 || hasVoice(hookCode)) return undefined;
  const { audience, replyFields } = protocolOf(hook);
  const mayFail = own.some(({ exits }) => exits.some(({ code: status, inHandler }) => status !== 0 && !inHandler));
  const isLost = ({ stream, isProse, words, inHandler }: Print) => {
    const hearer = audience(hook.event, stream);
    if (!isProse || inHandler || hearer === 'model' || OWN_TROUBLE.test(words)) return false;
    // The user sees the stderr of a hook that fails. A hook whose stdout reaches the model uses stderr as a log.
    if (stream === 'stderr' && (mayFail || audience(hook.event, 'stdout') === 'model')) return false;
    return ORDERS.test(words) || (!hearer && (ADVISES.test(words) || onlyPrints(code)));
  };
  const lost = code.prints.find(isLost);
  if (!lost) return undefined;
  const how = lost.stream === 'stderr' ? 'on stderr and exits 0' : 'as plain text';
  return {
    start: lost.start,
    problem: `prints its message ${how}, which on ${eventNameFor(hook, hook.event)} never reaches the agent`,
    fix: replyFields(hook.event).specific?.additionalContext
      ? TO_MODEL
      : 'Block the call, with the message as the reason.',
  };
}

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
