import { formatDuration } from '../../support/duration.js';
import { isDebugging } from '../../support/errors.js';
import { maskText } from '../../support/secrets.js';
import { oneLine } from '../../support/text.js';
import type { HookCall } from '../hook-call.js';
import { subjectOf } from '../hook-call.js';
import type { Answer } from '../request.js';
import type { StepResult } from '../step.js';
import type { EntryWrapper } from '../work.js';

function describeResult({ step, outcome, ms, error, verdict }: StepResult): string {
  const details = [error, verdict.decision, ...(verdict.reasons ?? []), ...(verdict.explanations ?? [])];
  return [`"${step.id}": ${outcome} in ${formatDuration(ms)}`, ...details].filter(Boolean).join('; ');
}

function withReport(answer: Answer, call: HookCall, results: readonly StepResult[]): Answer {
  const { stdout = '', stderr = '', code = 0 } = answer;
  // A client reads a standalone hook's stderr as its reason or its reply, which debugging must not change.
  if (stderr.length > 0 || code !== 0) return answer;
  const subjects = call.inputs.flatMap((input) => subjectOf(call.event, input) ?? []);
  const lines = [
    [`${call.client} ${call.event}`, ...subjects, `in session ${call.session} of ${call.scope.root}`].join(' '),
    ...(results.length > 0 ? results.map(describeResult) : ['no hook ran']),
    `reply: ${stdout.toString() || 'none'}`,
  ];
  return { ...answer, stderr: lines.map((line) => `hookctl debug: ${oneLine(maskText(line), 2000)}\n`).join('') };
}

/** Adds to stderr what a dispatch decided, for HOOKCTL_DEBUG=1. */
export const debugReport: EntryWrapper = async (entry, next) => {
  const answer = await next(entry);
  return isDebugging() ? withReport(answer, entry.call, entry.recorder.results) : answer;
};
