// How Cursor reads a hook's output, and a verdict as the reply that it takes.

import { type EventName, rulesOf } from '../../model/events.js';
import { isDecision, joined, present, textField, type Verdict } from '../../model/verdict.js';
import { isObject, type JsonObject, tryParseJson } from '../../support/json.js';
import { type FieldTypes, pickFields, voided, wrongField } from '../common/fields.js';
import { printReply, toPlain } from '../common/translate.js';
import type { HookOutput, Reading } from '../types/runtime.js';
import { canonicalCalls, cursorInput, MCP_PREFIX } from './tools.js';

export const TITLE = 'Cursor';

const CONTEXT: FieldTypes = { additional_context: 'string' };
const MESSAGE: FieldTypes = { user_message: 'string' };
const PERMISSION: FieldTypes = { permission: ['allow', 'deny', 'ask'], ...MESSAGE, agent_message: 'string' };
const READ_PERMISSION: FieldTypes = { permission: ['allow', 'deny'], ...MESSAGE };
const FOLLOW_UP: FieldTypes = { followup_message: 'string' };

const REPLY_FIELDS: Readonly<Record<string, FieldTypes>> = {
  SessionStart: { ...CONTEXT, ...MESSAGE, continue: 'boolean', env: 'object' },
  UserPromptSubmit: { ...CONTEXT, ...MESSAGE, continue: 'boolean' },
  PreToolUse: { ...CONTEXT, ...PERMISSION, updated_input: 'object' },
  PostToolUse: { ...CONTEXT, updated_mcp_tool_output: 'any' },
  PostToolUseFailure: CONTEXT,
  SubagentStart: PERMISSION,
  SubagentStop: FOLLOW_UP,
  PreCompact: MESSAGE,
  Stop: FOLLOW_UP,
  beforeShellExecution: PERMISSION,
  beforeMCPExecution: PERMISSION,
  beforeReadFile: READ_PERMISSION,
  beforeTabFileRead: READ_PERMISSION,
  workspaceOpen: { pluginPaths: 'strings' },
};

export const replyFieldsOf = (event: EventName) => REPLY_FIELDS[event] ?? {};

const asksPermission = (event: EventName) => 'permission' in replyFieldsOf(event);

export const blocksOn = (event: EventName) => asksPermission(event) || event === 'UserPromptSubmit';

/** Cursor takes some of Claude Code's reply fields for its own. */
function inOwnFields(event: EventName, reply: JsonObject): JsonObject {
  const nested = isObject(reply.hookSpecificOutput) ? reply.hookSpecificOutput : {};
  const { decision, reason } = { ...reply, ...nested };
  const fields = {
    permission: nested.permissionDecision,
    user_message: nested.permissionDecisionReason,
    updated_input: nested.updatedInput,
    additional_context: nested.additionalContext,
    followup_message: decision === 'block' ? reason : undefined,
    ...reply,
  };
  return pickFields(fields as JsonObject, (name) => name in replyFieldsOf(event));
}

export function readCursorOutput(event: EventName, { code, stdout, stderr }: HookOutput, payload: JsonObject): Reading {
  const text = stdout.trim();
  const parsed = text ? tryParseJson(text) : {};
  const reply = inOwnFields(event, isObject(parsed) ? parsed : {});
  const texts = (...names: string[]) => [...new Set(names.flatMap((name) => present(textField(reply, name))))];
  const reasons = texts('user_message', 'agent_message', 'followup_message');
  if (code === 2 && blocksOn(event))
    return { verdict: { decision: 'deny', reasons: reasons.length > 0 ? reasons : present(stderr.trim() || text) } };
  if (code !== 0) return { verdict: {}, error: `it exited with code ${code}` };
  const fault = isObject(parsed) ? wrongField(reply, replyFieldsOf(event)) : 'it is not one valid JSON object';
  if (fault) return { ...voided(fault), verdict: asksPermission(event) ? { decision: 'deny' } : {} };

  const blocks = reply.followup_message || (reply.continue === false && blocksOn(event));
  // Cursor does not enforce "ask" before a tool, so there it decides nothing.
  const permission = event === 'PreToolUse' && reply.permission === 'ask' ? undefined : reply.permission;
  const decision = blocks ? 'deny' : isDecision(permission) ? permission : undefined;
  const rewrite = reply.updated_input && canonicalCalls({ ...payload, tool_input: reply.updated_input }, '/')[0];
  const isPassedOn = (name: string) => ['permission', 'env', 'pluginPaths'].includes(name);
  return {
    verdict: {
      decision,
      ...(decision ? { reasons } : { messages: texts('user_message') }),
      contexts: texts('additional_context'),
      updatedInput: rewrite ? rewrite.tool_input : undefined,
      updatedOutput: reply.updated_mcp_tool_output,
      extra: { top: pickFields(reply, isPassedOn) },
    },
  };
}

/** Only a hook that was written for Cursor can allow a call or ask about it. For any other, Cursor decides as it would. */
function permissionReply(event: EventName, verdict: Verdict, payload: JsonObject) {
  const isOwn = verdict.decision !== 'deny' && verdict.decision === verdict.extra?.top?.permission;
  const { block, context, halt } = toPlain('PreToolUse', isOwn ? { ...verdict, decision: undefined } : verdict, TITLE);
  const denial = joined([block ?? '', halt ?? '']);
  if (denial) return { permission: 'deny', user_message: denial, agent_message: payload.conversation_id && denial };
  return {
    ...(isOwn && verdict.decision && { permission: verdict.decision, user_message: joined(verdict.reasons) }),
    additional_context: event === 'PreToolUse' ? context : undefined,
    updated_input: verdict.updatedInput && cursorInput(payload, verdict.updatedInput),
  };
}

function ownReply(event: EventName, verdict: Verdict, payload: JsonObject) {
  if (asksPermission(event)) return permissionReply(event, verdict, payload);
  const { updatedOutput } = verdict;
  const { block, context, halt } = toPlain(event, { ...verdict, updatedOutput: undefined }, TITLE);
  if (rulesOf(event).loops) return { followup_message: block };
  if (event === 'UserPromptSubmit' && (block || halt)) return { continue: false, user_message: block ?? halt };
  const isMcp = textField(payload, 'tool_name')?.startsWith(MCP_PREFIX);
  return {
    ...verdict.extra?.top,
    additional_context: joined([context ?? '', halt ?? ''], '\n\n'),
    updated_mcp_tool_output: isMcp ? updatedOutput : undefined,
  };
}

/** Cursor counts an empty reply as a failure. It shows few messages, so the model gets hookctl's own too. */
export function cursorReply(event: EventName, verdict: Verdict, payload: JsonObject): string {
  const { messages = [], contexts = [] } = verdict;
  const notices =
    'additional_context' in replyFieldsOf(event) ? messages.filter((text) => /^hookctl\b/.test(text)) : [];
  const fields = ownReply(event, { ...verdict, contexts: [...contexts, ...notices] }, payload);
  return printReply({ user_message: joined(messages), ...fields }) || '{}';
}
