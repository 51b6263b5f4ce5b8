// Output that goes to the user, or to a terminal, where the agent was meant.

import { rulesOf } from '../../model/events.js';
import { ADVISES, ORDERS } from '../../records/unheard.js';
import type { CodeFlaw } from '../code-findings.js';
import { protocolOf } from '../hooks.js';
import { refusalIn } from './blocking.js';
import { type HookCode, mentions } from './hook-code.js';
import { exitAfter, howToBeHeard, listingsOf, textPrints, wordingOf } from './messages.js';
import { type Code, type Print, type Reply, type ReplyField, TERMINAL } from './scripts/code.js';

const NAMES_A_HELPER = /\b(use|invoke|spawn|prefer|delegate to) (the )?\S+ (sub-?)?(agent|skill|tool)\b/i;
/** Right after an edit, a sentence that asks for another is for whoever made the first. */
const ASKS_FOR_EDIT =
  /(^|[.:,!] +|\\n)(please )?(update|fix|rewrite|add|remove|replace) (the|this|these|it|them|an?|all)\b/im;

/** Before a call, advice on which tool to take is for whoever picks the tools. */
const PICKS_A_TOOL = /(^|["'`.:!] *)(prefer|use|try):? .{1,80} (over|instead of|rather than) /im;

/** Only the agent would be told this. */
const FOR_THE_AGENT =
  /\b([Aa]sk|[Tt]ell|[Ii]nform|[Rr]emind|[Nn]otify) the user\b|\b[Bb]efore (you )?(respond|answer|suggest|consider|declar|claim)\w*|\b[Pp]ause and (confirm|ask)\b|\b[Rr]e-?read \S+\.md\b|<system-reminder>|\b(Claude|[Aa]gent|[Aa]ssistant)(, please| should| must)\b/;
const NAMES_CONTEXT =
  /^_?((session|project|full|additional|injected|task|memory)_?)?(context|ctx|instructions|rules)(_?(text|msg|message|parts|lines))?$/i;
const FOR_THE_USER = ['systemMessage', 'user_message'];
const FOR_THE_MODEL = ['hookSpecificOutput', 'decision', 'agent_message', 'additional_context', 'additionalContext'];

/** The variable that is the value of the field at this place. */
const nameAt = (start: number, { bare }: Code) =>
  /^\W*\w+\W+(?:\w+\.join\()?([A-Za-z_]\w*)/.exec(bare.slice(start, start + 100))?.[1] ?? '';

/** The wording of a field, with that of the variables that fill it. */
function wordsIn({ words, start }: ReplyField, { print }: Reply, code: Code): string {
  const isWrittenOut = /\p{L}{2,} \p{L}{2,}/u.test(words);
  if (isWrittenOut || !print) return words;
  return [
    words,
    code.trace ? '' : nameAt(start, code),
    wordingOf({ ...print, words: '' }, code),
    ...argumentsFor(print, code),
  ].join('\n');
}

/** The functions, in any of the hook's files, whose results fill a message. */
function makersOf({ start }: ReplyField, code: Code, { all }: HookCode): string[] {
  const variable = code.program && nameAt(start, code);
  if (!variable) return [];
  return [...code.bare.matchAll(new RegExp(`\\b${variable} *= *(?:await )?(\\w+)\\(`, 'g'))].flatMap(([, name]) => {
    const body = new RegExp(`\\b(?:def|function) ${name}\\(.*(?:\\n(?:[ \\t)].*)?)*`);
    return all.flatMap(({ bare }) => body.exec(bare)?.[0] ?? []);
  });
}

/** What the callers of a shell function that prints a reply hand to it. */
const argumentsFor = ({ inFunction }: Print, { trace }: Code) =>
  (trace?.calls ?? [])
    .filter(({ values: [name] }) => inFunction && name === inFunction)
    .flatMap(({ words }) => words.slice(1).map(({ text }) => text.replace(/^"\$\{?(\w+)\}?"$/, '$1')));

export function ordersToUser(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const { event, fields } = hook;
  const { context, loops } = rulesOf(event);
  const key = FOR_THE_USER.find((name) => name in protocolOf(hook).replyFields(event).top);
  if (!key || fields.async) return undefined;
  const speaksToModel = ({ fields: own, isOpen }: Reply) =>
    FOR_THE_MODEL.some((name) => own.has(name)) || (isOpen && mentions(hookCode, 'additionalContext'));
  const exitsTwo = (start: number) => exitAfter(start, code)?.code === 2;
  // At the end of a turn, the user is the one who can act.
  const orders = loops
    ? [FOR_THE_AGENT]
    : [
        FOR_THE_AGENT,
        NAMES_A_HELPER,
        ORDERS,
        ...(event === 'PostToolUse' ? [ASKS_FOR_EDIT] : []),
        ...(event === 'PreToolUse' ? [PICKS_A_TOOL] : []),
      ];
  const briefs =
    context &&
    /Start$|Submit$/.test(event) &&
    !['additionalContext', 'additional_context'].some((name) => mentions(hookCode, name));
  for (const reply of code.replies) {
    const field = reply.fields.get(key);
    if (!field || reply.print?.stream !== 'stdout' || reply.under || speaksToModel(reply) || exitsTwo(reply.start))
      continue;
    // Beside a refusal, the message tells the user why.
    if (refusalIn(reply) || (key === 'user_message' && reply.fields.get('continue')?.value === false)) continue;
    const words = wordsIn(field, reply, code);
    const isContext = briefs && words.split('\n').some((line) => NAMES_CONTEXT.test(line));
    const texts = [words, ...makersOf(field, code, hookCode)];
    if (isContext || orders.some((each) => texts.some((text) => each.test(text))))
      return {
        start: field.start,
        problem: `gives the agent ${isContext ? 'its context' : 'orders'} in "${key}", which only the user sees`,
        fix: howToBeHeard(hook, true),
      };
  }
  return undefined;
}

/** The agent gets the reason of a refusal only. */
export function adviceAsReason(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  if (hook.event !== 'PreToolUse' || mentions(hookCode, 'additionalContext')) return undefined;
  for (const reply of code.replies) {
    const { fields } = reply;
    const reason = fields.get('permissionDecisionReason') ?? fields.get('reason');
    const decision = (fields.get('permissionDecision') ?? fields.get('decision'))?.value;
    if (
      !reason ||
      (decision !== 'allow' && decision !== 'approve') ||
      (reply.parent ?? reply).fields.has('systemMessage')
    )
      continue;
    const words = wordsIn(reason, reply, code);
    if ([FOR_THE_AGENT, ORDERS, ADVISES].some((each) => each.test(words)))
      return {
        start: reason.start,
        problem: `gives its advice as the reason for "${decision}", which the agent does not get`,
        fix: `${howToBeHeard(hook, true)} Leave the decision out, unless the call is to skip the permission prompt.`,
      };
  }
  return undefined;
}

/** Something that takes a tool to do. */
const ASKS_FOR_WORK =
  /(^|[.:!)-] +)(please )?(update|save|write|commit|run|record) (?!complete|failed|the summary)\S.*(\bnow\b|\bbefore\b|\.md\b)/im;

/** Around a compaction, plain text has a reader, but it is not the agent at work. */
export function textAtCompaction(code: Code, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, events } = hookCode;
  if (!hook.event.endsWith('Compact') || events.length > 1 || hook.matcher === 'manual') return undefined;
  if (protocolOf(hook).audience(hook.event, 'stdout') !== 'model') return undefined;
  const prints = textPrints(code, hookCode).filter(({ stream }) => stream === 'stdout');
  const fix = 'To give the agent context after a compaction, use SessionStart with the matcher "compact".';
  if (hook.event === 'PostCompact') {
    const [first] = [
      ...listingsOf(code),
      ...(prints.length > 2 ? prints : prints.filter(({ words }) => words.length > 100)),
    ];
    const problem = 'prints context on PostCompact, which does not reach the agent after an automatic compaction';
    return first && { start: first.start, problem, fix };
  }
  const order = prints.find(({ words }) => ASKS_FOR_WORK.test(words) && !/\bafter\b|\bresum/i.test(words));
  const problem =
    'asks for work on PreCompact, but its text only joins the request for a summary, and the agent gets no turn';
  return order && { start: order.start, problem, fix: 'Do the work in the hook, or ask for it on Stop.' };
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
