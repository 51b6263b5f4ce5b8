import { type LedgerRecord, type LedgerWriter, openLedger } from '../store/ledger.js';
import { pruneState } from '../store/prune.js';
import { describeError } from '../support/errors.js';
import { type Occasion, subjectOf } from './occasion.js';
import { type StepResult, stderrTail } from './step.js';

/** Writes one dispatch to the ledger. Bookkeeping that fails is reported, and never stops a hook. */
export class Journal {
  private failure: string | undefined;
  private ledger: LedgerWriter | undefined;

  constructor(private readonly occasion: Occasion) {}

  /** Runs bookkeeping, and remembers its failure instead of throwing it. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.failure ??= describeError(error);
      return undefined;
    }
  }

  event(): void {
    const { event, inputs } = this.occasion;
    this.append([{ kind: 'event', ...this.stamp(), subject: inputs[0] && subjectOf(event, inputs[0]) }]);
  }

  run({ step, outcome, ms, evidence, error, malformed, process, notes = [] }: StepResult): void {
    const about = { ...this.stamp(), hook: step.id };
    const stderr = error ? stderrTail(process) : undefined;
    this.append([
      { kind: 'run', ...about, outcome, ms, evidence, error, stderr, malformed },
      ...notes.map((text) => ({ kind: 'note' as const, ...about, text })),
    ]);
  }

  /** Prunes if it is time. Returns what the user must be told. */
  close(): string[] {
    this.ledger?.close();
    if (this.ledger?.isNew) this.attempt(() => pruneState(this.occasion.scope));
    return this.failure ? [`hookctl: the hooks ran, but could not be recorded: ${this.failure}`] : [];
  }

  private stamp() {
    const { session, client, event } = this.occasion;
    return { time: new Date().toISOString(), session, client, event };
  }

  private append(records: LedgerRecord[]): void {
    this.attempt(() => {
      this.ledger ??= openLedger(this.occasion.scope);
      this.ledger.append(records);
    });
  }
}
