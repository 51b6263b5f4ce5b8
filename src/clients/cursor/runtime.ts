import { isObject, valueAt } from '../../support/json.js';
import { join } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { readJson } from '../common/host-entries.js';
import { mcpTool, serverNaming } from '../common/mcp-names.js';
import type { ClientRuntime } from '../types/runtime.js';
import { cursorAsGuest, PROJECT_VARIABLE } from './guest.js';
import { cursorMatches, matcherProblem } from './matcher.js';
import { cursorReply, readCursorOutput } from './output.js';
import { translate } from './payload.js';
import { cursorInput } from './tools.js';

/** The name of Cursor's only MCP server, if it has just one. */
function onlyServer(project: string): string | undefined {
  const files = [project, homeFolder()].map((folder) => join(folder, '.cursor', 'mcp.json'));
  const maps = files.map((file) => valueAt(readJson(file), ['mcpServers']));
  const [only, ...others] = new Set(maps.filter(isObject).flatMap(Object.keys));
  return others.length === 0 ? only : undefined;
}

export const cursorRuntime: ClientRuntime = {
  userFolder: { name: '.cursor' },
  shell: 'bash',
  windowsShell: { flags: ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass'] },
  usesPowerShellOnWindows: true,
  // Cursor watches its hook files. How soon it reads one again is not documented.
  reloadMs: 1000,
  contextLimit: Number.POSITIVE_INFINITY,
  readsLaunchFolderOnly: true,
  pastesPayload: true,
  isUnmeasured: true,
  startsInUserFolder: true,
  projectVariable: PROJECT_VARIABLE,
  sessionVariable: 'CURSOR_CONVERSATION_ID',
  guest: cursorAsGuest,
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
