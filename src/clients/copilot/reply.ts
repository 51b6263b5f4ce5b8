// A verdict as the reply that Copilot takes.

import { type EventName, rulesOf } from '../../model/events.js';
import { joined, type Verdict } from '../../model/verdict.js';
import type { Json, JsonObject } from '../../support/json.js';
import { canonicalReply } from '../canonical/reply.js';
import { pickFields } from '../common/fields.js';
import { printReply, resultText, toPlain } from '../common/translate.js';
import { COPILOT_FIELDS, PATCH_FIELD, sentEvent } from './output.js';
import { inSnakeCase } from './payload.js';
import { canonicalCalls, copilotInput, searchedPaths } from './tools.js';

export const TITLE = 'Copilot CLI';

type Fields = Record<string, Json | undefined>;

/** A rewritten input in the tool's own format. Undefined when it cannot be converted. */
export function rewrittenArguments(payload: JsonObject, input: JsonObject): Json | undefined {
  const { tool_name: tool, tool_input: original } = inSnakeCase(payload);
  if (typeof original === 'string') return input[PATCH_FIELD];
  const own = copilotInput(String(tool), input);
  const given = searchedPaths(String(tool), input);
  if (given) return { ...own, paths: given };
  const paths = searchedPaths(String(tool), original) ?? [];
  if (paths.length < 2) return own;
  // The hook saw one of the paths. If the hook changed that path, there is no way to tell which one it was.
  return paths.includes(input.path ?? null) ? { ...own, paths } : undefined;
}

function beforeTool(verdict: Verdict, payload: JsonObject): Fields {
  const { updatedInput, halt, reasons = [], contexts } = verdict;
  const { tool_name: tool, tool_input: input } = inSnakeCase(payload);
  const modifiedArgs = updatedInput && rewrittenArguments(payload, updatedInput);
  const refusals = [
    ...(updatedInput && modifiedArgs === undefined
      ? [
          `A hook wants this ${typeof input === 'string' ? 'edit' : 'search'} changed. Make it again as: ${JSON.stringify(updatedInput)}`,
        ]
      : []),
    ...(verdict.decision === 'defer' ? [`A hook wants to defer this call, which ${TITLE} cannot do.`] : []),
    ...(halt ? [joined(halt) ?? 'A hook ended the turn.'] : []),
  ];
  // A hook that allows one path of a patch or a search has not allowed the others.
  const isSeveral = canonicalCalls(String(tool), input, '/').length > 1;
  const isPartial = verdict.decision === 'allow' && isSeveral && !verdict.extra?.top?.permissionDecision;
  const decision = refusals.length > 0 ? 'deny' : isPartial ? undefined : verdict.decision;
  return {
    permissionDecision: decision,
    permissionDecisionReason: decision && joined([...reasons, ...refusals]),
    modifiedArgs: decision === 'deny' ? undefined : modifiedArgs,
    additionalContext: joined(contexts, '\n\n'),
  };
}

function permissionRequest({ decision, reasons, updatedInput }: Verdict): Fields {
  if (decision === 'deny') return { behavior: decision, message: joined(reasons) };
  // Copilot cannot allow a changed call, and allowing the original is not what the hook meant.
  return decision === 'allow' && !updatedInput ? { behavior: decision } : {};
}

function afterTool({ decision, reasons = [], contexts = [], updatedOutput, replacesResult }: Verdict): Fields {
  const blocked = decision === 'deny' ? reasons : [];
  if (replacesResult) return { decision: 'block', reason: joined(blocked) };
  return {
    modifiedResult:
      updatedOutput === undefined ? undefined : { resultType: 'success', textResultForLlm: resultText(updatedOutput) },
    additionalContext: joined([...blocked, ...contexts], '\n\n'),
  };
}

/** The reply's fields, and what the user is told. */
function replyOf(event: EventName, verdict: Verdict, payload: JsonObject): [Fields, string[]] {
  const { messages = [] } = verdict;
  if (event === 'PreToolUse') return [beforeTool(verdict, payload), messages];
  if (event === 'PermissionRequest') return [permissionRequest(verdict), messages];
  if (event === 'Notification') return [{ additionalContext: joined(verdict.contexts, '\n\n') }, messages];
  const { block, context, halt, messages: told } = toPlain(event, verdict, TITLE);
  const refusal = event === 'UserPromptSubmit' ? joined([block ?? '', halt ?? '']) : block;
  const isIgnored = halt && event !== 'UserPromptSubmit' && !rulesOf(event).loops;
  const lost = isIgnored ? [`hookctl: a hook cannot end the turn on ${TITLE}. It said: ${halt}`] : [];
  const fields = event.startsWith('PostToolUse')
    ? afterTool(verdict)
    : { ...(refusal && { decision: 'block', reason: refusal }), additionalContext: context };
  return [fields, [...told, ...lost]];
}

/** Copilot shows no `systemMessage`, but takes these lines before the reply. */
const progressLine = (message: string) => `${JSON.stringify({ type: 'progress', message })}\n`;

export function copilotReply(event: EventName, verdict: Verdict, payload: JsonObject): string {
  // A denial that is written ahead of its call may reach VS Code, which takes only this shape. The CLI takes both.
  const isAhead = event === 'PreToolUse' && verdict.decision === 'deny' && Object.keys(payload).length === 0;
  if (isAhead) return canonicalReply(event, verdict);
  const [fields, messages] = replyOf(sentEvent(event, payload), verdict, payload);
  const passed = pickFields({ ...verdict.unknown?.top, ...verdict.extra?.top }, (key) => !COPILOT_FIELDS.includes(key));
  return messages.map(progressLine).join('') + printReply({ ...passed, ...fields });
}
