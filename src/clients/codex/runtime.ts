import type { EventName } from '../../model/events.js';
import { asEvent, rulesOf } from '../../model/events.js';
import { joined, textField, type Verdict } from '../../model/verdict.js';
import { compact, isObject, type JsonObject, valueAt } from '../../support/json.js';
import { resolve } from '../../support/path.js';
import {
  afterCalls,
  type CallResult,
  canonicalInput,
  printReply,
  resultText,
  shellResponse,
  toPlain,
  withDenial,
} from '../common/translate.js';
import type { ClientRuntime, Translation } from '../types/runtime.js';
import { codexMatcher, codexMatches } from './matcher.js';
import { readCodexOutput } from './output.js';
import { canonicalCalls, PATCH_TOOL } from './tools.js';
import { exitCodeOf, workdirOf } from './transcript.js';

const TITLE = 'Codex';
const entryEvent = (event: EventName) => (event === 'PostToolUseFailure' ? 'PostToolUse' : event);

async function resultOf(payload: JsonObject): Promise<CallResult> {
  const { tool_name: tool, tool_response: response = null } = payload;
  if (tool === 'Bash') {
    const output = resultText(response);
    const code = await exitCodeOf(textField(payload, 'transcript_path'), textField(payload, 'tool_use_id'));
    if (code) return { error: `Exit code ${code}\n${output}` };
    return { response: shellResponse(output), outcome: code === undefined ? 'unknown' : undefined };
  }
  if (!isObject(response) || !Array.isArray(response.content)) return { response };
  return response.isError ? { error: resultText(response.content) } : { response: response.content };
}

async function translate(name: string, payload: JsonObject): Promise<Translation> {
  const event = asEvent(name);
  const { tool_name: tool, tool_input: input } = payload;
  if (typeof tool !== 'string') return { event, inputs: [canonicalInput('codex', event, payload)] };
  const cwd = textField(payload, 'workspace_cwd') ?? textField(payload, 'cwd') ?? '.';
  const [transcript, id] = [textField(payload, 'transcript_path'), textField(payload, 'tool_use_id')];
  const workdir = tool === 'Bash' && workdirOf(transcript, id, valueAt(input, ['command']));
  const place: JsonObject = workdir ? { tool_cwd: resolve(cwd, workdir) } : {};
  const calls = canonicalCalls(tool, isObject(input) ? input : {}, cwd).map((call) => ({ ...call, ...place }));
  if (event === 'PostToolUse') return afterCalls('codex', payload, calls, await resultOf(payload));
  return { event, inputs: calls.map((call) => canonicalInput('codex', event, payload, { ...call })) };
}

function permissionReply({ decision, reasons, messages, updatedInput }: Verdict): string {
  // Codex cannot allow a changed call, and allowing the original is not what the hook meant.
  const behavior = decision === 'deny' || (decision === 'allow' && !updatedInput) ? decision : undefined;
  const answer = behavior && compact({ behavior, message: behavior === 'deny' ? joined(reasons) : undefined });
  return printReply({
    systemMessage: joined(messages),
    hookSpecificOutput: answer && { hookEventName: 'PermissionRequest', decision: answer },
  });
}

/** Codex voids a whole reply, and runs the tool, over one field that it does not support. */
function toolReply(verdict: Verdict, payload: JsonObject): string {
  const { updatedInput } = verdict;
  const untranslatable = updatedInput && payload.tool_name === PATCH_TOOL && typeof updatedInput.command !== 'string';
  const advice = `A hook wants this edit changed. Make it again as: ${JSON.stringify(updatedInput)}`;
  const { block, context, halt, messages } = toPlain(
    'PreToolUse',
    untranslatable ? withDenial(verdict, advice) : verdict,
    TITLE,
  );
  // Codex cannot end a turn from here, so the call is refused instead.
  const reason = joined([block ?? '', halt ?? '']);
  const specific = compact(
    reason
      ? { permissionDecision: 'deny', permissionDecisionReason: reason, additionalContext: context }
      : { permissionDecision: updatedInput && 'allow', updatedInput, additionalContext: context },
  );
  const hookSpecificOutput =
    Object.keys(specific).length > 0 ? { hookEventName: 'PreToolUse', ...specific } : undefined;
  return printReply({ systemMessage: joined(messages), hookSpecificOutput });
}

function reply(event: EventName, verdict: Verdict, payload: JsonObject): string {
  if (event === 'PermissionRequest') return permissionReply(verdict);
  if (event === 'PreToolUse') return toolReply(verdict, payload);
  const { block, context, halt, messages } = toPlain(event, verdict, TITLE);
  return printReply({
    ...(halt && { continue: false, stopReason: halt }),
    ...(block && { decision: 'block', reason: block }),
    systemMessage: joined(messages),
    hookSpecificOutput: context ? { hookEventName: entryEvent(event), additionalContext: context } : undefined,
  });
}

export const codexRuntime: ClientRuntime = {
  userFolder: { name: '.codex', variable: 'CODEX_HOME' },
  shell: 'bash',
  windowsShell: { flags: ['-NoProfile'] },
  heedsErrexit: true,
  usesPowerShellOnWindows: true,
  // hookctl's entries lift Codex's own cap.
  contextLimit: Number.POSITIVE_INFINITY,
  sessionVariable: 'CODEX_SESSION_ID',
  wrappers: { layeredHookFile: '.codex/hooks.json', stopCap: true },
  translate,
  reply,
  dialect: {
    matches(match, event, payload) {
      const subject = textField(payload, rulesOf(event).matchField ?? '');
      return subject === undefined || codexMatches(match, subject);
    },
    matcherProblem(match) {
      const matcher = codexMatcher(match);
      return typeof matcher === 'string' ? matcher : undefined;
    },
    read: (event, output) => readCodexOutput(entryEvent(event), output),
    withInput: (payload, input) =>
      payload.tool_name === PATCH_TOOL && !input.command ? payload : { ...payload, tool_input: input },
  },
};
