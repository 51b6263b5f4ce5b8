// Parses the runs of hooks from the text in Claude Code's transcripts.

import { asEvent, type EventName, isToolEvent } from '../../model/events.js';
import { callsHookctl, readFallback } from '../../model/registration.js';
import { relayedIn } from '../../model/relayed-output.js';
import { textField } from '../../model/verdict.js';
import { isObject, type Json, type JsonObject } from '../../support/json.js';
import { readOutput } from '../canonical/output.js';
import type { ClientRun, Clues } from '../types/hook-records.js';

type Occasion = Pick<ClientRun, 'time' | 'event' | 'subject' | 'call'>;
type RunResult = Omit<ClientRun, 'kind' | keyof Occasion>;

const FAILURE_LEAD = /^Failed with non-blocking status code: (No stderr output$)?/;
const CANNOT_START = 'Error occurred while executing hook command';
const FAILED_CLOSED = /^(failed|timed out)[^\n]*; blocking because onFailure[^\n]*\n?(No stderr output)?/;
/** A reason of the hook's own may start with a word in brackets too. */
const LABELLED = /^\[((?=[^\]]*[ ./]).*?)\]: (.*)$/s;
const PLUGIN_NOTE = /\s*This hook comes from the (\S+) plugin\.\s*$/;

const numberIn = (value: Json | undefined) => (typeof value === 'number' ? value : undefined);

/** Undefined for an entry of hookctl's that does not stand for a single hook. */
function cluesOf(label: string | undefined): Clues | undefined {
  if (!label?.includes('hookctl/run')) return { label };
  const entry = { event: '', handler: { command: label } };
  if (!callsHookctl(entry)) return { label };
  const hook = readFallback(entry)?.id ?? / --hook ([^\s;]+)/.exec(label)?.[1];
  return hook ? { hook } : undefined;
}

// A gigabyte has millions of records, and spreading their fields took a tenth of the reading time. So these two
// functions assign them.
function withClues(label: string | undefined, more: Clues, result: Omit<RunResult, 'clues'>): RunResult[] {
  const clues = cluesOf(label);
  return clues ? [Object.assign(result, { clues: Object.assign(more, clues) })] : [];
}

const asRuns = (at: Occasion, results: readonly RunResult[]) =>
  results.map((result): ClientRun => Object.assign(result, at, { kind: 'run' as const }));

const exitedWith = (code: number) => `it exited with code ${code}`;

/** A block as the model received it: `[COMMAND]: REASON` after exit 2, and the reason alone after a JSON reply. */
function block(event: EventName, text: string, known?: string): RunResult[] {
  const isLabelled = known === undefined || text.startsWith(`[${known}]: `);
  const [, label = known, rest = text] = (isLabelled && LABELLED.exec(text)) || [];
  const reason = rest.replace(PLUGIN_NOTE, '').trim();
  const more = { plugin: PLUGIN_NOTE.exec(rest)?.[1] };
  const failure = FAILED_CLOSED.exec(reason);
  const stderr = rest === text ? undefined : reason.replace(FAILED_CLOSED, '');
  const error = failure
    ? `it ${failure[1] === 'failed' ? 'ended with an error' : 'timed out'}, which blocks`
    : stderr && readOutput(event, { code: 2, stdout: '', stderr }, {}).error;
  const outcome = failure?.[1] === 'timed out' ? 'timeout' : error ? 'failed' : 'blocked';
  return withClues(label, more, { outcome, ruling: 'deny', reason, stderr, error: error || undefined });
}

function failure(attachment: JsonObject): RunResult[] {
  const label = textField(attachment, 'command');
  const code = numberIn(attachment.exitCode);
  const stderr = (textField(attachment, 'stderr') ?? '').replace(FAILURE_LEAD, '').replace(`[${label}]: `, '');
  const [, flaw] = /^Hook JSON output validation failed\W*(.*)/.exec(stderr) ?? [];
  const clues: Clues = {
    plugin: /, (\S+) plugin\]/.exec(textField(attachment, 'ending') ?? '')?.[1],
    path: label?.includes('CLAUDE_PLUGIN_ROOT')
      ? /(?:^|[\s"'(])(\/[^\s:"')]+\/[^\s:"')]+)/.exec(stderr)?.[1]
      : undefined,
    kind: label === undefined && !code ? 'no command' : undefined,
  };
  return withClues(label, clues, {
    outcome: 'failed',
    ms: numberIn(attachment.durationMs),
    isToldOnce: stderr.startsWith(CANNOT_START) || undefined,
    error: flaw !== undefined ? 'its reply is not valid' : code ? exitedWith(code) : 'it ended with an error',
    stdout: textField(attachment, 'stdout'),
    stderr: flaw ?? stderr,
  });
}

function success(event: EventName, attachment: JsonObject): RunResult[] {
  const [stdout = '', stderr = ''] = [textField(attachment, 'stdout'), textField(attachment, 'stderr')];
  const relayed = relayedIn(stderr).map(
    ({ hook, ...output }): RunResult => ({ ...output, clues: { hook }, outcome: 'ok' }),
  );
  if (relayed.length > 0) return relayed;
  const { decision, halt, reasons } = readOutput(event, { code: 0, stdout, stderr }, {}).verdict;
  const ruling = halt || decision === 'deny' ? 'deny' : decision === 'ask' ? 'ask' : undefined;
  const reason = ruling && (halt ?? reasons)?.join('\n');
  const ms = numberIn(attachment.durationMs);
  return withClues(textField(attachment, 'command'), {}, { outcome: 'ok', ms, stdout, stderr, ruling, reason });
}

/** After a tool call, the record does not say whether the user or the time limit ended the hook, nor which hook it was. */
function cancellation(attachment: JsonObject, sinceCallMs: number | undefined): RunResult[] {
  const label = textField(attachment, 'command');
  const ms = numberIn(attachment.durationMs);
  const withinMs = numberIn(attachment.timeoutMs) ?? ms ?? (sinceCallMs && Math.floor(sinceCallMs / 500) * 500 + 499);
  if (label === undefined ? !withinMs : attachment.timedOut !== true) return [];
  return withClues(label, { withinMs }, { outcome: 'timeout', ms, error: 'it timed out' });
}

function lateReply(attachment: JsonObject): RunResult[] {
  const code = numberIn(attachment.exitCode) ?? 0;
  // With exit 2, an async hook wakes the model.
  const outcome = code === 0 ? 'ok' : code === 2 ? 'blocked' : 'failed';
  return withClues(
    textField(attachment, 'command'),
    { kind: 'async' },
    {
      outcome,
      error: outcome === 'failed' ? exitedWith(code) : undefined,
      stdout: textField(attachment, 'stdout'),
      stderr: textField(attachment, 'stderr'),
    },
  );
}

function resultsIn(event: EventName, attachment: JsonObject, sinceCallMs: number | undefined): RunResult[] {
  const { type, blockingError: blocking } = attachment;
  if (type === 'hook_success') return success(event, attachment);
  if (type === 'hook_non_blocking_error') return failure(attachment);
  if (type === 'hook_cancelled') return cancellation(attachment, sinceCallMs);
  if (type === 'async_hook_response') return lateReply(attachment);
  if (type !== 'hook_blocking_error' || !isObject(blocking)) return [];
  return block(event, textField(blocking, 'blockingError') ?? '', textField(blocking, 'command'));
}

/** `calledAt` is when the model made the tool call that the attachment belongs to. */
export function runsInAttachment(attachment: JsonObject, time: number, calledAt: number | undefined): ClientRun[] {
  const event = asEvent(String(attachment.hookEvent));
  const subject = /:(.+)/.exec(textField(attachment, 'hookName') ?? '')?.[1];
  const call = isToolEvent(event) ? textField(attachment, 'toolUseID') : undefined;
  return asRuns({ time, event, subject, call }, resultsIn(event, attachment, calledAt && time - calledAt));
}

export const blockedRuns = (at: Occasion, text: string) => asRuns(at, block(at.event, text));

export const silentRuns = (at: Occasion, label: string, ms: number) =>
  asRuns(at, withClues(label, {}, { outcome: 'ok', ms }));

/** The hooks around a compaction are recorded only in the output of /compact. */
export function compactionRuns(text: string, time: number): ClientRun[] {
  const reports = text.matchAll(/\b(P(?:re|ost)Compact) \[(.*?)\] (completed successfully|failed)(?:: ([^\n<]*))?/g);
  return [...reports].flatMap(([, event = '', label, word, output]) =>
    asRuns(
      { time, event: asEvent(event), subject: 'manual' },
      word === 'failed'
        ? withClues(label, {}, { outcome: 'failed', error: 'it ended with an error', stderr: output })
        : withClues(label, {}, { outcome: 'ok', stdout: output }),
    ),
  );
}
