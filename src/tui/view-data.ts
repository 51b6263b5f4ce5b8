import { RECORDING_CLIENTS } from '../clients/hook-records.js';
import type { Finding } from '../doctor/finding.js';
import type { FoundHook } from '../doctor/hooks.js';
import type { HookStatus } from '../evidence/hook-status.js';
import type { BlockedRun } from '../history/blocks.js';
import type { Ledger, RunHistory } from '../history/recorded.js';
import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { sessionsOf } from '../records/tallies.js';
import { backupsFolder } from '../store/backups.js';
import { ledgerFolder, segments } from '../store/ledger.js';
import { describeError, isExpected } from '../support/errors.js';
import { type Stamps, stampsOf } from '../support/files.js';
import { join } from '../support/path.js';
import type { Comparison } from '../sync/compare/comparison.js';

type ValueOrProblem<T> = { value: T } | { problem: string };

/** What the Hooks and Doctor views show. */
export interface HealthReport {
  hooks: ValueOrProblem<HookStatus[]>;
  findings: ValueOrProblem<Finding[]>;
  /** The clients' records are matched with these. */
  found: FoundHook[];
}

/** What the views' lists are made from. */
export interface ViewData {
  comparison: Comparison;
  /** Why the baseline cannot be loaded now. The comparison is then the last good one. */
  broken?: string;
  /** Absent at first, because the first frame does not wait for the checks. */
  health?: HealthReport;
  /** The blocks whose details the Sessions view has shown. */
  explained: Map<string, BlockedRun[]>;
  /** What the Sessions view has read so far. */
  past?: { history: RunHistory; ledgers: Ledger[] };
}

async function valueOrProblem<T>(read: () => Promise<T>): Promise<ValueOrProblem<T>> {
  try {
    return { value: await read() };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { problem: describeError(error) };
  }
}

export async function readHealth(plan: Plan): Promise<HealthReport> {
  const [{ allHooks }, { diagnose }] = await Promise.all([
    import('../doctor/all-hooks.js'),
    import('../doctor/diagnose.js'),
  ]);
  const all = await valueOrProblem(() => allHooks(plan.scope, { plan }));
  return {
    hooks: 'value' in all ? { value: all.value.hooks } : all,
    found: 'value' in all ? all.value.found : [],
    findings: await valueOrProblem(async () => (await diagnose(plan.scope)).findings),
  };
}

/** Stamps that change with each backup and each run of a hook. */
export function recordStamps(scope: Scope): Stamps {
  const newest = segments(scope).at(-1);
  const ledger = ledgerFolder(scope);
  const transcripts = sessionsOf(RECORDING_CLIENTS, scope)
    .slice(0, 1)
    .flatMap(({ folder, path }) => [folder, path]);
  return stampsOf([backupsFolder(scope), ledger, ...(newest ? [join(ledger, newest)] : []), ...transcripts]);
}
