import type { ColdCause } from '../model/resident.js';
import { textField } from '../model/verdict.js';
import { type LedgerRecord, type LedgerWriter, openLedger } from '../store/ledger.js';
import { isPruneDue, pruneState } from '../store/prune.js';
import { describeFailure } from '../support/errors.js';
import { monotonicMs, processId, uptimeMs } from '../support/system.js';
import { explainRun } from './explanation.js';
import { type HookCall, senderOf, subjectOf } from './hook-call.js';
import { type StepResult, stderrTail } from './step.js';

/** What HOOKCTL_DEBUG adds to a bug's message. It is for that run alone. */
const STACK = /\n.*\n\s+at .*/s;

/** Writes one dispatch to the ledger. Bookkeeping that fails is reported, and never stops a hook. */
export class Recorder {
  /** The runs so far, in the order that they ended. */
  readonly results: StepResult[] = [];
  private failure: string | undefined;
  private ledger: LedgerWriter | undefined;

  constructor(private readonly call: HookCall) {}

  /** Runs bookkeeping, and remembers its failure instead of throwing it. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.failure ??= describeFailure(error);
      return undefined;
    }
  }

  event(): void {
    const { event, inputs, takenAt, dialectOnly } = this.call;
    // An event that only the client's dialect has is not recorded, since it would set off `never-ran`. Nor is
    // one whose scripts hookctl leaves to their own entries.
    if (dialectOnly || this.call.sender === 'foreign') return;
    const subject = inputs[0] && subjectOf(event, inputs[0]);
    const ms = Math.round(takenAt === undefined ? uptimeMs() : monotonicMs() - takenAt);
    const project = this.call.scope.kind === 'user' ? this.call.project : undefined;
    this.append([{ kind: 'event', ...this.stamp(), subject, ms, pid: processId, project }]);
  }

  /** Who answered a call that was meant for the resident. */
  residentCall(cold?: ColdCause): void {
    this.append([{ kind: 'resident', time: new Date().toISOString(), cold }]);
  }

  run(result: StepResult): void {
    const { step, outcome, ms, evidence, error, malformed, process, notes = [] } = result;
    this.results.push(result);
    const { event, dialectEvent } = this.call;
    const about = { ...this.stamp(), event: (step.usesDialect && dialectEvent) || event, hook: step.id };
    const stderr = error ? stderrTail(process) : undefined;
    const context = Buffer.byteLength(result.verdict.contexts?.join('') ?? '') || undefined;
    const why = this.attempt(() => explainRun(result, this.call));
    this.append([
      {
        kind: 'run',
        ...about,
        outcome,
        ms,
        context,
        async: step.standalone?.async || step.standalone?.asyncRewake ? true : undefined,
        evidence,
        error: error?.replace(STACK, ''),
        stderr,
        malformed,
        ...why,
      },
      ...notes.map((text) => ({ kind: 'note' as const, ...about, text })),
    ]);
  }

  /** An occurrence of the event, which stands for a run of a plugin's hook. */
  pluginRun(hook: string, evidence: Record<string, boolean>): void {
    this.append([{ kind: 'run', ...this.stamp(), hook, outcome: 'ok', ms: 0, evidence }]);
  }

  /** Prunes if it is time. Returns what the user must be told. */
  finish(): string[] {
    const { scope, session } = this.call;
    if (this.ledger && (this.ledger.isNew || isPruneDue(scope))) this.attempt(() => pruneState(scope, session));
    return this.failure ? [`hookctl: the hooks ran, but could not be recorded: ${this.failure}`] : [];
  }

  close(): void {
    this.ledger?.close();
  }

  private stamp() {
    const { session, event, common } = this.call;
    const call = textField(common, 'tool_use_id');
    const turn = (textField(common, 'prompt_id') ?? textField(common, 'turn_id'))?.slice(-8);
    return { time: new Date().toISOString(), session, ...senderOf(this.call), event, call, turn };
  }

  private append(records: LedgerRecord[]): void {
    this.attempt(() => {
      this.ledger ??= openLedger(this.call.scope);
      this.ledger.append(records);
    });
  }
}
