import type { EventName } from '../../model/events.js';
import { isToolEvent, MODEL_EVENTS } from '../../model/events.js';
import { parseMatcher } from '../../model/matcher.js';
import { joined, textField, type Verdict } from '../../model/verdict.js';
import { withDeadline } from '../../support/deadline.js';
import { compact, isObject, type JsonObject } from '../../support/json.js';
import { join } from '../../support/path.js';
import { shellQuote } from '../../support/text.js';
import { canonicalEvents } from '../canonical/events.js';
import {
  afterCalls,
  type CallResult,
  canonicalInput,
  printReply,
  resultText,
  shellResponse,
  toPlain,
} from '../common/translate.js';
import { chosenFolder } from '../common/user-folder.js';
import type { ClientRuntime, Translation } from '../types/runtime.js';
import { readGeminiOutput } from './output.js';
import { PASTED_VARIABLES } from './placeholders.js';
import { canonicalCall, geminiInput } from './tools.js';

/** Gemini's name for each baseline event that it has. */
export const GEMINI_EVENTS: Readonly<Record<string, string>> = {
  SessionStart: 'SessionStart',
  UserPromptSubmit: 'BeforeAgent',
  PreToolUse: 'BeforeTool',
  PostToolUse: 'AfterTool',
  PostToolUseFailure: 'AfterTool',
  Notification: 'Notification',
  PreCompact: 'PreCompress',
  Stop: 'AfterAgent',
  SessionEnd: 'SessionEnd',
  ...Object.fromEntries(MODEL_EVENTS.map((event) => [event, event])),
};

/** Gemini adds these lines after a command's output. The exit code is there only when it is not 0. */
const SHELL_TRAILER =
  /(?:\nExit Code: (-?\d+))?(?:\nSignal: (\w+))?(?:\nBackground PIDs: .*)?\nProcess Group PGID: \d+$/;

const unwrapped = (text: string) => text.replace(/^<untrusted_context>\n([\s\S]*)\n<\/untrusted_context>$/, '$1');

function shellResult(text: string): CallResult {
  const trailer = SHELL_TRAILER.exec(text);
  // There is no trailer on a command that was cancelled, or moved to the background.
  if (!trailer) return { response: shellResponse(text), outcome: 'unknown' };
  const [, code, signal] = trailer;
  const output = text.slice(0, trailer.index).replace(/^Output: (\(empty\)$)?/, '');
  if (signal) return { error: `Ended by signal ${signal}\n${output}` };
  return Number(code ?? 0) === 0 ? { response: shellResponse(output) } : { error: `Exit code ${code}\n${output}` };
}

export function resultOf({
  tool_name: tool,
  tool_response: response = null,
  mcp_context: mcp,
}: JsonObject): CallResult {
  if (!isObject(response)) return { response, outcome: 'unknown' };
  const { llmContent: content, error } = response;
  if (isObject(error)) return { error: resultText(error.message) };
  const texts = (Array.isArray(content) ? content : [content]).map((part) => unwrapped(resultText(part)));
  if (mcp) return { response: texts.map((text) => ({ type: 'text', text })) };
  return tool === 'run_shell_command' ? shellResult(texts.join('\n')) : { response };
}

function ownFields(event: EventName, payload: JsonObject): JsonObject {
  if (isToolEvent(event)) return typeof payload.tool_name === 'string' ? canonicalCall(payload) : {};
  // A headless run puts the context of SessionStart in front of the prompt.
  const prompt = textField(payload, 'prompt')?.replace(/^<hook_context>[\s\S]*?<\/hook_context>\s*/, '');
  return compact({
    prompt: event === 'UserPromptSubmit' ? prompt : undefined,
    last_assistant_message: event === 'Stop' ? payload.prompt_response : undefined,
    notification_type: payload.notification_type === 'ToolPermission' ? 'permission_prompt' : undefined,
    reason: event === 'SessionEnd' && payload.reason === 'exit' ? 'other' : undefined,
  });
}

function translate(entryEvent: string, payload: JsonObject): Translation {
  const event = canonicalEvents(GEMINI_EVENTS, entryEvent)[0];
  if (event === 'PostToolUse') return afterCalls('gemini', payload, [ownFields(event, payload)], resultOf(payload));
  const inputs = [canonicalInput('gemini', event, payload, ownFields(event, payload))];
  // An "auto" PreCompress comes before every model request, whether or not anything is compressed.
  return event === 'PreCompact' && payload.trigger === 'auto'
    ? { event, inputs, dialectOnly: true }
    : { event, inputs };
}

function reply(event: EventName, verdict: Verdict, payload: JsonObject): string {
  // A headless run hangs on a question, so only a hook that was written for this client gets to ask one.
  const { decision: asked, ...top } = verdict.extra?.top ?? {};
  const asks = asked === 'ask' && verdict.decision === 'ask';
  const { block, context, halt, messages } = toPlain(
    event,
    asks ? { ...verdict, decision: undefined } : verdict,
    'Gemini CLI',
  );
  const rewrite = block ? undefined : verdict.updatedInput;
  const specific = compact({
    ...verdict.extra?.specific,
    additionalContext: context,
    tool_input: rewrite && geminiInput(payload, rewrite),
  });
  return printReply({
    ...top,
    ...(asks && { decision: 'ask', reason: joined(verdict.reasons) }),
    ...(halt && { continue: false, stopReason: halt }),
    ...(block && { decision: 'deny', reason: block }),
    systemMessage: joined(messages),
    hookSpecificOutput:
      Object.keys(specific).length > 0 ? { hookEventName: GEMINI_EVENTS[event] ?? event, ...specific } : undefined,
  });
}

/** A regex on a tool's name, and one exact text on the events that have a source or trigger. */
function dialectMatches(written: string | undefined, event: EventName, payload: JsonObject): boolean {
  const match = written?.trim();
  if (!match || match === '*') return true;
  if (isToolEvent(event))
    return withDeadline(`The matcher ${match}`, () => new RegExp(match).test(String(payload.tool_name)));
  const subject = payload.source ?? payload.trigger ?? payload.reason;
  return subject === undefined || subject === match;
}

export const geminiRuntime: ClientRuntime = {
  userFolder: { name: '.gemini', variable: 'GEMINI_CLI_HOME', namesParent: true },
  shell: 'bash',
  windowsShell: { flags: ['-NoProfile', '-NonInteractive'] },
  heedsErrexit: true,
  contextLimit: 50_000,
  readsLaunchFolderOnly: true,
  projectVariable: 'GEMINI_PROJECT_DIR',
  wrappers: {
    duplicates: {
      // A project's file is not always loaded, so only the user's can be relied on.
      otherFiles: (scope) =>
        scope.kind === 'project' ? [join(chosenFolder(geminiRuntime.userFolder), 'settings.json')] : [],
    },
    dropsContext: (event, payload) =>
      event === 'PreToolUse' || (event === 'SessionStart' && payload.source === 'clear'),
    endOnce: true,
    stopCap: true,
  },
  translate,
  reply,
  dialect: {
    matches: dialectMatches,
    matcherProblem: (match) => (parseMatcher(match).kind === 'invalid' ? 'is not a valid regex' : undefined),
    read: readGeminiOutput,
    // The next hook sees a rewrite laid over the input, although the tool gets the rewrite alone.
    withInput: (payload, input) => ({
      ...payload,
      tool_input: { ...(isObject(payload.tool_input) && payload.tool_input), ...geminiInput(payload, input) },
    }),
    withContext: (event, payload, contexts) =>
      event === 'UserPromptSubmit' ? { ...payload, prompt: [payload.prompt, ...contexts].join('\n\n') } : payload,
    expand: (command, env, quote = shellQuote) =>
      command.replace(PASTED_VARIABLES, (text, name: string, at: number) => {
        const isQuoted = command.slice(0, at).split('"').length % 2 === 0;
        return isQuoted ? text : quote(env[name] ?? '');
      }),
  },
};
