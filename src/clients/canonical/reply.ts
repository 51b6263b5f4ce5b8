import type { EventName } from '../../model/events.js';
import { rulesOf } from '../../model/events.js';
import type { Verdict } from '../../model/verdict.js';
import { joined } from '../../model/verdict.js';
import type { JsonObject } from '../../support/json.js';
import { compact } from '../../support/json.js';

function specificFields(event: EventName, verdict: Verdict): JsonObject {
  const { decision, extra, unknown } = verdict;
  const { interrupt, updatedPermissions } = extra?.specific ?? {};
  const reason = joined(verdict.reasons);
  const updatedInput = decision === 'deny' ? undefined : verdict.updatedInput;
  if (event === 'PermissionRequest') {
    if (decision === 'allow')
      return { decision: compact({ ...unknown?.specific, behavior: 'allow', updatedInput, updatedPermissions }) };
    return decision === 'deny'
      ? { decision: compact({ ...unknown?.specific, behavior: 'deny', message: reason, interrupt }) }
      : {};
  }
  return compact({
    ...unknown?.specific,
    ...extra?.specific,
    ...(event === 'PreToolUse' && {
      permissionDecision: decision,
      permissionDecisionReason: decision && reason,
      updatedInput,
    }),
    ...(event === 'PostToolUse' && { updatedToolOutput: verdict.updatedOutput }),
    ...(rulesOf(event).context && { additionalContext: joined(verdict.contexts, '\n\n') }),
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
    ...verdict.unknown?.top,
    ...verdict.extra?.top,
    ...(verdict.halt && { continue: false, stopReason: joined(verdict.halt) }),
    ...(blocked && { decision: 'block', reason: joined(verdict.reasons) }),
    systemMessage: joined(verdict.messages),
    hookSpecificOutput: Object.keys(specific).length > 0 ? { hookEventName: event, ...specific } : undefined,
  });
  return Object.keys(fields).length > 0 ? JSON.stringify(fields) : '';
}
