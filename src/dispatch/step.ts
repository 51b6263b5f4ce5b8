import type { Reading } from '../clients/types/runtime.js';
import { watchEvidence } from '../evidence/collect.js';
import { failureBlocks } from '../model/events.js';
import { type EventChains, isGuard, type Step } from '../model/plan.js';
import { type HookInput, mergeVerdicts, type Verdict } from '../model/verdict.js';
import type { Outcome } from '../store/ledger.js';
import { describeFailure } from '../support/errors.js';
import { maskText } from '../support/secrets.js';
import { monotonicMs } from '../support/system.js';
import { oneLine } from '../support/text.js';
import { runBuiltinStep } from './builtin.js';
import { runCommandHook } from './command.js';
import type { HookCall } from './hook-call.js';
import type { ProcessResult } from './hook-process.js';

export interface StepResult {
  step: Step;
  outcome: Outcome;
  ms: number;
  verdict: Verdict;
  /** What the hook was given. */
  input?: HookInput;
  evidence?: Record<string, boolean>;
  error?: string;
  malformed?: string;
  /** For a command: how it ended, and what it printed. */
  process?: ProcessResult;
  /** Lines that a built-in wants in the ledger. */
  notes?: string[];
  /** hookctl ended it, or did not start it. */
  isCutShort?: boolean;
}

/** Where the chain stands when a step begins. */
export interface StepContext {
  call: HookCall;
  chains: EventChains;
  input: HookInput;
  blocked: boolean;
  /** What the earlier hooks have given the model. */
  contexts: readonly string[];
}

type Attempt = Reading & Pick<StepResult, 'process' | 'notes' | 'isCutShort'>;

const STDERR_TAIL = 1000;

export function stderrTail(process: ProcessResult | undefined): string | undefined {
  return maskText(process?.stderr.subarray(-STDERR_TAIL).toString().trim() ?? '') || undefined;
}

async function attempt(step: Step, context: StepContext): Promise<Attempt> {
  const { action } = step;
  if (action.kind === 'client') return { verdict: {} };
  if (action.kind !== 'builtin') return runCommandHook(step, action, context);
  if (context.call.sender === 'unreadable') return { verdict: {}, error: 'the payload is not a JSON object' };
  return runBuiltinStep(step, action, context);
}

/** What a failure means: the user is told, and a fail-closed hook denies. So does any guard that hookctl kept from answering. */
function failureVerdict(step: Step, { event }: HookCall, { error = '', process, isCutShort }: Attempt): Verdict {
  const stderr = stderrTail(process);
  const detail = stderr ? `: ${oneLine(stderr.split('\n').at(-1) ?? '')}` : '';
  const failure = `hook "${step.id}" failed, because ${error.replace(/\.$/, '')}${detail}`;
  // Never block a prompt because a built-in crashed.
  const sparesPrompt = step.action.kind === 'builtin' && event === 'UserPromptSubmit';
  const denies = step.failClosed ? failureBlocks(event) && !sparesPrompt : isCutShort && isGuard(event, step);
  const reason = `Blocked: the ${failure}. ${step.failClosed ? 'It fails closed' : 'It guards this call'}. Ask the user to run \`hookctl doctor\`.`;
  return { messages: [`hookctl: ${event} ${failure}`], ...(denies && { decision: 'deny', reasons: [reason] }) };
}

function outcomeOf({ error, process, verdict }: Attempt): Outcome {
  if (error) return process?.ending.kind === 'timedOut' ? 'timeout' : 'failed';
  return verdict.decision === 'deny' ? 'blocked' : 'ok';
}

function withConsequences(step: Step, call: HookCall, tried: Attempt): Verdict {
  const { verdict, error, malformed } = tried;
  const unexplained = verdict.decision === 'deny' && !verdict.reasons?.length;
  return mergeVerdicts([
    verdict,
    unexplained ? { reasons: [`Blocked by the hook "${step.id}".`] } : {},
    error ? failureVerdict(step, call, tried) : {},
    malformed && !error ? { messages: [`hookctl: in the reply of hook "${step.id}", ${malformed}.`] } : {},
  ]);
}

/** The result of a hook that could not be given its turn. */
export function failedStep(step: Step, call: HookCall, error: string): StepResult {
  return {
    step,
    outcome: 'failed',
    ms: 0,
    error,
    isCutShort: true,
    verdict: failureVerdict(step, call, { verdict: {}, error, isCutShort: true }),
  };
}

/** Runs one hook on one input. Never rejects. */
export async function runStep(step: Step, context: StepContext): Promise<StepResult> {
  const collectEvidence = watchEvidence(step.expect, context.call);
  const started = monotonicMs();
  const tried = await attempt(step, context).catch(
    (error): Attempt => ({ verdict: {}, error: describeFailure(error), isCutShort: true }),
  );
  const ms = Math.round(monotonicMs() - started);
  const { contexts = [], reasons = [], messages = [] } = tried.verdict;
  const printed = tried.process?.stdout.toString() ?? [...contexts, ...reasons, ...messages].join('\n');
  return {
    ...tried,
    step,
    input: context.input,
    ms,
    outcome: outcomeOf(tried),
    verdict: withConsequences(step, context.call, tried),
    // A hook in the background has not written anything yet.
    evidence: tried.process?.ending.kind === 'backgrounded' ? undefined : collectEvidence(printed),
  };
}
