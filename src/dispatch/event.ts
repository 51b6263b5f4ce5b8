// The main path: choose an event's steps, run the chain, and reply. Everything else is a wrapper in around/.

import { mergeVerdicts, type Verdict } from '../model/verdict.js';
import { chainWrappers } from './around/index.js';
import { readOwnPlan } from './own-plan.js';
import { runRecorded } from './recorded-chain.js';
import { composeReply } from './reply.js';
import type { Answer } from './request.js';
import { chooseSteps, type Entry, type Work, wrap } from './work.js';

async function runSteps(work: Work): Promise<Verdict> {
  const results = await runRecorded(work);
  return mergeVerdicts(results.map(({ verdict }) => verdict));
}

export async function answerEvent(entry: Entry): Promise<Answer> {
  const { call, recorder } = entry;
  const work = chooseSteps(entry, await readOwnPlan(call.scope));
  const verdict = await wrap(chainWrappers(call.runtime.wrappers), runSteps)(work);
  return { stdout: composeReply(call, [verdict, { messages: recorder.finish() }]) };
}
