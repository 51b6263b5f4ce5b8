import { relayLine } from '../../model/relayed-output.js';
import type { EntryWrapper } from '../work.js';

const OUTPUT_LIMIT = 4000;

/** Gives a client that records it what the chain's hooks printed, as they would have without hookctl. */
export const printHookOutput: EntryWrapper = async (entry, next) => {
  const answer = await next(entry);
  if (entry.call.sender !== 'client' || answer.code) return answer;
  const lines = entry.recorder.results.flatMap(({ step, process }) => {
    if (!process || step.standalone || process.stdout.length + process.stderr.length === 0) return [];
    const stdout = process.stdout.subarray(0, OUTPUT_LIMIT).toString();
    return relayLine({ hook: step.id, stdout, stderr: process.stderr.subarray(-OUTPUT_LIMIT).toString() });
  });
  return lines.length > 0 ? { ...answer, stderr: `${answer.stderr ?? ''}${lines.join('')}` } : answer;
};
