import { rulesOf } from '../../model/events.js';
import { joined, type Verdict } from '../../model/verdict.js';
import { compact, type JsonObject } from '../../support/json.js';
import type { Protocol } from '../protocol.js';

/** Cursor and Copilot also run the hooks in Claude Code's settings. Claude Code sends none of these fields. */
const FOREIGN_FIELDS = [
  'cursor_version',
  'conversation_id',
  'workspace_roots',
  'timestamp',
  'sessionId',
  'hookEventName',
  'toolName',
  'tool_result',
];

function specificFields(event: string, verdict: Verdict): JsonObject {
  const { decision, extra } = verdict;
  const reason = joined(verdict.reasons);
  const updatedInput = decision === 'deny' ? undefined : verdict.updatedInput;
  if (event === 'PermissionRequest') {
    if (decision === 'allow') return { decision: compact({ ...extra, behavior: 'allow', updatedInput }) };
    return decision === 'deny'
      ? { decision: compact({ behavior: 'deny', message: reason, interrupt: extra?.interrupt }) }
      : {};
  }
  return compact({
    ...extra,
    ...(event === 'PreToolUse' && {
      permissionDecision: decision,
      permissionDecisionReason: decision && reason,
      updatedInput,
    }),
    updatedToolOutput: event === 'PostToolUse' ? verdict.updatedOutput : undefined,
    additionalContext: rulesOf(event).context ? joined(verdict.contexts, '\n\n') : undefined,
  });
}

function reply(event: string, verdict: Verdict): string {
  const { blocks, plain } = rulesOf(event);
  const blocked = verdict.decision === 'deny' && blocks && event !== 'PreToolUse';
  const text = plain === 'text' && !blocked && !verdict.halt ? joined(verdict.contexts, '\n\n') : undefined;
  if (text) return text;
  const specific = specificFields(event, verdict);
  const fields = compact({
    ...(verdict.halt && { continue: false, stopReason: joined(verdict.halt) }),
    ...(blocked && { decision: 'block', reason: joined(verdict.reasons) }),
    systemMessage: joined(verdict.messages),
    hookSpecificOutput: Object.keys(specific).length > 0 ? { hookEventName: event, ...specific } : undefined,
  });
  return Object.keys(fields).length > 0 ? JSON.stringify(fields) : '';
}

export const claudeProtocol: Protocol = {
  shell: '/bin/sh',
  // A reload lands about 1.1 s after the write. With eight clients starting at once, 1.5 s was once too short.
  reloadMs: 2000,
  contextLimit: 10_000,
  anchored: true,
  pidVariable: 'CLAUDE_PID',
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  translate(event, payload) {
    const foreign = FOREIGN_FIELDS.some((name) => name in payload);
    return { event, inputs: [payload], ...(foreign && { foreign }) };
  },
  reply,
};
