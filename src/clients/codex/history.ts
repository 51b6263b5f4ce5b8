import { unescape as percentDecoded } from 'node:querystring';
import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { userScope } from '../../store/scope.js';
import { isObject, type Json, type JsonObject, toList, tryParseJson, valueAt } from '../../support/json.js';
import { join, resolve } from '../../support/path.js';
import { belongs, firstLine, timeOf, transcriptsIn } from '../common/history.js';
import { type CallResult, resultText, shellResponse } from '../common/translate.js';
import type { ClientHistory, Moment, PastCall, Transcript } from '../types/history.js';
import { codexConfigDir } from './entries.js';
import { canonicalCalls, PATCH_TOOL, PLAIN_SPAWN_TOOL } from './tools.js';
import { literalsIn } from './transcript.js';

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command'];
/**
 * These tools, and `exec`, trigger no hook. The calls that an `exec` script makes are recorded as items, once they have
 * run.
 */
const HOOKLESS_TOOLS = ['wait', 'write_stdin'];
const REFUSED = /^[\w ]*(blocked by PreToolUse hook|rejected|aborted)/;

const objectIn = (value: Json | undefined) => (isObject(value) ? value : {});

/** A command's own folder, which is a path in a call and a URL in an item. */
function folderOf(given: Json | undefined, cwd: string): string {
  if (typeof given !== 'string') return cwd;
  return resolve(cwd, given.startsWith('file://') ? percentDecoded(given.slice('file://'.length)) : given);
}

function transcripts(scope: Scope): Transcript[] {
  const home = codexConfigDir(userScope());
  return ['sessions', 'archived_sessions']
    .flatMap((name) => transcriptsIn(join(home, name), 3))
    .flatMap((path) => {
      const first = firstLine(path, ({ type }) => type === 'session_meta');
      // A subagent has an id of its own, and its parent's `session_id`.
      const { id, session_id: session = id, cwd } = objectIn(first?.payload);
      if (typeof session !== 'string' || typeof cwd !== 'string' || !belongs(scope, cwd)) return [];
      return { session, path, cwd, startedAt: timeOf(first?.timestamp) };
    });
}

function shellCall(command: Json | undefined): PastCall[] {
  const words = toList(command).map(String);
  const line = /^-\w*c$/.test(words[1] ?? '') && words.length === 3 ? words[2] : words.join(' ');
  return [{ tool_name: 'Bash', tool_input: { command: line ?? '' } }];
}

function directCalls({ name, namespace, input, arguments: text }: JsonObject, cwd: string): PastCall[] {
  if (typeof name !== 'string' || HOOKLESS_TOOLS.includes(name)) return [];
  const fields = objectIn(tryParseJson(String(text)));
  if (String(namespace).startsWith('mcp__')) return [{ tool_name: `${namespace}__${name}`, tool_input: fields }];
  if (SHELL_TOOLS.includes(name)) return shellCall(fields.cmd ?? fields.command);
  if (name === PATCH_TOOL) return canonicalCalls(name, { command: input ?? fields.input ?? '' }, cwd);
  return canonicalCalls(name === PLAIN_SPAWN_TOOL ? name : `${namespace ?? ''}${name}`, fields, cwd);
}

/** The commands and patches that an `exec` script gives as literals. A blocked call is recorded nowhere else. */
function scriptedCalls(script: string, cwd: string): PastCall[] {
  return literalsIn(script).flatMap(({ key, text: command }) => {
    if (key === PATCH_TOOL) return canonicalCalls(PATCH_TOOL, { command }, cwd);
    return key === 'cmd' ? shellCall(command) : [];
  });
}

/** A recorded change of one file, as its part of a patch. */
function patchPart([path, change]: [string, Json]): string {
  const { type, content = '', unified_diff: diff = '', move_path: target } = objectIn(change);
  if (type === 'add') return `*** Add File: ${path}\n${String(content).replace(/\n$/, '').replace(/^/gm, '+')}`;
  if (type === 'delete') return `*** Delete File: ${path}`;
  return `*** Update File: ${path}\n${target ? `*** Move to: ${target}\n` : ''}${diff}`;
}

/** A call that has run, with its result. Undefined for any other item. */
function readItem(item: JsonObject, cwd: string): { calls: PastCall[]; result: CallResult } | undefined {
  const { type, status, exit_code: code } = item;
  if (type === 'CommandExecution') {
    const output = resultText(item.aggregated_output);
    const result = code === 0 ? { response: shellResponse(output) } : { error: `Exit code ${code}\n${output}` };
    return { calls: shellCall(item.command), result };
  }
  const ending = (response: Json): CallResult =>
    status === 'completed' && !valueAt(item, ['result', 'isError']) ? { response } : { error: resultText(response) };
  if (type === 'FileChange') {
    const command = Object.entries(objectIn(item.changes)).map(patchPart).join('\n');
    return { calls: canonicalCalls(PATCH_TOOL, { command }, cwd), result: ending(item.stdout ?? '') };
  }
  if (type !== 'McpToolCall') return undefined;
  const call = { tool_name: `mcp__${item.server}__${item.tool}`, tool_input: objectIn(item.arguments) };
  return { calls: [call], result: ending(valueAt(item, ['result', 'content']) ?? []) };
}

/** For a call that has no item: the result that the model received. */
function readOutput(text: string, tool: string): CallResult | undefined {
  if (REFUSED.test(text)) return undefined;
  if (tool !== 'Bash') return { response: text };
  const code = /^(?:Process exited with code|Exit code:) (\d+)$/m.exec(text)?.[1];
  if (code && code !== '0') return { error: text };
  return { response: shellResponse(text.replace(/^.*?^Output:\n/ms, '')), outcome: code ? undefined : 'unknown' };
}

function reader(launchFolder: string): (line: JsonObject) => Moment[] {
  /** The tool of each call that has no result yet. */
  const open = new Map<string, string>();
  let cwd = launchFolder;
  let meta: JsonObject | undefined;

  return ({ type, timestamp, ordinal, payload: given }) => {
    const payload = objectIn(given);
    if (type === 'session_meta') meta ??= payload;
    if (type === 'session_meta' || type === 'turn_context') cwd = textField(payload, 'cwd') ?? cwd;
    // A subagent's transcript begins with a copy of its parent's.
    if (Number(ordinal) < Number(meta?.subagent_history_start_ordinal)) return [];
    const agent = meta?.parent_thread_id ? textField(meta, 'id') : undefined;
    const at = { time: timeOf(timestamp), agent };
    const item = objectIn(payload.type === 'item_completed' ? payload.item : undefined);
    const id = String(payload.call_id ?? item.id);

    if (payload.name === 'exec')
      return [{ ...at, kind: 'script', cwd, calls: scriptedCalls(String(payload.input), cwd) }];
    if (payload.type === 'function_call' || payload.type === 'custom_tool_call') {
      const calls = directCalls(payload, cwd);
      if (calls[0]) open.set(id, calls[0].tool_name);
      const workdir = valueAt(tryParseJson(String(payload.arguments)), ['workdir']);
      return calls[0] ? [{ ...at, kind: 'call', id, calls, cwd: folderOf(workdir, cwd) }] : [];
    }
    if (String(payload.type).endsWith('call_output')) {
      const [tool, text] = [open.get(id), resultText(payload.output)];
      // A command that is still running gets its item later.
      if (!tool || /^Process running with session/m.test(text)) return [];
      open.delete(id);
      return [{ ...at, kind: 'result', id, result: readOutput(text, tool) }];
    }
    if (item.type === 'UserMessage' || payload.type === 'user_message')
      return agent ? [] : [{ ...at, kind: 'prompt', text: resultText(item.content ?? payload.message) }];
    const ran = readItem(item, cwd);
    if (!ran) return [];
    const result: Moment = { ...at, kind: 'result', id, result: ran.result };
    return open.delete(id)
      ? [result]
      : [{ ...at, kind: 'call', id, calls: ran.calls, cwd: folderOf(item.cwd, cwd) }, result];
  };
}

// A hook inside a subagent is given that subagent's own transcript.
export const codexHistory: ClientHistory = { transcripts, reader };
