import { textField } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject } from '../../support/json.js';
import { resolve } from '../../support/path.js';
import { type CanonicalCall, patchCalls } from '../common/patch.js';
import {
  type CallResult,
  type Counterpart,
  shellResponse,
  toCanonicalFields,
  toClientFields,
} from '../common/translate.js';

interface Tool extends Counterpart {
  /** Hooks get Copilot's name for this tool. For other tools they get Claude Code's name. */
  keepsName?: true;
}

export const PATCH_TOOL = 'apply_patch';
const SEARCH_FIELDS = { paths: 'path' };

/** Copilot's tools by the model's name for them, and the Claude Code tool that each stands for. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  bash: { name: 'Bash' },
  create: { name: 'Write', fields: { path: 'file_path', file_text: 'content' } },
  edit: { name: 'Edit', fields: { path: 'file_path', old_str: 'old_string', new_str: 'new_string' } },
  [PATCH_TOOL]: { name: 'Edit' },
  view: { name: 'Read', fields: { path: 'file_path' } },
  grep: { name: 'Grep', fields: SEARCH_FIELDS },
  rg: { name: 'Grep', fields: SEARCH_FIELDS },
  glob: { name: 'Glob', fields: SEARCH_FIELDS },
  task: { name: 'Agent', fields: { agent_type: 'subagent_type' } },
  skill: { name: 'Skill', keepsName: true },
  web_fetch: { name: 'WebFetch' },
  web_search: { name: 'WebSearch' },
  ask_user: { name: 'AskUserQuestion' },
};

/** The shell tool's name on Windows. It is kept apart from TOOLS, from which committed files take their patterns. */
const WINDOWS_SHELL = 'powershell';

const BACKGROUND_MODES = ['async', 'background'];

/** The model's names for a tool, from either of its names. */
export function ownNames(tool: string): string[] {
  const names = Object.keys(TOOLS).filter((own) => TOOLS[own]?.name === tool);
  return names.length > 0 ? names : [tool];
}

function counterpartOf(tool: string): Tool {
  const [own = tool] = ownNames(tool === WINDOWS_SHELL ? 'bash' : tool);
  return (Object.hasOwn(TOOLS, own) && TOOLS[own]) || { name: tool };
}

/** What a hook's `tool_name` is for one of the model's tools. */
export function nameInPayload(own: string): string {
  const { name, keepsName } = counterpartOf(own);
  return keepsName ? own : name;
}

/** The paths of a search that gives a list of them, where Claude Code's has one. */
export function searchedPaths(tool: string, given: Json | undefined): Json[] | undefined {
  return counterpartOf(tool).fields?.paths && isObject(given) && Array.isArray(given.paths) ? given.paths : undefined;
}

/** A range holds the first and the last line. A last line of -1 is the file's end. */
function withOffset({ view_range: range, ...rest }: JsonObject): JsonObject | undefined {
  const [first, last] = Array.isArray(range) ? range : [];
  if (typeof first !== 'number' || typeof last !== 'number') return undefined;
  return { ...rest, offset: first, ...(last !== -1 && { limit: last - first + 1 }) };
}

function withRange({ offset, limit, ...rest }: JsonObject): JsonObject {
  if (offset === undefined && limit === undefined) return rest;
  const first = Math.max(1, Number(offset ?? 1));
  return { ...rest, view_range: [first, limit === undefined ? -1 : first + Number(limit) - 1] };
}

/** `tool` is either name of the tool. A patch, which comes as text, and a search become one call for each path. */
export function canonicalCalls(tool: string, given: Json | undefined, cwd: string): CanonicalCall[] {
  const { name, fields = {} } = counterpartOf(tool);
  if (typeof given === 'string') {
    const calls = name === 'Edit' ? patchCalls(given, cwd) : [];
    return calls.length > 0 ? calls : [{ tool_name: name, tool_input: { input: given } }];
  }
  const input = toCanonicalFields(given, { name, fields });
  if (fields.path && typeof input.file_path === 'string') input.file_path = resolve(cwd, input.file_path);
  if (name === 'Read') return [{ tool_name: name, tool_input: withOffset(input) ?? input }];
  const paths = searchedPaths(tool, given);
  if (paths) {
    const { path: _, ...rest } = input;
    const inputs = paths.length > 0 ? paths.map((path) => ({ ...rest, path })) : [rest];
    return inputs.map((each) => ({ tool_name: name, tool_input: each }));
  }
  const mayDetach = name === 'Bash' || name === 'Agent';
  if (mayDetach && BACKGROUND_MODES.includes(textField(input, 'mode') ?? '')) input.run_in_background = true;
  return [{ tool_name: name, tool_input: input }];
}

/** A Claude-shaped input for this tool, in Copilot's field names. */
export function copilotInput(tool: string, given: JsonObject): JsonObject {
  const { name, fields = {} } = counterpartOf(tool);
  const input = name === 'Read' ? withRange(given) : given;
  const { run_in_background: isDetached, ...rest } = input;
  const mode = { Bash: 'async', Agent: 'background' }[name];
  return toClientFields(mode ? { ...(isDetached === true && { mode }), ...rest } : input, { name, fields });
}

/** Copilot ends a command's output with this line, and calls the command a success whatever the code. */
const SHELL_TRAILER = /\n?<shellId: \S+ completed with exit code (-?\d+)>$/;

/** The result of a call that Copilot reports as a success. `tool` is Claude Code's name. */
export function resultOf(tool: string, text: string): CallResult {
  if (tool.startsWith('mcp__')) return { response: [{ type: 'text', text }] };
  if (tool !== 'Bash') return { response: text };
  const trailer = SHELL_TRAILER.exec(text);
  // A command that is still running has no trailer.
  if (!trailer) return { response: shellResponse(text), outcome: 'unknown' };
  const output = text.slice(0, trailer.index);
  return trailer[1] === '0' ? { response: shellResponse(output) } : { error: `Exit code ${trailer[1]}\n${output}` };
}
