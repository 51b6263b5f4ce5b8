import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { EventName } from '../model/events.js';
import { isToolEvent, rulesOf } from '../model/events.js';
import { joined, mergeVerdicts, textField, type Verdict } from '../model/verdict.js';
import { drainQueue, enqueue } from '../store/message-queue.js';
import { variable } from '../support/environment.js';
import { writePrivate } from '../support/files.js';
import { safeName } from '../support/paths.js';
import type { HookCall } from './hook-call.js';

// Two things that hooks can count on in Claude Code, done by hookctl for the clients that lack them.

const DEFAULT_STOP_BLOCKS = 8;
const CARRIERS: EventName[] = ['UserPromptSubmit', 'PostToolUse', 'PostToolUseFailure'];

/** Context that the client would drop waits for the next reply that can carry it. */
function carryContext(verdict: Verdict, { runtime, event, payload, sessionDir }: HookCall): Verdict {
  if (!runtime.dropsContext) return verdict;
  const waiting = join(sessionDir, 'context');
  const isRefused = verdict.decision !== undefined && verdict.decision !== 'allow';
  if (!runtime.dropsContext(event, payload)) {
    const canCarry = CARRIERS.includes(event) && !(isRefused && event === 'UserPromptSubmit');
    return canCarry ? mergeVerdicts([{ contexts: drainQueue(waiting) }, verdict]) : verdict;
  }
  const context = joined(verdict.contexts, '\n\n');
  if (!context || isRefused) return verdict;
  enqueue(waiting, context);
  return { ...verdict, contexts: [] };
}

/** Claude Code overrides the ninth Stop block in a row. A tool call in between starts the count again. */
function capStopBlocks(verdict: Verdict, { event, common, sessionDir }: HookCall): Verdict {
  const counter = join(sessionDir, `stop-blocks-${safeName(textField(common, 'agent_id') ?? 'main')}`);
  const blocks =
    rulesOf(event).loops && !verdict.halt && (verdict.decision === 'deny' || Boolean(verdict.contexts?.length));
  const isCounted = existsSync(counter);
  const limit = Number(variable('CLAUDE_CODE_STOP_HOOK_BLOCK_CAP')) || DEFAULT_STOP_BLOCKS;
  const count = (blocks && isCounted && Number(readFileSync(counter, 'utf8'))) || 0;
  if (blocks && count < limit) {
    writePrivate(counter, String(count + 1));
    return verdict;
  }
  if (isCounted && (rulesOf(event).loops || isToolEvent(event))) rmSync(counter, { force: true });
  return blocks
    ? {
        messages: [
          ...(verdict.messages ?? []),
          `hookctl: a hook blocked ${event} ${limit} times in a row, so the turn ends now.`,
        ],
      }
    : verdict;
}

export function emulateMissingFeatures(verdict: Verdict, call: HookCall): Verdict {
  const carried = carryContext(verdict, call);
  return call.runtime.capsStopBlocks ? carried : capStopBlocks(carried, call);
}
