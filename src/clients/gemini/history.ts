import { readFileSync } from 'node:fs';
import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { userScope } from '../../store/scope.js';
import { isFile, listFolder } from '../../support/files.js';
import { isObject, type JsonObject, toList, valueAt } from '../../support/json.js';
import { dirname, join } from '../../support/path.js';
import { safeName } from '../../support/paths.js';
import { belongs, firstLine, timeOf, transcriptsIn } from '../common/history.js';
import { type CallResult, resultText } from '../common/translate.js';
import type { ClientHistory, Moment, Transcript } from '../types/history.js';
import { geminiConfigDir } from './entries.js';
import { resultOf } from './runtime.js';
import { canonicalCall } from './tools.js';

const ENDED = ['success', 'error', 'cancelled'];

/** The transcript has what the model was sent, with the context that hooks added before or after it. */
const withoutContext = (text: string) =>
  text
    .replace(/^<(hook|session)_context>[\s\S]*?<\/\1_context>\s*/, '')
    .replace(/\n*<hook_context>[^<]*<\/hook_context>$/, '');

const subagentsOf = (transcript: string, session: string) =>
  transcriptsIn(join(dirname(transcript), safeName(session)));

/** The folder that sessions were started in is named in a file beside their `chats`. */
function launchFolder(folder: string): string | undefined {
  const file = join(folder, '.project_root');
  return isFile(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

function transcripts(scope: Scope): Transcript[] {
  const projects = join(geminiConfigDir(userScope()), 'tmp');
  return listFolder(projects).flatMap((name) => {
    const cwd = launchFolder(join(projects, name));
    if (!cwd || !belongs(scope, cwd)) return [];
    return transcriptsIn(join(projects, name, 'chats')).flatMap((path) => {
      const { sessionId: session, startTime } = firstLine(path, ({ sessionId }) => sessionId) ?? {};
      if (typeof session !== 'string') return [];
      const startedAt = timeOf(startTime);
      return [path, ...subagentsOf(path, session)].map((file) => ({ session, path: file, cwd, startedAt }));
    });
  });
}

/** A recorded call, as a hook's payload has it. Only the display name tells an MCP server from its tool. */
function payloadOf({ name = '', args = {}, displayName }: JsonObject, cwd: string): JsonObject {
  const [, tool_name, server_name] = /^(.+) \((.+) MCP Server\)$/.exec(String(displayName)) ?? [];
  return {
    tool_name: name,
    tool_input: args,
    cwd,
    ...(tool_name && server_name && { mcp_context: { server_name, tool_name } }),
  };
}

function endOf(call: JsonObject, payload: JsonObject): CallResult | undefined {
  const responseField = (key: string) => valueAt(call, ['result', 0, 'functionResponse', 'response', key]);
  const error = resultText(responseField('error'));
  if (call.status === 'cancelled' || /^Tool execution (blocked|denied)/.test(error)) return undefined;
  if (call.status === 'error') return { error: withoutContext(error) };
  const output = responseField('output') ?? '';
  const llmContent = typeof output === 'string' ? withoutContext(output) : output;
  return resultOf({ ...payload, tool_response: { llmContent } });
}

/** The client writes a message again each time that one of its calls changes state. */
function reader(cwd: string): (line: JsonObject) => Moment[] {
  const seen = new Set<string>();
  const isNew = (key: string) => !seen.has(key) && Boolean(seen.add(key));
  let agent: string | undefined;

  return (line) => {
    if (line.kind === 'subagent') agent = textField(line, 'sessionId');
    if (line.type === 'user') {
      const text = resultText(toList(line.content).filter((part) => !isObject(part) || 'text' in part));
      const typed = withoutContext(text);
      const isPrompt = typed && !agent && isNew(`prompt ${line.id}`);
      return isPrompt ? [{ kind: 'prompt', time: timeOf(line.timestamp), text: typed }] : [];
    }
    return toList(line.toolCalls)
      .filter(isObject)
      .flatMap((call) => {
        const at = { id: String(call.id), time: timeOf(call.timestamp ?? line.timestamp), agent };
        const payload = payloadOf(call, cwd);
        const moments: Moment[] = [];
        if (isNew(`call ${at.id}`)) moments.push({ ...at, kind: 'call', calls: [canonicalCall(payload)] });
        if (ENDED.includes(String(call.status)) && isNew(`result ${at.id}`))
          moments.push({ ...at, kind: 'result', result: endOf(call, payload) });
        return moments;
      });
  };
}

export const geminiHistory: ClientHistory = { transcripts, subagentsOf, reader };
