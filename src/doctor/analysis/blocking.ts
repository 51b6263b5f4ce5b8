import type { HookCode } from './hook-code.js';
import type { Code } from './scripts/code.js';

export const BLOCKING_REPLY = /\bdecision\W{1,8}block\b|(permissionDecision|behavior)\W{1,8}(deny|ask)\b/;

export interface BlockSite {
  code: Code;
  start: number;
  byExit: boolean;
}

/** The first place at which the hook's own code blocks, by its exit code or its reply. */
export function firstBlock({ own }: HookCode): BlockSite | undefined {
  for (const code of own) {
    const exit = code.exits.find((each) => each.code === 2);
    const start = exit?.start ?? BLOCKING_REPLY.exec(code.bare)?.index;
    if (start !== undefined) return { code, start, byExit: Boolean(exit) };
  }
  return undefined;
}
