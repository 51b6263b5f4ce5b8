import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import type { Verdict } from '../../model/verdict.js';
import { joined } from '../../model/verdict.js';
import type { JsonObject } from '../../support/json.js';
import { compact } from '../../support/json.js';

function specificFields(event: EventName, verdict: Verdict): JsonObject {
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

/** A verdict as the one reply that says it, or '' when there is nothing to say. */
export function canonicalReply(event: EventName, verdict: Verdict): string {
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

/** The reply that denies a tool call. The `run` scripts that users commit hold its text. */
export function canonicalDenial(reason: string): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}
