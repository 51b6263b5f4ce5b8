import { isCurrentFile } from '../../clients/profiles.js';
import type { Change } from '../../model/change.js';
import type { Scope } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { toApplied } from '../../plan/compile.js';
import { readApplied, readFileStates, savePlan } from '../../store/applied.js';
import { type Backup, saveBackup } from '../../store/backups.js';
import { isInForce, unfinishedEject } from '../../store/ejection.js';
import type { FileStates } from '../../store/file-states.js';
import { recordLocation } from '../../store/location.js';
import { withScopeLock } from '../../store/lock.js';
import { planFile } from '../../store/plan.js';
import { describeError, isExpected } from '../../support/errors.js';
import type { Drift } from '../compare/drift.js';
import { inspect } from '../compare/inspect.js';
import { withWholeConnections } from '../compare/withhold.js';
import { type FileWrite, permittedWrites, sameBytes, writeFiles } from '../write/write.js';
import { excludeFromGit } from './git-exclude.js';
import { type GuardChanges, guardChanges } from './loosening.js';
import type { SyncMode } from './pending.js';
import { isBaselineEdit, pendingBetweenStarts, pendingChanges, recentRestores, writeConflict } from './pending.js';
import { recordState, toldId } from './record-state.js';

export interface SyncOptions {
  /** Recorded in the backup: the command or event. */
  reason: string;
  mode: SyncMode;
  /** A client may be starting with the old file in hand, and must wait for its reload. */
  underClient?: boolean;
  /** The dispatcher goes on with the plan that it has. */
  keepsPlan?: boolean;
  /** Other profiles are left as they are, since their own sessions may be running. */
  currentProfileOnly?: boolean;
  /** The user did not ask for this sync, so it does nothing once the baseline has been ejected. */
  isAutomatic?: boolean;
  /** The user has agreed that their credentials go to the baseline's new endpoints. */
  mayExpose?: boolean;
}

export interface SyncResult {
  /** The changes that were written. */
  applied: Change[];
  /** Messages about files that were left alone. */
  problems: string[];
  /** The changes that are withheld, and that the user has not been told of. */
  withheld?: Change[];
  guards?: GuardChanges;
  backup?: Backup;
  /** A backup of a file as it was before another program emptied it. */
  overwrittenBackup?: Backup;
  repairedAt?: number;
}

const WRITE_ATTEMPTS = 3;

/** The write that applies these changes of a file, if that changes a byte of it. `earlier` are written along with it. */
export function writeFor(drift: Drift, chosen: readonly Change[], earlier: readonly FileWrite[] = []): FileWrite[] {
  const changes = withWholeConnections(chosen, drift.changes).filter(({ withheld }) => !withheld);
  const { desired, bytes: before, isLock } = drift;
  const along = isLock && new Set(earlier.flatMap((write) => write.changes));
  const after = changes.length > 0 ? drift.render(changes, along) : before;
  // Without the `run` script, the entries that call it would take the place of hooks that work.
  const essential = desired.kind === 'own' && !desired.client && !before;
  return sameBytes(after, before) ? [] : [{ path: desired.path, before, after, changes, essential, dependent: isLock }];
}

async function planWrites(
  plan: Plan,
  drifts: readonly Drift[],
  states: FileStates,
  mode: SyncMode,
  problems: string[],
): Promise<FileWrite[]> {
  problems.push(...drifts.flatMap(({ problem }) => problem ?? []));
  const pending =
    mode === 'all'
      ? drifts.map((drift) => [drift, pendingChanges(drift, mode)] as const)
      : await pendingBetweenStarts(plan, drifts, states, mode, problems);
  const writes: FileWrite[] = [];
  for (const [drift, changes] of pending) {
    try {
      writes.push(...writeFor(drift, changes, writes));
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(describeError(error));
    }
  }
  return writes;
}

/** Keeps the last good text of the files that another program emptied, before a write makes hookctl forget it. */
export function backUpOverwritten(
  scope: Scope,
  drifts: readonly Drift[],
  writes: readonly FileWrite[],
): Backup | undefined {
  const copies = drifts.flatMap(({ lost, desired: { path } }) =>
    lost && writes.some((write) => write.path === path) ? { path, bytes: Buffer.from(lost), changes: [] } : [],
  );
  return copies.length > 0 ? saveBackup(scope, 'overwritten', copies) : undefined;
}

/** What a full sync would change, and what would stand in its way. Every file is rendered, and none is written. */
export async function previewSync(plan: Plan, states: FileStates = readFileStates(plan.scope), mayExpose = false) {
  const problems: string[] = [];
  planFile(plan.scope).open();
  const drifts = await inspect(plan, states, mayExpose);
  const writes = await planWrites(plan, drifts, states, 'all', problems);
  await permittedWrites(plan.scope, writes, problems);
  const withheld = drifts.flatMap(({ changes }) => changes.filter((change) => change.withheld));
  return { changes: writes.flatMap(({ changes }) => changes), problems, withheld };
}

/** As `sync`, for a caller that holds the scope's lock. */
export async function syncLocked(plan: Plan, options: SyncOptions): Promise<SyncResult> {
  const { scope } = plan;
  const { reason, mode, underClient, keepsPlan, currentProfileOnly, isAutomatic } = options;
  if (isAutomatic && !isInForce(scope)) return { applied: [], problems: unfinishedEject(scope) };
  const { plan: earlier, mark, ...states } = readApplied(scope);
  const result: SyncResult = { applied: [], problems: [], repairedAt: mark?.repairedAt };
  if (!keepsPlan) result.guards = guardChanges(earlier?.chains ?? {}, plan.chains);
  if (!underClient) recordLocation();
  if (!keepsPlan) savePlan(scope, toApplied(plan));

  for (let attempt = 1; ; attempt++) {
    const problems: string[] = [];
    const all = await inspect(plan, states, options.mayExpose);
    const postponed = all.filter(
      (drift) =>
        currentProfileOnly &&
        plan.files.includes(drift.desired) &&
        !isCurrentFile(drift.desired) &&
        (drift.problem || pendingChanges(drift, 'all').length > 0),
    );
    const drifts = all.filter((drift) => !postponed.includes(drift));
    const writes = await planWrites(plan, drifts, states, mode, problems);
    result.overwrittenBackup ??= backUpOverwritten(scope, drifts, writes);
    const { written, overtaken, backup, ...failed } = await writeFiles(scope, reason, writes);
    result.applied = result.applied.concat(written.flatMap(({ changes }) => changes));
    result.backup = backup ?? result.backup;
    if (written.length > 0 && underClient) result.repairedAt = Date.now();
    for (const { path, changes } of written) {
      const last = states.files[path];
      if (last && !changes.every(isBaselineEdit)) last.restoredAt = [...recentRestores(last), Date.now()];
    }
    if (overtaken.length > 0 && attempt < WRITE_ATTEMPTS) continue;
    result.problems = [...problems, ...failed.problems, ...overtaken.map(({ path }) => writeConflict(path, scope))];
    result.withheld = drifts
      .flatMap(({ changes }) => changes)
      .filter(
        (change) => change.withheld && !(isAutomatic && states.files[change.file]?.told?.includes(toldId(change))),
      );
    const hasProblems = result.problems.length > 0;
    try {
      for (const { kind, path } of plan.files) {
        const isWritten = written.some((write) => write.path === path && write.after);
        if (kind === 'overrides' && isWritten && toApplied(plan).subfolders) await excludeFromGit(scope.root, path);
      }
      recordState(plan, states, {
        drifts,
        postponed,
        written,
        isFull: mode === 'all',
        hasProblems,
        hasTold: true,
        repairedAt: result.repairedAt,
      });
    } catch (error) {
      // What was written must still be reported, with its backup.
      if (!isExpected(error)) throw error;
      result.problems.push(`What was written could not be recorded: ${describeError(error)}`);
    }
    return result;
  }
}

/** Makes the live files agree with a plan, and makes that plan the one that the dispatcher runs. */
export function sync(plan: Plan, options: SyncOptions): Promise<SyncResult> {
  return withScopeLock(plan.scope, () => syncLocked(plan, options));
}
