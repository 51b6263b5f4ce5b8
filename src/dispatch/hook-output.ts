import { relayLine } from '../model/relayed-output.js';
import type { HookCall } from './hook-call.js';
import type { Answer } from './request.js';
import type { StepResult } from './step.js';

const OUTPUT_LIMIT = 4000;

/** Gives a client that records it what the chain's hooks printed, as they would have without hookctl. */
export function withHookOutput(answer: Answer, call: HookCall, results: readonly StepResult[]): Answer {
  if (!call.runtime.recordsStderr || call.sender !== 'client' || answer.code) return answer;
  const lines = results.flatMap(({ step, process }) => {
    if (!process || step.standalone || process.stdout.length + process.stderr.length === 0) return [];
    const stdout = process.stdout.subarray(0, OUTPUT_LIMIT).toString();
    return relayLine({ hook: step.id, stdout, stderr: process.stderr.subarray(-OUTPUT_LIMIT).toString() });
  });
  return lines.length > 0 ? { ...answer, stderr: `${answer.stderr ?? ''}${lines.join('')}` } : answer;
}
