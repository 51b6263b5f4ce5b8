// Cursor's tools as Claude Code's.

import { textField } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject, tryParseJson } from '../../support/json.js';
import { mcpTool } from '../common/mcp-names.js';
import { type CanonicalCall, patchCalls } from '../common/patch.js';
import {
  type CallResult,
  type Counterpart,
  callOf,
  resultText,
  shellResponse,
  toClientFields,
} from '../common/translate.js';

const FILE = { path: 'file_path' };

/** Cursor sends a whole file under Write for an edit too. A deletion is an edit, as it is in a patch. */
export const TOOLS: Readonly<Record<string, Counterpart>> = {
  Shell: { name: 'Bash' },
  Read: { name: 'Read', fields: FILE },
  Write: { name: 'Write', fields: { ...FILE, contents: 'content' } },
  StrReplace: { name: 'Edit', fields: FILE },
  Delete: { name: 'Edit', fields: FILE },
  Grep: { name: 'Grep', fields: { file_path: 'path' } },
  Task: { name: 'Agent' },
  Fetch: { name: 'WebFetch' },
};

/** An MCP tool's name has this before it, and no server. */
export const MCP_PREFIX = 'MCP:';

const counterpart = (tool: string): Counterpart => (Object.hasOwn(TOOLS, tool) && TOOLS[tool]) || { name: tool };

/** Some inputs, and all results, come as JSON in a string. */
const decoded = (value: Json | undefined) => (typeof value === 'string' ? (tryParseJson(value) ?? value) : value);

export function canonicalCalls(payload: JsonObject, cwd: string): CanonicalCall[] {
  const [tool = '', input] = [textField(payload, 'tool_name'), decoded(payload.tool_input)];
  const patched = tool === 'ApplyPatch' ? patchCalls(resultText(isObject(input) ? input.patch : input), cwd) : [];
  if (patched.length > 0) return patched;
  const isMcp = tool.startsWith(MCP_PREFIX);
  const name = isMcp ? mcpTool(tool.slice(MCP_PREFIX.length), textField(payload, 'mcp_server_name')) : undefined;
  return [callOf(name ? { name } : counterpart(tool), input, tool)];
}

/** A canonical input, with the field names that the call came with. */
export function cursorInput({ tool_name: tool, tool_input: given }: JsonObject, input: JsonObject): JsonObject {
  const { name, fields = {} } = counterpart(String(tool));
  const used = Object.entries(fields).filter(([own]) => isObject(given) && own in given);
  return toClientFields(input, { name, fields: Object.fromEntries(used) });
}

export function resultOf({ tool_name: tool, tool_output: given }: JsonObject): CallResult {
  const output = decoded(given) ?? null;
  const { content, exitCode, stdout, output: merged }: JsonObject = isObject(output) ? output : {};
  if (tool !== 'Shell') return { response: (String(tool).startsWith(MCP_PREFIX) && content) || output };
  const text = resultText(stdout ?? merged ?? output);
  // A command in the background has no exit code yet.
  if (typeof exitCode !== 'number') return { response: shellResponse(text), outcome: 'unknown' };
  return exitCode === 0 ? { response: shellResponse(text) } : { error: `Exit code ${exitCode}\n${text}` };
}
