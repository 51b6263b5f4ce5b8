import { type FoundHook, protocolOf } from '../hooks.js';
import type { HookCode } from './hook-code.js';
import type { Code, Reply } from './scripts/code.js';

export interface BlockSite {
  code: Code;
  start: number;
  byExit: boolean;
}

const REFUSAL =
  /\b(block(ed|ing)|den(y|ied)|refus\w+|reject\w*|forbidden|not (allowed|permitted)|prohibited|disallowed)\b|⛔|🚫/i;
const NOT_A_REFUSAL = /\b(not|non|never|without|would( be| have)?|un)[- ]?block|permission denied/i;

export const refuses = (text: string) => REFUSAL.test(text) && !NOT_A_REFUSAL.test(text);

/** Whether the hook is asked about a call before it runs. A client may have events of its own for that. */
export const guardsCall = (hook: FoundHook) =>
  hook.event === 'PreToolUse' || 'permission' in protocolOf(hook).replyFields(hook.event).top;

/** How a reply blocks on this hook's event, as a sentence. */
export function howToBlock(hook: FoundHook): string {
  const { replyFields, blocksOn, followUp } = protocolOf(hook);
  const { top } = replyFields(hook.event);
  if (top.permission) return 'Write "permission": "deny", or exit 2.';
  if (followUp && top[followUp.field]) return `Reply with "${followUp.field}".`;
  if (!blocksOn(hook.event)) return 'Move the hook to an event that can block.';
  return top.continue && !top.decision
    ? 'Write "continue": false, or exit 2.'
    : 'Write "decision": "block", or exit 2.';
}

/** The offset of a reply's decision, if that decision may be a refusal. */
export function refusalIn({ fields }: Reply): number | undefined {
  const decision = fields.get('permissionDecision') ?? fields.get('decision') ?? fields.get('permission');
  return decision && /^(block|deny|ask)$/m.test(decision.words) ? decision.start : undefined;
}

/** The first place at which the hook's own code blocks, by its exit code or its reply. */
export function firstBlock({ own, hook }: HookCode): BlockSite | undefined {
  const { blocksWith } = protocolOf(hook);
  for (const code of own) {
    const exit = code.exits.find((each) => each.code !== undefined && blocksWith(each.code));
    const start = exit?.start ?? code.replies.flatMap((reply) => refusalIn(reply) ?? [])[0];
    if (start !== undefined) return { code, start, byExit: Boolean(exit) };
  }
  return undefined;
}
