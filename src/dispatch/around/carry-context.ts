// Context that the client would drop waits for the next reply that can carry it.

import type { Wrappers } from '../../clients/types/runtime.js';
import type { EventName } from '../../model/events.js';
import { joined, mergeVerdicts, type Verdict } from '../../model/verdict.js';
import { drainQueue, enqueue } from '../../store/message-queue.js';
import { join } from '../../support/path.js';
import type { HookCall } from '../hook-call.js';
import type { ChainWrapper } from '../work.js';

const CARRIERS: EventName[] = ['UserPromptSubmit', 'PostToolUse', 'PostToolUseFailure'];

function carry(verdict: Verdict, { event, sessionDir }: HookCall, isDropped: boolean): Verdict {
  const waiting = join(sessionDir, 'context');
  const isRefused = verdict.decision !== undefined && verdict.decision !== 'allow';
  if (!isDropped) {
    const canCarry = CARRIERS.includes(event) && !(isRefused && event === 'UserPromptSubmit');
    return canCarry ? mergeVerdicts([{ contexts: drainQueue(waiting) }, verdict]) : verdict;
  }
  const context = joined(verdict.contexts, '\n\n');
  if (!context || isRefused) return verdict;
  enqueue(waiting, context);
  return { ...verdict, contexts: [] };
}

export function carryContext(dropsContext: NonNullable<Wrappers['dropsContext']>): ChainWrapper {
  return async (work, next) => {
    const { call, recorder } = work;
    const verdict = await next(work);
    return recorder.attempt(() => carry(verdict, call, dropsContext(call.event, call.payload))) ?? verdict;
  };
}
