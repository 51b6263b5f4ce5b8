import { baselineCandidates, findBaseline } from '../baseline/find.js';
import { RECORDING_CLIENTS } from '../clients/hook-records.js';
import { CLIENTS } from '../clients/index.js';
import type { Finding } from '../doctor/finding.js';
import { type FoundHook, scriptsOf } from '../doctor/hooks.js';
import type { HookStatus } from '../evidence/hook-status.js';
import type { BlockedRun } from '../history/blocks.js';
import type { Ledger, RunHistory } from '../history/recorded.js';
import type { SessionTitles } from '../history/titles.js';
import type { Scope } from '../model/plan.js';
import { sessionsOf } from '../records/tallies.js';
import { backupsFolder } from '../store/backups.js';
import { isEjected } from '../store/ejection.js';
import { ledgerFolder, segments } from '../store/ledger.js';
import { scopesOf } from '../store/scope.js';
import { describeError, isExpected } from '../support/errors.js';
import { type Stamps, stampsOf } from '../support/files.js';
import { join } from '../support/path.js';
import { type Comparison, compareScope } from '../sync/compare/comparison.js';

type ValueOrProblem<T> = { value: T } | { problem: string };

/** What the Hooks and Doctor views show. */
export interface HealthReport {
  hooks: ValueOrProblem<HookStatus[]>;
  findings: ValueOrProblem<Finding[]>;
  /** The clients' records are matched with these. */
  found: FoundHook[];
  /** A message for each file whose hooks are missing from the list. */
  unread: string[];
}

/** What the views' lists are made from. */
export interface ViewData {
  scope: Scope;
  /** Absent where there is no baseline, and while it has never loaded. */
  comparison?: Comparison;
  /** Why the baseline cannot be loaded now. The comparison is then the last good one. */
  broken?: string;
  /** Absent at first, because the first frame does not wait for the checks. */
  health?: HealthReport;
  /** The blocks whose details the Sessions view has shown. */
  explained: Map<string, BlockedRun[]>;
  /** What the Sessions view has read so far. */
  past?: { history: RunHistory; ledgers: Ledger[]; titles: SessionTitles };
}

async function valueOrProblem<T>(read: () => Promise<T>): Promise<ValueOrProblem<T>> {
  try {
    return { value: await read() };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { problem: describeError(error) };
  }
}

/** A baseline that cannot be loaded gives no `comparison` key, so that the last good one stays. */
export async function readBaseline(scope: Scope): Promise<Pick<ViewData, 'comparison' | 'broken'>> {
  const read = await valueOrProblem(async () => (findBaseline(scope) ? compareScope(scope) : undefined));
  return 'value' in read ? { comparison: read.value, broken: undefined } : { broken: read.problem };
}

export async function readHealth({ scope, comparison }: ViewData): Promise<HealthReport> {
  const [{ allHooks }, { diagnose }] = await Promise.all([
    import('../doctor/all-hooks.js'),
    import('../doctor/diagnose.js'),
  ]);
  const all = await valueOrProblem(() => allHooks(scope, { plan: isEjected(scope) ? undefined : comparison?.plan }));
  return {
    hooks: 'value' in all ? { value: all.value.hooks } : all,
    found: 'value' in all ? all.value.found : [],
    unread: 'value' in all ? all.value.problems : [],
    findings: await valueOrProblem(async () => (await diagnose(scope)).findings),
  };
}

/** The files that hooks come from or may come from, and their scripts. */
export function hookFiles({ scope, health }: ViewData): string[] {
  const settings = scopesOf(scope).flatMap((each) => [
    ...baselineCandidates(each),
    ...Object.values(CLIENTS).flatMap((client) =>
      Object.values(client.files(each)).flatMap((file) => file?.path ?? []),
    ),
  ]);
  return [...settings, ...(health?.found ?? []).flatMap((hook) => [hook.entryFile, ...scriptsOf(hook)])];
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
