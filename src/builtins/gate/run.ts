import { matches } from '../../model/matcher.js';
import { pass, type Verdict } from '../../model/verdict.js';
import { mayHaveWorked, readCall, type ToolCall } from '../calls/match.js';
import { hasFailed } from '../calls/result.js';
import { FILE_TOOLS } from '../calls/types.js';
import { recordDone } from '../done-calls.js';
import type { BuiltinRun } from '../types.js';
import { blockedParts, decide } from './decide.js';
import { learn } from './learn.js';
import { settleShare } from './limit.js';
import type { GateRules } from './state.js';

async function afterCall(rules: GateRules, seen: ToolCall): Promise<Verdict> {
  const { id, event, input } = seen.call;
  const hits = blockedParts(rules, seen);
  const isUndone = event === 'PostToolUseFailure' && matches(FILE_TOOLS, seen.tool);
  const verdict = isUndone ? {} : await learn(rules, seen);
  if (hits.length === 0) return verdict;
  if (rules.limit) await settleShare(rules.limit, seen, hits);
  if (!hits.some((hit) => mayHaveWorked(hit, seen))) return verdict;
  // The list is for a handoff alone, so a full disk must not make a failure of a call that worked.
  await recordDone(seen, hasFailed(event, input)).catch(() =>
    seen.call.note('a call could not be recorded for the handoff'),
  );
  return rules.until.length > 0 ? verdict : pass(`This call counts toward the limit of the gate "${id}".`);
}

export const runGate: BuiltinRun<GateRules> = async (rules, call) => {
  const seen = await readCall(call, [...rules.block, ...rules.until, ...rules.resetBy]);
  return call.event === 'PreToolUse' ? decide(rules, seen) : afterCall(rules, seen);
};
