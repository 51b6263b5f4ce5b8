import type { Reading } from '../clients/protocol.js';
import { readOutput } from '../clients/protocols.js';
import { anchoredArguments, anchoredCommand, PROJECT_PLACEHOLDER } from '../model/command.js';
import { failureBlocks } from '../model/events.js';
import type { CommandAction, EventChains, Step } from '../model/plan.js';
import { type HookInput, mergeVerdicts, type Verdict } from '../model/verdict.js';
import type { Outcome } from '../store/ledger.js';
import { formatDuration } from '../support/duration.js';
import { describeError } from '../support/errors.js';
import { maskText } from '../support/secrets.js';
import { oneLine } from '../support/text.js';
import { watchEvidence } from './evidence.js';
import type { Occasion } from './occasion.js';
import { plainWords } from './plain-command.js';
import { type ProcessResult, runProcess } from './process.js';

export interface StepResult {
  step: Step;
  outcome: Outcome;
  ms: number;
  verdict: Verdict;
  evidence?: Record<string, boolean>;
  error?: string;
  malformed?: string;
  /** For a command: how it ended, and what it printed. */
  process?: ProcessResult;
  /** Lines that a built-in wants in the ledger. */
  notes?: string[];
}

/** Where the chain stands when a step begins. */
export interface Turn {
  occasion: Occasion;
  chains: EventChains;
  input: HookInput;
  blocked: boolean;
}

type Attempt = Reading & Pick<StepResult, 'process' | 'notes'>;

const STDERR_TAIL = 1000;

export function stderrTail(process: ProcessResult | undefined): string | undefined {
  return maskText(process?.stderr.subarray(-STDERR_TAIL).toString().trim() ?? '') || undefined;
}

/** The client's own bytes wherever possible, since parsing and printing again rounds large integers. */
function inputFor(step: Step, { occasion, input }: Turn): string | Buffer {
  const { protocol, payload, inputs, raw } = occasion;
  if (!step.native || !protocol.native) return input === payload ? raw : `${JSON.stringify(input)}\n`;
  if (inputs.includes(input)) return raw;
  return JSON.stringify(protocol.native.withInput(payload, input.tool_input as HookInput));
}

async function startCommand(step: Step, action: CommandAction, turn: Turn): Promise<ProcessResult> {
  const { occasion, blocked } = turn;
  const { protocol, project, cwd } = occasion;
  const env = step.cleanup && blocked ? { ...occasion.env, HOOKCTL_BLOCKED: '1' } : occasion.env;
  const run = (argv: string[]) =>
    runProcess({ argv, input: inputFor(step, turn), env, cwd, timeoutMs: step.timeoutMs });
  if (action.kind === 'exec')
    return run(anchoredArguments(action, occasion).map((word) => word.split(PROJECT_PLACEHOLDER).join(project)));

  const command = anchoredCommand(action, occasion);
  if (step.native) return run([protocol.shell, '-c', protocol.native?.expand?.(command, env) ?? command]);
  const words = plainWords(command, project);
  const direct = words && (await run(words));
  // What cannot be started goes to the shell after all, for the shell's own exit code and message.
  return direct && direct.ending.kind !== 'unstarted' ? direct : run(['/bin/sh', '-c', command]);
}

async function runCommand(step: Step, action: CommandAction, turn: Turn): Promise<Attempt> {
  const { event, protocol, payload } = turn.occasion;
  const native = step.native ? protocol.native : undefined;
  const process = await startCommand(step, action, turn);
  const { ending } = process;
  if (ending.kind === 'timedOut')
    return { verdict: {}, process, error: `it timed out after ${formatDuration(step.timeoutMs)}` };
  if (ending.kind !== 'exited') return { verdict: {}, process, error: ending.why };
  const output = { code: ending.code, stdout: process.stdout.toString(), stderr: process.stderr.toString() };
  return { ...(native ? native.read(event, output, payload) : readOutput(event, output, turn.input)), process };
}

async function attempt(step: Step, turn: Turn): Promise<Attempt> {
  const { action } = step;
  if (action.kind === 'client') return { verdict: {} };
  if (action.kind !== 'builtin') return runCommand(step, action, turn);
  const { occasion, ...position } = turn;
  if (occasion.sender === 'unreadable') return { verdict: {}, error: 'the payload is not a JSON object' };
  const notes: string[] = [];
  const { runBuiltin } = await import('../builtins/runtime.js');
  const note = (text: string) => void notes.push(text);
  return {
    verdict: await runBuiltin(action.name, action.options, { ...occasion, ...position, id: step.id, note }),
    notes,
  };
}

/** What a failure means: the user is told, and a fail-closed hook denies. */
function failureVerdict(step: Step, { event, sender }: Occasion, error: string, stderr: string | undefined): Verdict {
  const detail = stderr ? `: ${oneLine(stderr.split('\n').at(-1) ?? '')}` : '';
  const failure = `hook "${step.id}" failed, because ${error.replace(/\.$/, '')}${detail}`;
  const denies = step.failClosed && failureBlocks(event) && sender !== 'foreign';
  const reason = `Blocked: the ${failure}. It fails closed. Ask the user to run \`hookctl doctor\`.`;
  return { messages: [`hookctl: ${event} ${failure}`], ...(denies && { decision: 'deny', reasons: [reason] }) };
}

function outcomeOf({ error, process, verdict }: Attempt): Outcome {
  if (error) return process?.ending.kind === 'timedOut' ? 'timeout' : 'failed';
  return verdict.decision === 'deny' ? 'blocked' : 'ok';
}

function withConsequences(step: Step, occasion: Occasion, { verdict, error, malformed, process }: Attempt): Verdict {
  const unexplained = verdict.decision === 'deny' && !verdict.reasons?.length;
  return mergeVerdicts([
    verdict,
    unexplained ? { reasons: [`Blocked by the hook "${step.id}".`] } : {},
    error ? failureVerdict(step, occasion, error, stderrTail(process)) : {},
    malformed && !error ? { messages: [`hookctl: in the reply of hook "${step.id}", ${malformed}.`] } : {},
  ]);
}

/** The result of a hook that could not be given its turn. */
export function failedStep(step: Step, occasion: Occasion, error: string): StepResult {
  return { step, outcome: 'failed', ms: 0, error, verdict: failureVerdict(step, occasion, error, undefined) };
}

/** Runs one hook on one input. Never rejects. */
export async function runStep(step: Step, turn: Turn): Promise<StepResult> {
  const collectEvidence = watchEvidence(step.expect, turn.occasion);
  const started = process.hrtime.bigint();
  const tried = await attempt(step, turn).catch((error): Attempt => ({ verdict: {}, error: describeError(error) }));
  const ms = Math.round(Number(process.hrtime.bigint() - started) / 1e6);
  const { contexts = [], reasons = [], messages = [] } = tried.verdict;
  const printed = tried.process?.stdout.toString() ?? [...contexts, ...reasons, ...messages].join('\n');
  return {
    ...tried,
    step,
    ms,
    outcome: outcomeOf(tried),
    verdict: withConsequences(step, turn.occasion, tried),
    evidence: collectEvidence(printed),
  };
}
