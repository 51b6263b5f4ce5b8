// The names of MCP tools, for a client whose payloads do not say which server a tool is from.

import { matches } from '../../model/matcher.js';

const UNKNOWN_SERVER = 'unknown';

export const mcpTool = (tool: string, server = UNKNOWN_SERVER) => `mcp__${server}__${tool}`;

/** The tool in a name whose server is still unknown. */
export const unplacedTool = (name: string) =>
  name.startsWith(mcpTool('')) ? name.slice(mcpTool('').length) : undefined;

export const serversIn = (matchers: readonly string[]) =>
  matchers.flatMap((match) => [...match.matchAll(/mcp__([\w-]+?)__/g)].map(([, server = '']) => server));

/** The server under which a matcher names this very tool. One that takes all of a server's tools says nothing about it. */
export function serverNaming(tool: string, matchers: readonly string[]): string | undefined {
  const names = (server: string) => (match: string) =>
    matches(match, mcpTool(tool, server)) && !matches(match, mcpTool('\0', server));
  return serversIn(matchers).find((server) => matchers.some(names(server)));
}
