// With `when`, only a turn that did some work needs its traces.

import { pass, type Verdict } from '../../model/verdict.js';
import { findHits, isDryRun, mayHaveWorked, readCall, resultHolds } from '../calls/match.js';
import type { Pattern } from '../calls/types.js';
import { StateFile } from '../state.js';
import { turnOf } from '../stop-blocks.js';
import type { BuiltinCall } from '../types.js';

const workFile = ({ sessionDir, id }: BuiltinCall) =>
  new StateFile<{ turn?: string }>(sessionDir, `worked-${id}`, () => true);

/** Asking for a wrap-up is the safe side, so a call counts unless it is known to have failed. */
export async function noteWork(when: readonly Pattern[], call: BuiltinCall): Promise<Verdict> {
  const seen = await readCall(call, when);
  const hits = findHits(when, seen).filter((hit) => mayHaveWorked(hit, seen));
  if (!hits.some((hit) => resultHolds(hit, seen) !== 'no' && !isDryRun(hit, seen)))
    return pass('This call asks for no wrap-up.');
  // A subagent in the background outlasts its turn, so its work counts for whichever turn ends next.
  workFile(call).write({ turn: call.input.agent_id ? undefined : turnOf(call) });
  return pass('After this call, the turn needs its traces.');
}

export function hasWorked(call: BuiltinCall): boolean {
  const work = workFile(call).read();
  if (typeof work !== 'object') return work === 'damaged';
  return [undefined, turnOf(call) ?? work.turn].includes(work.turn);
}

export const forgetWork = (call: BuiltinCall) => workFile(call).remove();
