// How hookctl talks with one hook. Most hooks speak the canonical protocol. One that was written for another client keeps
// that client's dialect.

import { goesAsync, readOutput } from '../clients/canonical/output.js';
import type { Dialect, HookOutput, Reading } from '../clients/types/runtime.js';
import { rulesOf } from '../model/events.js';
import { matches } from '../model/matcher.js';
import type { Step } from '../model/plan.js';
import type { HookInput } from '../model/verdict.js';
import { basename } from '../support/path.js';
import { type HookCall, subjectOf } from './hook-call.js';
import type { ProcessOptions } from './hook-process.js';
import { lateQueue } from './late-replies.js';

export interface Protocol {
  /** Whether the hook's matcher takes this input. Undefined when the payload lacks the field to tell. */
  takes(input: HookInput): boolean | undefined;
  /** The hook's stdin. It is the client's own bytes wherever possible, since parsing and printing rounds large integers. */
  stdin(input: HookInput, contexts: readonly string[]): string | Buffer;
  /** How to start a shell command. */
  argv(command: string, env: NodeJS.ProcessEnv): string[];
  /** When to stop waiting for the hook's output. By default, only at its end. */
  waiting?: Pick<ProcessOptions, 'quietMs' | 'background'>;
  read(output: HookOutput, input: HookInput): Reading;
}

/** Claude Code stops waiting for a background child's output after a pause of this length. */
const QUIET_MS = 500;
const SCRIPT_NAME = /[^\s/"']+\.(?:sh|bash|py|[cm]?[jt]s|rb|pl)\b/;

/** The client names the command of a hook that blocks by exit 2. This names the hook, and its script if it has one. */
function labelOf({ id, action }: Step): string {
  const command = action.kind === 'exec' ? action.argv.join(' ') : action.kind === 'shell' ? action.command : '';
  const script = SCRIPT_NAME.exec(command)?.[0];
  return script ? `${id}, ${script}` : id;
}

function canonical(step: Step, call: HookCall): Protocol {
  const { event, payload, raw, runtime } = call;
  return {
    takes(input) {
      if (call.dialectOnly) return false;
      if (!step.match || step.match === '*' || !rulesOf(event).matchField) return true;
      const subject = subjectOf(event, input);
      if (subject === undefined) return undefined;
      // This matcher is the list of files to watch, so its dots are not wildcards.
      if (event === 'FileChanged' && step.match.split('|').some((name) => basename(name) === subject)) return true;
      return matches(step.match, subject);
    },
    stdin: (input) => (input === payload ? raw : `${JSON.stringify(input)}\n`),
    argv: (command) => ['/bin/sh', '-c', command],
    waiting: { quietMs: QUIET_MS, background: { test: goesAsync, queue: lateQueue(call) } },
    read(output, input) {
      const { dialect } = runtime;
      if (dialect && step.failsNatively && output.code !== 0 && output.code !== 2)
        return dialect.read(event, output, payload);
      const reading = readOutput(event, output, input, output.code === 2 ? labelOf(step) : undefined);
      return dialect?.amendReading?.(reading, event, output, payload) ?? reading;
    },
  };
}

function inDialect(dialect: Dialect, step: Step, { event, payload, raw, inputs, runtime }: HookCall): Protocol {
  return {
    takes: () => ((step.isHosted && runtime.guest?.matches) || dialect.matches)(step.match, event, payload),
    stdin(input, contexts) {
      const [original] = inputs;
      const hasNewInput = input.tool_input !== original?.tool_input;
      const hasNewResult = input.tool_response !== original?.tool_response;
      const withInput = hasNewInput ? dialect.withInput(payload, input.tool_input as HookInput) : payload;
      const rewritten = (hasNewResult && dialect.withResult?.(withInput, input.tool_response ?? null)) || withInput;
      const given = (contexts.length > 0 && dialect.withContext?.(event, rewritten, contexts)) || rewritten;
      return given === payload ? raw : JSON.stringify(given);
    },
    argv: (command, env) => [runtime.shell, '-c', dialect.expand?.(command, env) ?? command],
    read: (output) => ((step.isHosted && runtime.guest) || dialect).read(event, output, payload),
  };
}

export function protocolOf(step: Step, call: HookCall): Protocol {
  const { dialect } = call.runtime;
  return step.usesDialect && dialect ? inDialect(dialect, step, call) : canonical(step, call);
}

/** Whether a hook may take any input of a call. A matcher that fails counts as a match, so that its failure is reported. */
export function mayTake(step: Step, call: HookCall): boolean {
  try {
    return call.inputs.some((input) => protocolOf(step, call).takes(input) !== false);
  } catch {
    return true;
  }
}
