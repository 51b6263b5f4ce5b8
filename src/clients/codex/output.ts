// How Codex reads the output of a hook that was written for it. Codex is stricter than the canonical format: a field
// that it does not know or support makes it discard the reply. A test compares these tables with the schemas of the
// pinned Codex.

import type { Verdict } from '../../model/verdict.js';
import { present, textField } from '../../model/verdict.js';
import type { JsonObject } from '../../support/json.js';
import { isObject, tryParseJson } from '../../support/json.js';
import type { FieldTypes } from '../common/fields.js';
import { pickFields, voided, wrongField } from '../common/fields.js';
import type { HookOutput, Reading } from '../types/runtime.js';

const COMMON: FieldTypes = {
  continue: 'boolean',
  stopReason: 'string',
  suppressOutput: 'boolean',
  systemMessage: 'string',
};
const BLOCKING: FieldTypes = { ...COMMON, decision: ['block'], reason: 'string' };
const CONTEXT: FieldTypes = { additionalContext: 'string' };

export const CODEX_REPLIES: Readonly<Record<string, { top: FieldTypes; specific?: FieldTypes }>> = {
  SessionStart: { top: COMMON, specific: CONTEXT },
  UserPromptSubmit: { top: BLOCKING, specific: CONTEXT },
  PreToolUse: {
    top: { ...BLOCKING, decision: ['approve', 'block'] },
    specific: {
      ...CONTEXT,
      permissionDecision: ['allow', 'deny', 'ask'],
      permissionDecisionReason: 'string',
      updatedInput: 'any',
    },
  },
  PermissionRequest: { top: COMMON, specific: { decision: 'object' } },
  PostToolUse: { top: BLOCKING, specific: { ...CONTEXT, updatedMCPToolOutput: 'any' } },
  SubagentStart: { top: COMMON, specific: CONTEXT },
  SubagentStop: { top: BLOCKING },
  PreCompact: { top: COMMON },
  PostCompact: { top: COMMON },
  Interrupt: { top: { systemMessage: 'string' } },
  Stop: { top: BLOCKING },
};

const PERMISSION_FIELDS: FieldTypes = {
  behavior: ['allow', 'deny'],
  message: 'string',
  interrupt: 'boolean',
  updatedInput: 'any',
  updatedPermissions: 'any',
};
export const TAKES_PLAIN_TEXT = ['SessionStart', 'UserPromptSubmit', 'SubagentStart'];

/** To Codex, null means that a field is absent, except for its switches. */
function withoutNulls(fields: JsonObject, types: FieldTypes): JsonObject {
  return pickFields(
    fields,
    (name) => fields[name] !== null || !Object.hasOwn(types, name) || types[name] === 'boolean',
  );
}

function shapeFault(fields: JsonObject, types: FieldTypes): string | undefined {
  const unknown = Object.keys(fields).find((name) => !Object.hasOwn(types, name));
  return unknown === undefined ? wrongField(fields, types) : `Codex does not know the field "${unknown}"`;
}

const trimmed = (fields: JsonObject, name: string) => present(textField(fields, name)?.trim());
const unsupported = (what: string) => `Codex does not support ${what} on this event`;

/** A reply as a verdict, or why Codex would not act on it. */
type Meaning = (top: JsonObject, specific: JsonObject) => Verdict | string;

const blockOf: Meaning = (top) => {
  if (top.decision !== 'block') return {};
  return trimmed(top, 'reason').length > 0
    ? { decision: 'deny', reasons: trimmed(top, 'reason') }
    : 'a block needs a "reason"';
};

function switchFault(top: JsonObject): string | undefined {
  if (top.continue === false || top.stopReason !== undefined) return unsupported('ending the turn');
  return top.suppressOutput ? unsupported('"suppressOutput"') : undefined;
}

const beforeTool: Meaning = (top, specific) => {
  const fault = switchFault(top);
  if (fault) return fault;
  const { permissionDecision: decision, permissionDecisionReason: reason, updatedInput } = specific;
  if (decision === undefined && reason === undefined && updatedInput === undefined) {
    if (top.decision === 'approve') return unsupported('"approve"');
    return top.decision === undefined && top.reason !== undefined
      ? 'a "reason" needs a "decision"'
      : blockOf(top, specific);
  }
  if (decision === 'allow' && isObject(updatedInput)) return { updatedInput };
  if (decision !== 'deny' || updatedInput !== undefined)
    return 'it must be "deny" with a reason, or "allow" with "updatedInput"';
  const reasons = trimmed(specific, 'permissionDecisionReason');
  return reasons.length > 0 ? { decision: 'deny', reasons } : 'a denial needs a "permissionDecisionReason"';
};

const onPermissionRequest: Meaning = (top, { decision }) => {
  if (!isObject(decision)) return switchFault(top) ?? {};
  const answer = withoutNulls(decision, PERMISSION_FIELDS);
  const extra = ['updatedInput', 'updatedPermissions', 'interrupt'].find((name) => answer[name]);
  const fault = switchFault(top) ?? shapeFault({ behavior: null, ...answer }, PERMISSION_FIELDS);
  if (fault || extra) return fault ?? unsupported(`"${extra}"`);
  return answer.behavior === 'deny' ? { decision: 'deny', reasons: trimmed(answer, 'message') } : { decision: 'allow' };
};

const haltOf = (top: JsonObject): Verdict | undefined =>
  top.continue === false ? { halt: trimmed(top, 'stopReason') } : undefined;

const afterTool: Meaning = (top, specific) => {
  if (top.continue === false) return { halt: [...trimmed(top, 'reason'), ...trimmed(top, 'stopReason')].slice(0, 1) };
  if (top.suppressOutput) return unsupported('"suppressOutput"');
  if (specific.updatedMCPToolOutput !== undefined) return unsupported('"updatedMCPToolOutput"');
  return top.decision === undefined && top.reason !== undefined
    ? 'a "reason" needs a "decision"'
    : blockOf(top, specific);
};

const MEANINGS: Readonly<Record<string, Meaning>> = {
  PreToolUse: beforeTool,
  PermissionRequest: onPermissionRequest,
  PostToolUse: afterTool,
};

function readReply(event: string, reply: JsonObject): Reading {
  const types = CODEX_REPLIES[event];
  if (!types) return { verdict: {} };
  const topTypes: FieldTypes = { ...types.top, ...(types.specific && { hookSpecificOutput: 'object' }) };
  const specificTypes = { ...types.specific, hookEventName: [event] };
  const top = withoutNulls(reply, topTypes);
  const given = isObject(top.hookSpecificOutput) ? withoutNulls(top.hookSpecificOutput, specificTypes) : undefined;
  const fault = shapeFault(top, topTypes) ?? (given && shapeFault({ hookEventName: null, ...given }, specificTypes));
  if (fault) return voided(fault);
  const specific = given ?? {};
  const messages = trimmed(top, 'systemMessage');
  const meaning = MEANINGS[event]?.(top, specific) ?? haltOf(top) ?? blockOf(top, specific);
  if (typeof meaning === 'string') return { ...voided(meaning), verdict: { messages } };
  return { verdict: { ...meaning, messages, contexts: trimmed(specific, 'additionalContext') } };
}

function readEnding(event: string, { code, stdout, stderr }: HookOutput): Reading {
  const canBlock = event === 'PermissionRequest' || CODEX_REPLIES[event]?.top.decision !== undefined;
  if (code === 2 && canBlock && stderr.trim()) return { verdict: { decision: 'deny', reasons: [stderr.trim()] } };
  if (code !== 0) return { verdict: {}, error: `it exited with code ${code}` };
  // Unlike `trim`, Codex does not treat a byte order mark as white space.
  const text = stdout.startsWith('\ufeff') ? stdout.trimEnd() : stdout.trim();
  const reply = tryParseJson(text);
  if (isObject(reply)) return readReply(event, reply);
  if (/^[[{]/.test(text)) return voided('it starts like JSON, and is not one JSON object');
  return { verdict: { contexts: TAKES_PLAIN_TEXT.includes(event) ? present(text) : [] } };
}

/** `event` is Codex's own name. */
export function readCodexOutput(event: string, output: HookOutput): Reading {
  const reading = readEnding(event, output);
  const replaces = event === 'PostToolUse' && reading.verdict.decision === 'deny';
  return replaces ? { ...reading, verdict: { ...reading.verdict, replacesResult: true } } : reading;
}
