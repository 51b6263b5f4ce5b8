// How Copilot reads the output of a hook that was written for it. Copilot ignores unknown fields.

import { type EventName, rulesOf } from '../../model/events.js';
import { mergeVerdicts, present, textField, type Verdict } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject, tryParseJson, valueAt } from '../../support/json.js';
import { asTexts, pickFields } from '../common/fields.js';
import type { HookOutput, Reading } from '../types/runtime.js';
import { inSnakeCase } from './payload.js';
import { canonicalCalls, searchedPaths } from './tools.js';

/** On these events, Copilot denies the call when a hook exits with anything but 0. */
export const DENYING_EVENTS: readonly EventName[] = ['PreToolUse', 'PermissionRequest'];
/** In a rewritten input, the key that holds a whole patch, which Claude Code has no field for. */
export const PATCH_FIELD = 'patch';

/** The fields that become parts of a verdict. Any other is passed on as it is. */
export const COPILOT_FIELDS = [
  'permissionDecision',
  'permissionDecisionReason',
  'modifiedArgs',
  'modifiedResult',
  'additionalContext',
  'behavior',
  'message',
  'decision',
  'reason',
  'hookSpecificOutput',
];

function progressOf(line: string): string | undefined {
  const value = line.includes('"progress"') ? tryParseJson(line) : undefined;
  return isObject(value) && value.type === 'progress' ? String(value.message) : undefined;
}

/** The lines that report progress, and the reply that the others make up. */
export function splitOutput(stdout: string): { progress: string[]; reply: JsonObject } {
  const lines = stdout.split('\n');
  const rest = lines.filter((line) => progressOf(line) === undefined);
  const reply = tryParseJson(rest.join('\n').trim());
  return { progress: lines.flatMap((line) => progressOf(line) ?? []), reply: isObject(reply) ? reply : {} };
}

function rewriteOf(given: Json | undefined, payload: JsonObject): JsonObject | undefined {
  const { tool_name: tool, tool_input: original, cwd } = inSnakeCase(payload);
  const isPatch = typeof original === 'string' && typeof given === 'string';
  const input = typeof given === 'string' && !isPatch ? tryParseJson(given) : given;
  if (!isPatch && !isObject(input)) return undefined;
  const [call] = canonicalCalls(String(tool), input, String(cwd));
  const paths = searchedPaths(String(tool), input);
  return { ...call?.tool_input, ...(isPatch && { [PATCH_FIELD]: given }), ...(paths && { paths }) };
}

function beforeTool(reply: JsonObject, payload: JsonObject): Verdict {
  const nested = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
  const field = (name: string) => nested[name] ?? reply[name];
  const decision = (['allow', 'ask', 'deny'] as const).find((each) => each === field('permissionDecision'));
  return {
    decision,
    reasons: decision ? asTexts(field('permissionDecisionReason')) : [],
    contexts: present(textField(nested, 'additionalContext') ?? textField(reply, 'additionalContext')),
    // This field marks that the hook has seen the whole call.
    extra: decision === 'allow' ? { top: { permissionDecision: decision } } : undefined,
    updatedInput: rewriteOf(nested.updatedInput ?? reply.modifiedArgs, payload),
  };
}

function replyVerdict(event: EventName, reply: JsonObject, payload: JsonObject): Verdict {
  if (event === 'PreToolUse') return beforeTool(reply, payload);
  if (event === 'PermissionRequest') {
    const decision = (['allow', 'deny'] as const).find((each) => each === reply.behavior);
    return { decision, reasons: asTexts(reply.message) };
  }
  const { blocks, loops, context } = rulesOf(event);
  const reasons = present(textField(reply, 'reason'));
  const isAfterTool = event === 'PostToolUse';
  const mayBlock = isAfterTool ? reasons.length > 0 : blocks && (loops || event === 'UserPromptSubmit');
  if (mayBlock && reply.decision === 'block')
    return { decision: 'deny', reasons, replacesResult: isAfterTool || undefined };
  const result = valueAt(reply, ['modifiedResult', 'textResultForLlm']);
  return {
    contexts: (context && !loops) || event === 'Notification' ? present(textField(reply, 'additionalContext')) : [],
    updatedOutput: isAfterTool && typeof result === 'string' ? result : undefined,
  };
}

/** A failed command is a PostToolUse to Copilot. */
export const sentEvent = (event: EventName, payload: JsonObject): EventName =>
  event === 'PostToolUseFailure' && 'tool_result' in inSnakeCase(payload) ? 'PostToolUse' : event;

export function readCopilotOutput(given: EventName, output: HookOutput, payload: JsonObject): Reading {
  const event = sentEvent(given, payload);
  const { code, stdout, stderr } = output;
  const { progress, reply } = splitOutput(stdout);
  const error = `it exited with code ${code}`;
  const denies = DENYING_EVENTS.includes(event);
  if (code !== 0 && code !== 2) {
    const reasons = [`Blocked, because a hook failed: ${error}.`];
    return { error, verdict: { messages: progress, ...(denies && { decision: 'deny', reasons }) } };
  }
  const verdict = mergeVerdicts([
    replyVerdict(event, reply, payload),
    { messages: progress, extra: { top: pickFields(reply, (name) => !COPILOT_FIELDS.includes(name)) } },
  ]);
  if (code === 0) return { verdict };
  const warning = present(stderr.trim());
  if (denies) {
    const reasons = verdict.decision !== 'allow' && verdict.reasons?.length ? verdict.reasons : warning;
    return { verdict: { ...verdict, decision: 'deny', reasons } };
  }
  // On any other event, exit 2 only passes on a message.
  return { verdict: mergeVerdicts([verdict, { [event === 'PostToolUseFailure' ? 'contexts' : 'messages']: warning }]) };
}

/** The first verdict, with its missing parts filled in from the second. */
export function completed(first: Verdict, second: Verdict): Verdict {
  const { decision, reasons, replacesResult } = first.decision ? first : second;
  return {
    ...first,
    decision,
    reasons,
    replacesResult,
    contexts: first.contexts?.length ? first.contexts : second.contexts,
    messages: first.messages?.length ? first.messages : second.messages,
    updatedInput: first.updatedInput ?? second.updatedInput,
    updatedOutput: first.updatedOutput ?? second.updatedOutput,
  };
}

/** A script that was written for both clients may answer in Copilot's fields. Claude Code's come first. */
export function withCopilotFields(
  reading: Reading,
  event: EventName,
  output: HookOutput,
  payload: JsonObject,
): Reading {
  // Claude Code's other fields mean nothing to Copilot, or something else.
  const verdict = { ...reading.verdict, extra: undefined };
  const own = output.code === 0 ? readCopilotOutput(event, output, payload).verdict : {};
  const speaks = own.decision || own.contexts?.length || own.updatedInput || own.updatedOutput !== undefined;
  return speaks ? { verdict: completed(verdict, own) } : { ...reading, verdict };
}
