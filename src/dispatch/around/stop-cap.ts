// Claude Code overrides the ninth Stop block in a row, and hooks count on that. hookctl does it for clients that do not.
// A tool call in between starts the count again.

import { existsSync, readFileSync, rmSync } from 'node:fs';
import { isToolEvent, rulesOf } from '../../model/events.js';
import { textField, type Verdict } from '../../model/verdict.js';
import { variable } from '../../support/environment.js';
import { writePrivate } from '../../support/files.js';
import { join } from '../../support/path.js';
import { safeName } from '../../support/paths.js';
import { blocks } from '../chain.js';
import type { HookCall } from '../hook-call.js';
import type { ChainWrapper } from '../work.js';

const DEFAULT_STOP_BLOCKS = 8;

function capped(verdict: Verdict, { event, common, sessionDir }: HookCall): Verdict {
  const counter = join(sessionDir, `stop-blocks-${safeName(textField(common, 'agent_id') ?? 'main')}`);
  const isBlock = rulesOf(event).loops && blocks(event, verdict);
  const isCounted = existsSync(counter);
  const limit = Number(variable('CLAUDE_CODE_STOP_HOOK_BLOCK_CAP')) || DEFAULT_STOP_BLOCKS;
  const count = (isBlock && isCounted && Number(readFileSync(counter, 'utf8'))) || 0;
  if (isBlock && count < limit) {
    writePrivate(counter, String(count + 1));
    return verdict;
  }
  if (isCounted && (rulesOf(event).loops || isToolEvent(event))) rmSync(counter, { force: true });
  return isBlock
    ? {
        messages: [
          ...(verdict.messages ?? []),
          `hookctl: a hook blocked ${event} ${limit} times in a row, so the turn ends now.`,
        ],
      }
    : verdict;
}

export const capStopBlocks: ChainWrapper = async (work, next) => {
  const verdict = await next(work);
  return work.recorder.attempt(() => capped(verdict, work.call)) ?? verdict;
};
