// A standalone hook has an entry of its own, so the client reads the hook's own output and exit code.

import { rulesOf } from '../model/events.js';
import { EXIT_BLOCK } from '../model/run-marks.js';
import { joined } from '../model/verdict.js';
import type { ProcessResult } from './hook-process.js';
import { readOrRecoverPlan } from './own-plan.js';
import { wasFoundAbsent } from './ready.js';
import { runRecorded } from './recorded-chain.js';
import { composeReply } from './reply.js';
import type { Answer } from './request.js';
import { chooseSteps, type Entry, NO_PLAN } from './work.js';

/** `failure` describes an ending other than an exit. */
function passThrough({ ending, stdout, stderr }: ProcessResult, failure: string): Answer {
  if (ending.kind === 'backgrounded') return {};
  if (ending.kind === 'killed') return { stdout, stderr: failure, code: 1 };
  if (ending.kind !== 'exited') return { stderr: failure, code: 1 };
  const code = ending.code === EXIT_BLOCK ? 1 : ending.code;
  return { stdout, stderr, code: code === 2 ? EXIT_BLOCK : code };
}

export async function answerStandalone(entry: Entry, id: string | undefined): Promise<Answer> {
  const { call, recorder } = entry;
  const work = chooseSteps(entry, await readOrRecoverPlan(call.scope));
  if (!work.plan) return { unable: NO_PLAN };
  const step = work.chains[call.event]?.find((each) => each.id === id && each.standalone && !each.direct);
  // An entry that a start has just removed stays loaded until the client reads its settings again.
  if (!step || call.sender === 'foreign' || wasFoundAbsent(call.raw)) return {};

  const isNative = step.usesDialect || call.runtime.speaksCanonical;
  // The client has applied the entry's matcher.
  const results = await runRecorded({ ...work, steps: [isNative ? { ...step, match: undefined } : step] });
  const messages = recorder.finish();
  const [first] = results;
  const denies = first?.error && first.verdict.decision === 'deny' && (step.failClosed || first.isCutShort);
  if (denies && rulesOf(call.event).unmerged) return { stderr: `${joined(first.verdict.reasons)}\n`, code: EXIT_BLOCK };
  if (first?.process && !denies && isNative && !call.runtime.deniesOnError)
    return passThrough(first.process, `${first.verdict.messages?.join('\n')}\n`);
  return { stdout: composeReply(call, [...results.map(({ verdict }) => verdict), { messages }]) };
}
