// An MCP server goes into the baseline in a state that can start, or not at all.

import { formatDotted } from '../support/dotted.js';

/** The key of the MCP server that this setting is part of. */
export const serverOf = ([list = '', name]: readonly string[]) =>
  /^mcp_?servers$/i.test(list) && name !== undefined ? formatDotted([list, name]) : undefined;

/** The same, if it cannot start without this setting. It can without a variable or a header, which a user may add. */
export const serverNeeding = (path: readonly string[]) =>
  /^(command|args|url|httpUrl)$/.test(path[2] ?? '') ? serverOf(path) : undefined;
