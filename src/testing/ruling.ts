import type { StepResult } from '../dispatch/step.js';
import { type EventName, rulesOf } from '../model/events.js';
import { mergeVerdicts, type Verdict } from '../model/verdict.js';

/** What a client would do about a verdict. `deny` stands for every kind of block. */
export type Ruling = 'allow' | 'ask' | 'deny';

export function rulingOf(event: EventName, { decision, contexts, halt }: Verdict): Ruling {
  // On a Stop, context sends the model round again, and `continue: false` lets the turn end.
  if (rulesOf(event).loops) return !halt && (decision === 'deny' || contexts?.length) ? 'deny' : 'allow';
  if (halt || decision === 'deny') return 'deny';
  return decision === 'ask' || decision === 'defer' ? 'ask' : 'allow';
}

export function rulingOfAll(event: EventName, results: readonly StepResult[]): Ruling {
  return rulingOf(event, mergeVerdicts(results.map(({ verdict }) => verdict)));
}

/** All that a hook told the model and the user. */
export function wordsOf({ reasons = [], halt = [], contexts = [], messages = [] }: Verdict): string {
  return [...new Set([...reasons, ...halt, ...contexts, ...messages])].join('\n');
}
