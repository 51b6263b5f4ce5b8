import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isToolEvent, rulesOf } from '../model/events.js';
import { joined, mergeVerdicts, textField, type Verdict } from '../model/verdict.js';
import { leaveText, takeTexts } from '../store/mailbox.js';
import { writePrivate } from '../support/files.js';
import { safeName } from '../support/paths.js';
import type { Occasion } from './occasion.js';

// Two things that hooks can count on in Claude Code, done by hookctl for the clients that lack them.

const DEFAULT_STOP_BLOCKS = 8;
const CARRIERS = ['UserPromptSubmit', 'PostToolUse', 'PostToolUseFailure'];

/** Context that the client would drop waits for the next reply that can carry it. */
function carryContext(verdict: Verdict, { protocol, event, payload, folder }: Occasion): Verdict {
  if (!protocol.dropsContext) return verdict;
  const waiting = join(folder, 'context');
  const isRefused = verdict.decision !== undefined && verdict.decision !== 'allow';
  if (!protocol.dropsContext(event, payload)) {
    const canCarry = CARRIERS.includes(event) && !(isRefused && event === 'UserPromptSubmit');
    return canCarry ? mergeVerdicts([{ contexts: takeTexts(waiting) }, verdict]) : verdict;
  }
  const context = joined(verdict.contexts, '\n\n');
  if (!context || isRefused) return verdict;
  leaveText(waiting, context);
  return { ...verdict, contexts: [] };
}

/** Claude Code overrides the ninth Stop block in a row. A tool call in between starts the count again. */
function capStopBlocks(verdict: Verdict, { event, payload, folder }: Occasion): Verdict {
  const counter = join(folder, `stop-blocks-${safeName(textField(payload, 'agent_id') ?? 'main')}`);
  const blocks =
    rulesOf(event).loops && !verdict.halt && (verdict.decision === 'deny' || Boolean(verdict.contexts?.length));
  const isCounted = existsSync(counter);
  const limit = Number(process.env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP) || DEFAULT_STOP_BLOCKS;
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

export function standInForClient(verdict: Verdict, occasion: Occasion): Verdict {
  return occasion.protocol.native ? capStopBlocks(carryContext(verdict, occasion), occasion) : verdict;
}
