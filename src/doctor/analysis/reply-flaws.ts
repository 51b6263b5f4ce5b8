// The fields of a reply that the client will not act on.

import type { FieldType, FieldTypes } from '../../clients/common/fields.js';
import { CLIENTS } from '../../clients/index.js';
import type { Json, JsonObject } from '../../support/json.js';
import type { CodeFlaw } from '../code-findings.js';
import { eventNameFor, protocolOf } from '../hooks.js';
import { guardsCall, howToBlock, refusalIn } from './blocking.js';
import { type HookCode, mentions, servesOtherClients } from './hook-code.js';
import { howToBeHeard } from './messages.js';
import type { Reply, ReplyField } from './scripts/code.js';

/** Fields that some event takes in `hookSpecificOutput`, and that a hook's work depends on. */
const SPECIFIC_ONLY = ['permissionDecision', 'additionalContext', 'updatedInput', 'updatedToolOutput'];
export const VOID = 'so the whole reply is discarded';

const typeOf = (types: FieldTypes | undefined, key: string) =>
  types && Object.hasOwn(types, key) ? types[key] : undefined;
const repliesOf = ({ own }: HookCode) => own.flatMap(({ replies }) => replies);

function wrongValue(
  key: string,
  { start, value }: ReplyField,
  type: FieldType,
  { hook }: HookCode,
): CodeFlaw | undefined {
  const { voidsReplies, replyFault } = protocolOf(hook);
  const cost = voidsReplies ? VOID : 'which is ignored';
  const flaw = (fix: string) => ({ start, problem: `replies with "${key}": ${JSON.stringify(value)}, ${cost}`, fix });
  // A client with `replyFault` decides there how it treats null.
  if (value === null) return voidsReplies && !replyFault && type !== 'any' ? flaw('Leave the key out.') : undefined;
  if (type === 'boolean' && typeof value === 'string' && value) return flaw('Write true or false, without quotes.');
  if (typeof type === 'string' || !value || type.includes(String(value))) return undefined;
  return {
    ...flaw(`Write ${type.map((each) => `"${each}"`).join(' or ')}, or leave it out.`),
    // Without a decision, the client goes ahead too.
    isHarmless: !voidsReplies && key === 'decision' && /^(allow|approve)$/.test(String(value)),
  };
}

const NAMES_MESSAGE =
  /messages?$|^msg$|context|feedback|warning|advice|suggestion|reminder|instruction|recommendation|issues|violations|prompt_?prefix/i;
const NAMES_INPUT = /^(tool_?input|(modified|updated|new)_?(tool_?)?(input|args|command|prompt)|prompt)$/i;

/** A field of no reply that holds a message or a rewritten input, in a reply that passes on nothing else. */
function lostContent(key: string, { fields, print }: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const { start = 0, value, words = '' } = fields.get(key) ?? {};
  const { top, specific = {} } = protocolOf(hook).replyFields(hook.event);
  const speaks = [...fields.keys()].some(
    (name) => name === 'hookSpecificOutput' || (typeOf(top, name) && /message|context|reason/i.test(name)),
  );
  const isWord = value !== undefined && !String(value).includes(' ');
  if (speaks || isWord || (servesOtherClients(hookCode) && repliesOf(hookCode).length > 1)) return undefined;
  const unread = `"${key}", which ${CLIENTS[hook.client].title} does not read`;
  const rewrite = ['updatedInput', 'tool_input'].find((name) => typeOf(specific, name));
  if (NAMES_INPUT.test(key) && (rewrite || key.toLowerCase().endsWith('prompt')))
    return {
      start,
      problem: `returns a new input under ${unread}, so the original is used`,
      fix: rewrite
        ? `Put it in hookSpecificOutput.${rewrite}.`
        : 'A hook cannot change the prompt. Add context to it instead.',
    };
  if (!NAMES_MESSAGE.test(key) && !/(\p{L}+[ ,]+){3}\p{L}/u.test(words)) return undefined;
  return {
    start,
    problem: `has its message under ${unread}, so nobody gets it`,
    fix: howToBeHeard(hook, true),
    isHarmless: key === 'error' || print?.inHandler,
  };
}

const plainName = (name: string) => name.replaceAll('_', '').toLowerCase();

/** A field that the client would read in another spelling, such as `userMessage` for `user_message`. */
function misspelt(key: string, { fields }: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const { top } = protocolOf(hook).replyFields(hook.event);
  const meant = Object.keys(top).find((name) => plainName(name) === plainName(key));
  const isForOther = hookCode.isShared || (meant && mentions(hookCode, meant) && servesOtherClients(hookCode));
  if (!meant || fields.has(meant) || isForOther) return undefined;
  return {
    start: fields.get(key)?.start ?? 0,
    problem: `replies with "${key}", which ${CLIENTS[hook.client].title} reads only as "${meant}", so it is ignored`,
    fix: `Write "${meant}".`,
  };
}

function strayField(key: string, { start, value }: ReplyField, reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, own } = hookCode;
  const { fields, print, isOpen } = reply;
  const replies = repliesOf(hookCode);
  const isNestedToo = replies.some((each) => each.under && each.fields.has(key));
  const isPrinted = print?.stream === 'stdout';
  const isMeant = isPrinted || (key === 'permissionDecision' && !mentions(hookCode, 'hookSpecificOutput'));
  const isTaken = typeOf(protocolOf(hook).replyFields(hook.event).specific, key);
  // Code that also has the right form keeps the wrong one for another client.
  if (
    SPECIFIC_ONLY.includes(key) &&
    isMeant &&
    !fields.has('hookSpecificOutput') &&
    !(isNestedToo && servesOtherClients(hookCode))
  )
    return {
      start,
      problem: `prints "${key}" at the top level of its reply, where it is ignored`,
      fix: isTaken
        ? `Put it inside "hookSpecificOutput", beside "hookEventName": "${eventNameFor(hook, hook.event)}".`
        : `${eventNameFor(hook, hook.event)} takes no "${key}". To block, write "decision": "block" and a "reason".`,
    };
  if (!isPrinted) return undefined;
  const lost = misspelt(key, reply, hookCode) ?? lostContent(key, reply, hookCode);
  if (isOpen) return lost;
  const hasReason = ['reason', 'hookSpecificOutput', 'systemMessage'].some((name) => fields.has(name));
  if (/^(message|msg|error|feedback|explanation)$/.test(key) && fields.get('decision')?.value === 'block' && !hasReason)
    return { start, problem: `blocks with its reason under "${key}", which is not read`, fix: 'Call it "reason".' };
  const saysBlock = /^(block|blocked|deny|permission)$/.test(key)
    ? value === true || value === 'deny' || value === 'ask'
    : value === 'block' || value === 'deny' || (key === 'continue' && value === false && guardsCall(hook));
  const { top } = protocolOf(hook).replyFields(hook.event);
  const decides =
    replies.some((each) => ['decision', 'hookSpecificOutput'].some((name) => each.fields.has(name))) ||
    (top.permission && (refusalIn(reply) || (fields.has('permission') && !fields.get('permission')?.value))) ||
    (top.continue && fields.get('continue')?.value === false);
  const exitsTwo = own.some(({ exits }) => exits.some(({ code }) => code === 2 || code === undefined));
  if (!saysBlock || decides || exitsTwo) return lost;
  return {
    start,
    problem: `replies with "${key}", which is not a reply field on ${eventNameFor(hook, hook.event)}, so nothing is blocked`,
    fix: howToBlock(hook),
  };
}

function topLevelFlaw(reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, events } = hookCode;
  const tables = events.map((event) => protocolOf(hook).replyFields(event).top);
  const mayBeForOther = servesOtherClients(hookCode) && repliesOf(hookCode).length > 1;
  const flaws = [...reply.fields].map(([key, field]) => {
    const types = tables.flatMap((top) => (typeOf(top, key) ? [typeOf(top, key) as FieldType] : []));
    if (types.length === 0) return strayField(key, field, reply, hookCode);
    if (reply.print?.stream !== 'stdout' || mayBeForOther) return undefined;
    const wrong = types.map((type) => wrongValue(key, field, type, hookCode));
    return wrong.every(Boolean) ? wrong[0] : undefined;
  });
  return flaws.find(Boolean);
}

/** Code that asks which event it is on has a reply for each. */
const asksForEvent = (hookCode: HookCode) => hookCode.events.length > 1 || mentions(hookCode, 'hook_event_name');

function wrongEvent({ fields, start, isOpen }: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook, events, all } = hookCode;
  const { voidsReplies, replyFields } = protocolOf(hook);
  const event = eventNameFor(hook, hook.event);
  if (!voidsReplies) return undefined;
  const name = fields.get('hookEventName');
  const isNamedSomehow =
    !repliesOf(hookCode).some((each) => each.fields.has('hookEventName')) && mentions(hookCode, 'hookEventName');
  if (
    !name &&
    !isOpen &&
    !isNamedSomehow &&
    fields.size > 0 &&
    !(servesOtherClients(hookCode) && mentions(hookCode, 'hookEventName'))
  )
    return {
      start,
      problem: `has no "hookEventName" in its hookSpecificOutput, ${VOID}`,
      fix: `Add "hookEventName": "${event}".`,
    };
  const names = new Set(
    all.flatMap(({ replies }) => replies.flatMap((each) => each.fields.get('hookEventName')?.value ?? [])),
  );
  if (
    mentions(hookCode, 'hook_event_name') ||
    names.has(event) ||
    events.some((each) => each !== hook.event && names.has(each) && names.size > 1)
  )
    return undefined;
  if (
    typeof name?.value === 'string' &&
    name.value &&
    !(events.length > 1 && events.some((each) => each === name.value))
  )
    return {
      start: name.start,
      problem: `runs on ${event} but replies with "hookEventName": "${name.value}", ${VOID}`,
      fix: `Write "${event}", or register it on ${name.value}.`,
    };
  return asksForEvent(hookCode) || replyFields(hook.event).specific ? undefined : notTaken(start, event);
}

function notTaken(start: number, event: string): CodeFlaw {
  const fix = event.endsWith('Compact')
    ? 'To give context after compaction, use SessionStart with the matcher "compact".'
    : 'Tell the user with "systemMessage".';
  return { start, problem: `replies with hookSpecificOutput, which ${event} does not take, ${VOID}`, fix };
}

function specificFlaw(reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const { specific } = protocolOf(hook).replyFields(hook.event);
  const event = eventNameFor(hook, hook.event);
  const name = reply.fields.get('hookEventName')?.value;
  const isForThis = !asksForEvent(hookCode) && (!name || name === event || !protocolOf(hook).voidsReplies);
  if (isForThis && !specific) return notTaken(reply.start, event);
  const hasOwnDecision =
    reply.parent?.fields.has('decision') || hookCode.own.some(({ exits }) => exits.some(({ code }) => code === 2));
  const flaws = [...reply.fields].map(([key, field]): CodeFlaw | undefined => {
    const type = typeOf(specific, key);
    if (type) return reply.print ? wrongValue(key, field, type, hookCode) : undefined;
    if (!isForThis || (hook.usesDialect && servesOtherClients(hookCode))) return undefined;
    const { start } = field;
    if (key === 'decision' && field.value && !hasOwnDecision)
      return {
        start,
        problem: 'has "decision" inside hookSpecificOutput, where it does not block',
        fix: 'Move it to the top level.',
      };
    if (
      !SPECIFIC_ONLY.includes(key) ||
      (key === 'permissionDecision' && (hasOwnDecision || (field.value === 'allow' && event !== 'PermissionRequest')))
    )
      return undefined;
    if (key === 'additionalContext' && typeOf(protocolOf(hook).replyFields(hook.event).top, key))
      return {
        start,
        problem: `has "${key}" inside hookSpecificOutput, where it is ignored`,
        fix: 'Move it to the top level.',
      };
    const toBlock =
      event === 'PermissionRequest'
        ? 'Write "decision": { "behavior": "deny" } there.'
        : 'Write "decision": "block" at the top level.';
    const fix =
      key === 'permissionDecision'
        ? toBlock
        : `There, it takes: ${Object.keys(specific ?? {}).join(', ') || 'nothing'}.`;
    return { start, problem: `replies with "${key}", which is ignored on ${event}`, fix };
  });
  return wrongEvent(reply, hookCode) ?? flaws.find(Boolean);
}

const STAND_INS: Record<string, Json> = { string: 'text', boolean: true, object: {}, any: {} };

/**
 * The reply as JSON, with a placeholder for each computed value. Undefined when one of those could change the result.
 */
function asJson({ fields, isOpen }: Reply, types: FieldTypes | undefined): JsonObject | undefined {
  const entries = [...fields].map(([key, { value, isOptional }]) => {
    const type = typeOf(types, key) ?? (key === 'hookEventName' ? [] : 'any');
    const isDecisive = typeof type !== 'string' || type === 'boolean' || key === 'decision';
    return [
      key,
      isOptional ? undefined : value === undefined || value === '' ? (isDecisive ? undefined : STAND_INS[type]) : value,
    ];
  });
  return isOpen || entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
}

/** The flaw that a client finds in the whole reply, beyond its table of fields. */
function wholeFlaw(reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  const { hook } = hookCode;
  const { replyFault, replyFields } = protocolOf(hook);
  if (!replyFault || reply.print?.stream !== 'stdout' || asksForEvent(hookCode)) return undefined;
  const replies = repliesOf(hookCode);
  if (servesOtherClients(hookCode) && replies.filter(({ under }) => !under).length > 1) return undefined;
  const types = replyFields(hook.event);
  const inner = replies.find(({ parent }) => parent === reply);
  const [top, specific] = [asJson(reply, types.top), inner && asJson(inner, types.specific)];
  if (!top || (top.hookSpecificOutput && !specific)) return undefined;
  const why = replyFault(hook.event, { ...top, ...(specific && { hookSpecificOutput: specific }) });
  return why
    ? {
        start: reply.start,
        problem: `prints a reply that is discarded as a whole: ${why}`,
        fix: 'Print only the fields that this event takes.',
      }
    : undefined;
}

const ONLY_PARSES = /\btry\s*[{:]\s*[^\n]*(JSON\.parse|json\.loads?)\(.*\s*\}?\s*(catch|except)\b.*\s*$/;

function answersBadInput(reply: Reply, { own }: HookCode): boolean {
  const { print } = reply;
  const home = print?.inHandler ? own.find(({ prints }) => prints.includes(print)) : undefined;
  return Boolean(home && print && ONLY_PARSES.test(home.bare.slice(Math.max(0, print.start - 300), print.start)));
}

export function replyFlaw(reply: Reply, hookCode: HookCode): CodeFlaw | undefined {
  // The clients always send valid JSON, so a reply to input that does not parse is never printed.
  if (answersBadInput(reply, hookCode)) return undefined;
  if (reply.under) return specificFlaw(reply, hookCode);
  const inner = repliesOf(hookCode).find(({ parent }) => parent === reply);
  return (
    topLevelFlaw(reply, hookCode) ?? (inner && specificFlaw(inner, hookCode) ? undefined : wholeFlaw(reply, hookCode))
  );
}
