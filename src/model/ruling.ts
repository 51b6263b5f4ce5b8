import { type EventName, rulesOf } from './events.js';
import type { Verdict } from './verdict.js';

/** What a client does about a verdict. `deny` stands for every kind of block. */
export type Ruling = 'allow' | 'ask' | 'deny';

export function rulingOf(event: EventName, { decision, contexts, halt }: Verdict): Ruling {
  // On a Stop, context makes the model continue, and `continue: false` lets the turn end.
  if (rulesOf(event).loops) return !halt && (decision === 'deny' || contexts?.length) ? 'deny' : 'allow';
  if (halt || decision === 'deny') return 'deny';
  return decision === 'ask' || decision === 'defer' ? 'ask' : 'allow';
}

/** A ruling as users write it: a call is denied, and any other event is blocked. */
export function wordFor(ruling: Ruling, event: EventName): Ruling | 'block' {
  return ruling === 'deny' && event !== 'PreToolUse' && event !== 'PermissionRequest' ? 'block' : ruling;
}

/** Why a hook blocked or asked. */
export function reasonOf({ reasons = [], halt = [], contexts = [] }: Verdict): string {
  return [...reasons, ...halt].join('\n') || contexts.join('\n');
}
