import type { Scope } from '../../model/plan.js';
import { textField } from '../../model/verdict.js';
import { userScope } from '../../store/scope.js';
import { listFolder } from '../../support/files.js';
import { isObject, type JsonObject, toList, valueAt } from '../../support/json.js';
import { basename, join } from '../../support/path.js';
import { belongs, firstLine, timeOf, transcriptsIn } from '../common/history.js';
import { type CallResult, resultText, shellResponse } from '../common/translate.js';
import type { ClientHistory, Moment, Transcript } from '../types/history.js';
import { projectFolderName } from './auto-memory.js';
import { claudeConfigDir } from './runtime.js';

/** The start of the result of a call that the client, a hook or the user refused. */
const REFUSED =
  /^(<tool_use_error>|PreToolUse:|The user doesn't want to|Permission (to use|for this)|Claude requested permissions)/;
/** Messages that the client records as the user's, although nobody typed them. */
const NOT_TYPED = /^(<local-command-|<bash-(input|stdout)|\[Request interrupted)/;

export const isRefusal = (line: JsonObject, error: string) => Boolean(line.toolDenialKind) || REFUSED.test(error);

export const projectsFolder = () => join(claudeConfigDir(userScope()), 'projects');

/** A session that was started in a subfolder has a folder of its own, whose name starts the same way. */
export function projectFolders(scope: Scope): string[] {
  const projects = projectsFolder();
  const own = projectFolderName(scope.root);
  return listFolder(projects)
    .filter((name) => scope.kind === 'user' || `${name}-`.startsWith(`${own}-`))
    .map((name) => join(projects, name));
}

export const subagentsOf = (transcript: string) =>
  transcriptsIn(join(transcript.replace(/\.jsonl$/, ''), 'subagents'), 2);

function transcripts(scope: Scope): Transcript[] {
  return projectFolders(scope).flatMap((folder) =>
    transcriptsIn(folder).flatMap((path) => {
      const first = firstLine(path, ({ cwd }) => cwd) ?? {};
      const isOwnFolder = basename(folder) === projectFolderName(scope.root);
      const cwd = textField(first, 'cwd') ?? (isOwnFolder ? scope.root : undefined);
      if (!cwd || !belongs(scope, cwd)) return [];
      // Older clients keep a subagent's transcript beside its session's. A fork's first time is its own.
      const session = (first.isSidechain === true && textField(first, 'sessionId')) || basename(path, '.jsonl');
      const startedAt = timeOf(firstLine(path, ({ timestamp }) => timestamp)?.timestamp);
      return [path, ...subagentsOf(path)].map((file) => ({ session, path: file, cwd, startedAt }));
    }),
  );
}

function resultOf(
  line: JsonObject,
  { content = '', is_error }: JsonObject,
  tool: string | undefined,
): CallResult | undefined {
  if (is_error === true) {
    const error = resultText(content);
    return isRefusal(line, error) ? undefined : { error };
  }
  // A subagent's transcript has only the result text that its model received.
  const { toolUseResult: own } = line;
  if (typeof own === 'object' && own !== null) return { response: own };
  return { response: tool === 'Bash' ? shellResponse(resultText(content)) : content };
}

/** A typed skill is recorded in tags, and hooks get it as it was typed. */
function typedText(text: string): string {
  const tag = (name: string) => new RegExp(`<command-${name}>(.*?)</command-${name}>`, 's').exec(text)?.[1];
  return text.startsWith('<command-') ? [tag('name'), tag('args')].filter(Boolean).join(' ') : text;
}

export function promptsIn(line: JsonObject, blocks: readonly JsonObject[]): string[] {
  const content = valueAt(line, ['message', 'content']);
  if (line.type !== 'user' || line.isSidechain || line.isMeta || line.isCompactSummary) return [];
  if (blocks.some(({ type }) => type === 'tool_result')) return [];
  const text = resultText(typeof content === 'string' ? content : blocks.filter(({ type }) => type === 'text'));
  return text && !NOT_TYPED.test(text) ? [typedText(text)] : [];
}

function reader(): (line: JsonObject) => Moment[] {
  const tools = new Map<string, string>();
  return (line) => {
    if (line.type !== 'user' && line.type !== 'assistant') return [];
    const at = { time: timeOf(line.timestamp), cwd: textField(line, 'cwd'), agent: textField(line, 'agentId') };
    const blocks = toList(valueAt(line, ['message', 'content'])).filter(isObject);
    const ofTools = blocks.flatMap((block): Moment[] => {
      const { type, id, name, input, tool_use_id: answered } = block;
      if (type === 'tool_use' && typeof id === 'string' && typeof name === 'string') {
        tools.set(id, name);
        const call = { tool_name: name === 'Task' ? 'Agent' : name, tool_input: isObject(input) ? input : {} };
        return [{ ...at, kind: 'call', id, calls: [call] }];
      }
      if (type !== 'tool_result' || typeof answered !== 'string') return [];
      const result = resultOf(line, block, tools.get(answered));
      tools.delete(answered);
      return [{ ...at, kind: 'result', id: answered, result }];
    });
    return [...ofTools, ...promptsIn(line, blocks).map((text): Moment => ({ ...at, kind: 'prompt', text }))];
  };
}

export const claudeHistory: ClientHistory = { transcripts, subagentsOf, runsInTurn: true, reader };
