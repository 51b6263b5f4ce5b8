import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { listFolder } from '../../support/files.js';
import { isObject, type Json, type JsonObject, valueAt } from '../../support/json.js';
import { belongs, firstLine, timeOf } from '../common/history.js';
import { type CallResult, resultText } from '../common/translate.js';
import type { ClientHistory, Moment, Transcript } from '../types/history.js';
import { canonicalCalls, resultOf } from './tools.js';
import { recordedMcpName, sessionsFolder, transcriptOf } from './transcript.js';

function transcripts(scope: Scope): Transcript[] {
  return listFolder(sessionsFolder()).flatMap((session) => {
    const path = transcriptOf(session);
    const start = firstLine(path, ({ type }) => type === 'session.start');
    const cwd = valueAt(start, ['data', 'context', 'cwd']);
    const startedAt = timeOf(valueAt(start, ['data', 'startTime']));
    return typeof cwd === 'string' && belongs(scope, cwd) ? [{ session, path, cwd, startedAt }] : [];
  });
}

/** The transcript has what the model was sent, with the context that hooks added to a result. */
const HOOKS_CONTEXT = /\n\nTool "[^"\n]*" succeeded\. Additional guidance from postToolUse hooks:\n[\s\S]*$/;

function endOf(tool: string, data: JsonObject): CallResult | undefined {
  if (data.success === true)
    return resultOf(tool, resultText(valueAt(data, ['result', 'content'])).replace(HOOKS_CONTEXT, ''));
  const isRefused = ['denied', 'rejected'].includes(String(valueAt(data, ['error', 'code'])));
  return isRefused ? undefined : { error: resultText(valueAt(data, ['error', 'message'])) };
}

function reader(cwd: string): (line: JsonObject) => Moment[] {
  const tools = new Map<string, string>();
  let stopReason: Json | undefined;

  return (line) => {
    const data = isObject(line.data) ? line.data : {};
    const at = { time: timeOf(line.timestamp), agent: textField(line, 'agentId') };
    const id = String(data.toolCallId);
    if (line.type === 'hook.end' && data.hookType === 'agentStop') stopReason = valueAt(data, ['output', 'reason']);
    if (line.type === 'user.message') {
      // A message with a source comes from a hook or an agent. The reason of a Stop block has no source.
      const isTyped = !at.agent && !data.source && data.content !== stopReason;
      return isTyped ? [{ ...at, kind: 'prompt', text: resultText(data.content) }] : [];
    }
    if (line.type === 'tool.execution_start') {
      const calls = canonicalCalls(recordedMcpName(data) ?? String(data.toolName), data.arguments, cwd);
      tools.set(id, calls[0]?.tool_name ?? '');
      return [{ ...at, kind: 'call', id, calls }];
    }
    const tool = line.type === 'tool.execution_complete' ? tools.get(id) : undefined;
    return tool === undefined ? [] : [{ ...at, kind: 'result', id, result: endOf(tool, data) }];
  };
}

/** A subagent's calls are in its session's own transcript. */
export const copilotHistory: ClientHistory = { transcripts, reader };
