import { isObject, type JsonObject } from '../../support/json.js';
import { resolve } from '../../support/path.js';
import { type Counterpart, toCanonicalFields, toClientFields } from '../common/translate.js';

const GREP: Counterpart = { name: 'Grep', fields: { dir_path: 'path', include_pattern: 'glob' } };

/** A tool's earlier names. They are kept apart from TOOLS, from which committed `run` scripts take their patterns. */
export const OLD_TOOLS: Readonly<Record<string, Counterpart>> = { search_file_content: GREP };

/** Gemini's tools, and the Claude Code tool that each stands for. */
export const TOOLS: Readonly<Record<string, Counterpart>> = {
  run_shell_command: { name: 'Bash', fields: { is_background: 'run_in_background' } },
  write_file: { name: 'Write' },
  replace: { name: 'Edit', fields: { allow_multiple: 'replace_all' } },
  read_file: { name: 'Read' },
  glob: { name: 'Glob', fields: { dir_path: 'path' } },
  grep_search: GREP,
  list_directory: { name: 'LS', fields: { dir_path: 'path' } },
  web_fetch: { name: 'WebFetch' },
  google_web_search: { name: 'WebSearch' },
  write_todos: { name: 'TodoWrite' },
  enter_plan_mode: { name: 'EnterPlanMode' },
  invoke_agent: { name: 'Agent', fields: { agent_name: 'subagent_type' } },
  activate_skill: { name: 'Skill', fields: { name: 'skill' } },
};

function counterpartOf({ tool_name: tool, mcp_context: mcp }: JsonObject): Counterpart {
  // Gemini joins server and tool with single underscores, so only this context can tell them apart.
  if (isObject(mcp)) return { name: `mcp__${mcp.server_name}__${mcp.tool_name}` };
  const name = String(tool);
  return [TOOLS, OLD_TOOLS].find((table) => Object.hasOwn(table, name))?.[name] ?? { name };
}

export function canonicalCall(payload: JsonObject): { tool_name: string; tool_input: JsonObject; tool_cwd?: string } {
  const counterpart = counterpartOf(payload);
  const { name } = counterpart;
  const input = toCanonicalFields(payload.tool_input, counterpart);
  if (typeof input.file_path === 'string' && !payload.mcp_context)
    input.file_path = resolve(String(payload.cwd), input.file_path);
  const url = name === 'WebFetch' && /https?:\/\/\S+/.exec(String(input.prompt))?.[0];
  const folder = name === 'Bash' && typeof input.dir_path === 'string' && resolve(String(payload.cwd), input.dir_path);
  return { tool_name: name, tool_input: url ? { url, ...input } : input, ...(folder && { tool_cwd: folder }) };
}

/** A Claude-shaped input for this payload's tool, in Gemini's field names. */
export const geminiInput = (payload: JsonObject, input: JsonObject) => toClientFields(input, counterpartOf(payload));
