import { readFileSync } from 'node:fs';
import { isFile } from '../../support/files.js';
import { isObject, tryParseJson, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { mcpTool, serverNaming } from '../common/mcp-names.js';
import type { ClientRuntime } from '../types/runtime.js';
import { cursorMatches, matcherProblem } from './matcher.js';
import { cursorReply, readCursorOutput } from './output.js';
import { translate } from './payload.js';
import { cursorInput } from './tools.js';

/** The name of Cursor's only MCP server, if it has just one. */
function onlyServer(project: string): string | undefined {
  const files = [project, homeFolder()].map((folder) => join(folder, '.cursor', 'mcp.json')).filter(isFile);
  const maps = files.map((file) => valueAt(tryParseJson(readFileSync(file, 'utf8')), ['mcpServers']));
  const [only, ...others] = new Set(maps.filter(isObject).flatMap(Object.keys));
  return others.length === 0 ? only : undefined;
}

export const cursorRuntime: ClientRuntime = {
  userFolder: { name: '.cursor' },
  shell: 'bash',
  windowsShell: { flags: ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass'] },
  usesPowerShellOnWindows: true,
  contextLimit: Number.POSITIVE_INFINITY,
  readsLaunchFolderOnly: true,
  startsInUserFolder: true,
  projectVariable: 'CURSOR_PROJECT_DIR',
  sessionVariable: 'CURSOR_CONVERSATION_ID',
  wrappers: { stopCap: true },
  placeMcpTool: (tool, matchers, project) => mcpTool(tool, serverNaming(tool, matchers) ?? onlyServer(project)),
  translate,
  reply: cursorReply,
  dialect: {
    matches: cursorMatches,
    matcherProblem,
    read: readCursorOutput,
    withInput: (payload, input) => ({ ...payload, tool_input: cursorInput(payload, input) }),
  },
};
