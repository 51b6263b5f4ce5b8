import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import { readSyncMark, saveChains } from '../store/applied.js';
import { type Backup, saveBackup } from '../store/backups.js';
import { commandFor, stateHome } from '../store/scope.js';
import { describeError, isExpected } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { displayPath } from '../support/paths.js';
import type { Change } from './change.js';
import type { Drift } from './drift.js';
import { gitStatus } from './git.js';
import { inspect } from './inspect.js';
import { type FileMemory, type Memory, readMemory } from './memory.js';
import { record } from './record.js';
import { type FileWrite, sameBytes, withScopeLock, writeFiles } from './write.js';

export interface SyncOptions {
  /** Recorded in the backup: the command or event. */
  reason: string;
  /**
   * `all` restores every key. `pins` holds only what is pinned, and respects an undo. `edits` does
   * that, and also applies what has changed in the baseline.
   */
  reach: 'all' | 'pins' | 'edits';
  /** A client may be starting with the old file in hand, and must wait for its reload. */
  underClient?: boolean;
}

export interface SyncResult {
  /** The changes that were written. */
  settled: Change[];
  /** Messages about files that were left alone. */
  problems: string[];
  backup?: Backup;
  /** A backup of a file as it was before another program emptied it. */
  rescued?: Backup;
  repairedAt?: number;
}

type Reach = SyncOptions['reach'];

const WRITE_ATTEMPTS = 3;
const FIGHT_RESTORES = 5;
const FIGHT_WINDOW_MS = 60_000;

const isBaselineEdit = ({ origin, bothMoved }: Change) => origin === 'baseline' || Boolean(bothMoved);

export function dueChanges({ changes, emptied }: Drift, reach: Reach): Change[] {
  const isHeld = ({ pinned, kind }: Change) => pinned || (emptied && kind === 'missing');
  return changes.filter(
    (change) => !change.kept && (reach === 'all' || isHeld(change) || (reach === 'edits' && isBaselineEdit(change))),
  );
}

const recentRestores = (memory: FileMemory | undefined) =>
  (memory?.restoredAt ?? []).filter((time) => Date.now() - time < FIGHT_WINDOW_MS);

const fight = (path: string, scope: Scope) =>
  `${displayPath(path)}: another program keeps undoing hookctl's restore, so hookctl leaves this file alone until the next session start. Stop that program, or keep its values: ${commandFor(scope, 'diff')}`;

const fromGit = (path: string, scope: Scope) =>
  `${displayPath(path)} is as git checked it out, but differs from the baseline. It is left alone until the next session start, so that the work tree stays clean. To restore it now: ${commandFor(scope, 'apply')}`;

/** Those of the files that are as git left them, provided that the baseline is too. */
function leftByGit({ scope, baseline: { file, stamps } }: Plan, files: readonly string[]): string[] {
  const inputs = Object.keys(stamps).filter((path) => stamps[path] !== 'absent');
  const { untouched, modified } = gitStatus(scope.root, [...inputs, ...files]);
  const earlier = readSyncMark(scope)?.stamps ?? {};
  // A layer or template that git does not track is known to be edited by its stamp.
  const isEdited = (path: string) =>
    modified.includes(path) || (!untouched.includes(path) && path in earlier && earlier[path] !== stamps[path]);
  return untouched.includes(file) && !inputs.some(isEdited) ? untouched : [];
}

/** What to write to each file between starts, when hookctl must not fight an undo, another program or git. */
function dueBetweenStarts(plan: Plan, drifts: readonly Drift[], memory: Memory, reach: Reach, problems: string[]) {
  const { scope } = plan;
  const due = new Map<Drift, Change[]>();
  for (const drift of drifts) {
    const { path } = drift.desired;
    const last = memory.files[path];
    const changes = dueChanges(drift, reach);
    if (last && !last.released && !changes.every(isBaselineEdit) && recentRestores(last).length >= FIGHT_RESTORES) {
      last.released = true;
      problems.push(fight(path, scope));
    }
    const allowed = last?.released ? changes.filter((change) => reach === 'edits' && isBaselineEdit(change)) : changes;
    if (allowed.length > 0) due.set(drift, allowed);
  }
  if (due.size === 0 || scope.kind === 'user') return due;

  const untouched = leftByGit(
    plan,
    [...due.keys()].map(({ desired }) => desired.path),
  );
  for (const drift of [...due.keys()].filter(({ desired }) => untouched.includes(desired.path))) {
    due.delete(drift);
    problems.push(fromGit(drift.desired.path, scope));
  }
  return due;
}

/** The write that settles these changes of a file, if that changes a byte of it. */
export function writeFor(drift: Drift, changes: readonly Change[]): FileWrite[] {
  const { desired, bytes: before } = drift;
  const after = changes.length > 0 ? drift.render(changes) : before;
  // Without the `run` script, the entries that call it would take the place of hooks that work.
  const essential = desired.kind === 'own' && !desired.client && !before;
  return sameBytes(after, before) ? [] : [{ path: desired.path, before, after, changes, essential }];
}

function planWrites(
  plan: Plan,
  drifts: readonly Drift[],
  memory: Memory,
  reach: Reach,
  problems: string[],
): FileWrite[] {
  problems.push(...drifts.flatMap(({ problem }) => problem ?? []));
  const due =
    reach === 'all'
      ? drifts.map((drift) => [drift, dueChanges(drift, reach)] as const)
      : dueBetweenStarts(plan, drifts, memory, reach, problems);
  return [...due].flatMap(([drift, changes]) => {
    try {
      return writeFor(drift, changes);
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(describeError(error));
      return [];
    }
  });
}

/** Keeps the last good text of the files that another program emptied, before a write makes hookctl forget it. */
export function rescue(scope: Scope, drifts: readonly Drift[], writes: readonly FileWrite[]): Backup | undefined {
  const copies = drifts.flatMap(({ lost, desired: { path } }) =>
    lost && writes.some((write) => write.path === path) ? { path, bytes: Buffer.from(lost), changes: [] } : [],
  );
  return copies.length > 0 ? saveBackup(scope, 'overwritten', copies) : undefined;
}

/** The `run` script reads this, so that it finds hookctl and Node when neither is on the client's PATH. */
export function recordLocation(): void {
  writePrivate(join(stateHome(), 'location'), `${process.execPath}\n${packageRoot}\n`);
}

/** As `sync`, for a caller that holds the scope's lock. */
export function syncLocked(plan: Plan, { reason, reach, underClient }: SyncOptions): SyncResult {
  const { scope } = plan;
  const memory = readMemory(scope);
  const result: SyncResult = { settled: [], problems: [], repairedAt: readSyncMark(scope)?.repairedAt };
  if (!underClient) recordLocation();
  saveChains(scope, plan.chains);

  for (let attempt = 1; ; attempt++) {
    const problems: string[] = [];
    const drifts = inspect(plan, memory);
    const writes = planWrites(plan, drifts, memory, reach, problems);
    result.rescued ??= rescue(scope, drifts, writes);
    const { written, overtaken, backup, ...failed } = writeFiles(scope, reason, writes);
    result.settled = result.settled.concat(written.flatMap(({ changes }) => changes));
    result.backup = backup ?? result.backup;
    if (written.length > 0 && underClient) result.repairedAt = Date.now();
    for (const { path, changes } of written) {
      const last = memory.files[path];
      if (last && !changes.every(isBaselineEdit)) last.restoredAt = [...recentRestores(last), Date.now()];
    }
    if (overtaken.length > 0 && attempt < WRITE_ATTEMPTS) continue;
    result.problems = [...problems, ...failed.problems, ...overtaken.map(({ path }) => fight(path, scope))];
    const hasProblems = result.problems.length > 0;
    try {
      record(plan, memory, { drifts, written, isFull: reach === 'all', hasProblems, repairedAt: result.repairedAt });
    } catch (error) {
      // What was written must still be reported, with its backup.
      if (!isExpected(error)) throw error;
      result.problems.push(`hookctl could not record what it wrote: ${describeError(error)}`);
    }
    return result;
  }
}

/** Makes the live files agree with a plan, and makes that plan the one that the dispatcher runs. */
export function sync(plan: Plan, options: SyncOptions): SyncResult {
  return withScopeLock(plan.scope, () => syncLocked(plan, options));
}
