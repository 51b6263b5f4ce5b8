// Copilot in VS Code reads the same hook files as the CLI. Its payloads and replies are close to Claude Code's, but its
// tools are its own, it sets no variable for the project, and it runs every entry whatever the matcher.

import { asEvent, type EventName, isToolEvent, rulesOf } from '../../model/events.js';
import { joined, textField, type Verdict } from '../../model/verdict.js';
import { variable } from '../../support/environment.js';
import { isObject, type Json, type JsonObject, toList } from '../../support/json.js';
import { shellQuote } from '../../support/text.js';
import { readOutput } from '../canonical/output.js';
import { canonicalReply } from '../canonical/reply.js';
import { chainEntryCount, hostFolder, isFromHost } from '../common/host-entries.js';
import { mcpTool, serversIn } from '../common/mcp-names.js';
import { type CanonicalCall, patchCalls } from '../common/patch.js';
import {
  afterCalls,
  type CallResult,
  type Counterpart,
  callOf,
  canonicalInput,
  printReply,
  resultText,
  shellResponse,
  toClientFields,
  withDenial,
} from '../common/translate.js';
import type { ClientRuntime, Dialect, Translation } from '../types/runtime.js';
import { copilotAsGuest, PROJECT_VARIABLE } from './guest.js';
import { eventOf, inSnakeCase } from './payload.js';
import { TOOLS } from './tools.js';

const FILE = { filePath: 'file_path' };
const EDIT = { name: 'Edit', fields: { ...FILE, oldString: 'old_string', newString: 'new_string' } };

/** `each` is the field of a tool that lists several files or edits. */
export const VSCODE_TOOLS: Readonly<Record<string, Counterpart & { each?: string }>> = {
  run_in_terminal: { name: 'Bash' },
  runTerminalCommand: { name: 'Bash' },
  send_to_terminal: { name: 'Bash' },
  create_and_run_task: { name: 'Bash' },
  read_file: { name: 'Read', fields: FILE },
  create_file: { name: 'Write', fields: FILE },
  createFile: { name: 'Write', fields: FILE },
  replace_string_in_file: EDIT,
  multi_replace_string_in_file: { ...EDIT, each: 'replacements' },
  insert_edit_into_file: { name: 'Edit', fields: { ...FILE, code: 'new_string' } },
  editFiles: { ...EDIT, each: 'files' },
  apply_patch: EDIT,
  edit_notebook_file: { name: 'NotebookEdit', fields: { filePath: 'notebook_path', newCode: 'new_source' } },
  grep_search: { name: 'Grep', fields: { query: 'pattern', includePattern: 'glob' } },
  file_search: { name: 'Glob', fields: { query: 'pattern' } },
  fetch_webpage: { name: 'WebFetch', fields: { filePath: 'url' }, each: 'urls' },
  runSubagent: { name: 'Agent', fields: { agentName: 'subagent_type' } },
};

const MCP_PREFIX = 'mcp_';
/** Cursor is built on VS Code, and has that one's variables too. */
const FORK_VARIABLE = 'CURSOR_PROJECT_DIR';

const counterpart = (tool: string) => (Object.hasOwn(VSCODE_TOOLS, tool) && VSCODE_TOOLS[tool]) || { name: tool };

/** Unlike `decodeURIComponent`, this leaves a stray percent sign as it is. */
const unescaped = (text: string) =>
  text.replace(/(%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());

/** The editor takes a file's URL for its path. */
function withPath(input: JsonObject): JsonObject {
  const [, path] = /^file:\/\/(\/.*)/is.exec(textField(input, 'filePath') ?? '') ?? [];
  return path ? { ...input, filePath: unescaped(path).replace(/^\/(?=[a-z]:)/i, '') } : input;
}

/** A task's input, with the line that the task runs. */
function withCommand(input: JsonObject): JsonObject {
  const { command, args }: JsonObject = isObject(input.task) ? input.task : {};
  if (typeof command !== 'string') return input;
  return { ...input, command: [command, ...toList(args).map((arg) => shellQuote(String(arg)))].join(' ') };
}

function callsOf(tool: string, input: Json | undefined, cwd: string): CanonicalCall[] {
  const own = counterpart(tool);
  const given = isObject(input) ? (own.name === 'Bash' ? withCommand(input) : input) : {};
  const patched = tool === 'apply_patch' ? patchCalls(resultText(given.input ?? input), cwd) : [];
  if (patched.length > 0) return patched;
  const items = toList(own.each ? given[own.each] : undefined).map((item) =>
    isObject(item) ? item : { filePath: item },
  );
  const name = /^mcp_[^_]/.test(tool) ? mcpTool(tool.slice(MCP_PREFIX.length)) : own.name;
  return (items.length > 0 ? items : [given]).map((item) =>
    callOf({ ...own, name }, own.fields?.filePath ? withPath(item) : item, tool),
  );
}

/** An MCP tool's name starts with the first 13 characters of its server's. */
function placeMcpTool(name: string, matchers: readonly string[]): string {
  const prefixOf = (server: string) => `${server.toLowerCase().slice(0, 13)}_`;
  const named = serversIn(matchers).find((server) => name.startsWith(prefixOf(server)));
  const server = named ?? name.replace(/_.*/, '');
  return mcpTool(name.slice((named ? prefixOf(named) : `${server}_`).length), server);
}

const SKIPPED = /^\s*The user chose to skip the tool call/;
/** What VS Code says when the command has not ended, or is not the one that the payload shows. */
const NOT_ITS_END =
  /Command timed out|running in terminal with ID|command is still running|user manually edited the command/;

/** VS Code reports no outcome, so the result's text has to show it. A failed command gets a line with its exit code. */
function resultOf(tool: string, { tool_name, tool_input }: CanonicalCall, response: Json = null): CallResult {
  const text = resultText(response ?? '');
  if (SKIPPED.test(text)) return { error: text };
  if (tool_name !== 'Bash') return { response };
  const [, code] = /Command exited with code (-?[1-9]\d*)\s*$/m.exec(text) ?? [];
  if (code) return { error: `Exit code ${code}\n${text}` };
  const isWaitedFor = /^run/.test(tool) && tool_input.isBackground !== true && tool_input.mode !== 'async';
  const hasEnded = isWaitedFor && text && !NOT_ITS_END.test(text);
  return { response: shellResponse(text), ...(!hasEnded && { outcome: 'unknown' }) };
}

function translate(entryEvent: string, payload: JsonObject): Translation {
  const event = eventOf(entryEvent);
  const fields: JsonObject = { ...inSnakeCase(payload), ...(event === 'SessionStart' && { source: 'startup' }) };
  const tool = isToolEvent(event) ? textField(fields, 'tool_name') : undefined;
  const calls = tool ? callsOf(tool, fields.tool_input, textField(fields, 'cwd') ?? '/') : [];
  const inputs = calls.length > 0 ? calls.map((call) => ({ ...fields, ...call })) : [fields];
  const result = event === 'PostToolUse' && tool && calls[0] && resultOf(tool, calls[0], fields.tool_response);
  if (result) return { ...afterCalls('copilot', payload, inputs, result), dialectEvent: event };
  return { event, inputs: inputs.map((input) => canonicalInput('copilot', event, payload, input)) };
}

function reply(event: EventName, verdict: Verdict, payload: JsonObject): string {
  const { updatedInput, decision, reasons, contexts = [] } = verdict;
  const reason = rulesOf(event).loops && joined([...(decision === 'deny' ? (reasons ?? []) : []), ...contexts]);
  if (reason) {
    const block = { decision: 'block', reason };
    return printReply({ ...block, hookSpecificOutput: { hookEventName: event, ...block } });
  }
  const sent = event === 'PostToolUseFailure' ? asEvent('PostToolUse') : event;
  if (!updatedInput) return canonicalReply(sent, verdict);
  const own = counterpart(String(payload.tool_name));
  if (own.each || ['apply_patch', 'create_and_run_task'].includes(String(payload.tool_name)))
    return canonicalReply(
      sent,
      withDenial(verdict, `A hook wants this input instead: ${JSON.stringify(updatedInput)}`),
    );
  return canonicalReply(sent, { ...verdict, updatedInput: toClientFields(updatedInput, own) });
}

/** On Windows a fallback entry cannot look at its payload, and only a variable shows who is calling. */
function isSender(payload: JsonObject): boolean {
  if (variable(PROJECT_VARIABLE) || variable(FORK_VARIABLE) || isFromHost(payload)) return false;
  if (Object.keys(payload).length === 0) return Boolean(variable('VSCODE_PID')) && !variable('CLAUDE_PID');
  const isCliTool = Object.values(TOOLS).some(({ name }) => name === payload.tool_name);
  return typeof payload.timestamp === 'string' && !('tool_result' in payload) && !isCliTool;
}

const read: Dialect['read'] = (event, output, payload) =>
  readOutput(event === 'PostToolUseFailure' ? 'PostToolUse' : event, output, payload);

/** What differs from the CLI's runtime. */
export const inVsCode: Partial<ClientRuntime> = {
  shell: '/bin/sh',
  reloadMs: 1,
  isUnmeasured: true,
  deniesOnError: undefined,
  simultaneousCalls: undefined,
  wrappers: { stopCap: true },
  guest: {
    ...copilotAsGuest,
    leavesScripts: true,
    repeats: undefined,
    isSender,
    entryCount: (scope, event) => chainEntryCount(hostFolder(scope), event, () => true),
    read,
  },
  placeMcpTool,
  translate,
  reply,
  dialect: {
    matches: () => true,
    matcherProblem: () => undefined,
    read,
    withInput: (payload, input) => ({ ...payload, tool_input: input }),
  },
};
