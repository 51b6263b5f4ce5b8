import { namesRunScript } from '../../clients/common/entry-text.js';
import { readBytes } from '../../formats/read.js';
import type { Scope } from '../../model/plan.js';
import { type Plan, toApplied } from '../../plan/compile.js';
import { lockPath } from '../../plan/lock/lock-file.js';
import { refuseNewerFiles } from '../../plan/run-files.js';
import { appliedPlan, readFileStates, savePlan, updateApplied } from '../../store/applied.js';
import { type Backup, copyPath, readCopy, requireBackup } from '../../store/backups.js';
import { withScopeLock } from '../../store/lock.js';
import { commandFor } from '../../store/scope.js';
import { isExpected, UserError } from '../../support/errors.js';
import { statOf } from '../../support/files.js';
import { join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { pendingChanges } from '../apply/pending.js';
import { appliedPart } from '../apply/record-state.js';
import type { Comparison } from '../compare/comparison.js';
import { compareScope } from '../compare/comparison.js';
import { revertLock } from '../lock/inspect-lock.js';
import { isThere, moveAside } from '../write/move.js';
import { type FileWrite, sameBytes, writeOrThrow } from '../write/write.js';
import { keepingConnections } from './keep-connections.js';
import { revert } from './revert.js';

export interface UndoResult {
  undone: Backup;
  /** What was put back, and what was removed because the write had created it. */
  files: { path: string; removed: boolean }[];
  /** Files in which a later edit had to give way. */
  overwritten: string[];
  /** Whether the live files now differ from the baseline, so that the next start changes them again. */
  isTemporary: boolean;
  problems: string[];
  /** What was left as it is on purpose. */
  notes?: string[];
  /** Undoing this one undoes the undo. */
  backup?: Backup;
}

/** An undo must work while the baseline is broken or gone. */
async function tryCompare(scope: Scope): Promise<Comparison | undefined> {
  try {
    return await compareScope(scope);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Takes the old baseline up again. What it no longer names was promoted, not retired, so it must stay live. */
async function reapply(scope: Scope, earlier: Comparison | undefined): Promise<void> {
  const plan = (await tryCompare(scope))?.plan;
  if (!plan || !appliedPlan(scope)) return;
  savePlan(scope, toApplied(plan));
  const states = readFileStates(scope);
  for (const desired of plan.files) {
    const last = states.files[desired.path];
    const pending = earlier?.drifts.find((drift) => drift.desired.path === desired.path)?.changes ?? [];
    states.files[desired.path] = { ...last, applied: appliedPart(desired, last?.applied, pending) };
  }
  // A client that an undone `init` added has its files back, and none of their entries is hookctl's to retire.
  for (const { kind, path } of earlier?.plan.files ?? []) {
    const isDropped = kind === 'data' && !plan.files.some((file) => file.path === path);
    if (isDropped && !namesRunScript(readBytes(path))) delete states.files[path];
  }
  updateApplied(scope, states);
}

/** Keeps a running session from restoring what was just put back. True when there is anything to restore. */
async function suspendRestores(scope: Scope, paths: readonly string[]): Promise<boolean> {
  const drifts = (await tryCompare(scope))?.drifts;
  const states = readFileStates(scope);
  for (const path of paths) {
    const [last, drift] = [states.files[path], drifts?.find(({ desired }) => desired.path === path)];
    if (last) last.suspended = !drift || pendingChanges(drift, 'pins').length > 0 || undefined;
  }
  updateApplied(scope, states);
  return Boolean(
    drifts?.some((drift) => paths.includes(drift.desired.path) && pendingChanges(drift, 'all').length > 0),
  );
}

async function undoMoves(scope: Scope, undone: Backup): Promise<UndoResult> {
  const sources = new Map(
    undone.files.flatMap(({ path, copy }) => (copy ? [[path, copyPath(scope, undone, copy)] as const] : [])),
  );
  // What a killed or failed move never took is still in its place.
  const paths = undone.files.map(({ path }) => path).filter((path) => isThere(sources.get(path) ?? path));
  const overwritten = paths.filter((path) => sources.has(path) && isThere(path));
  const { backup, problems } = await moveAside(scope, `undo ${undone.id}`, paths, sources);
  const files = paths.map((path) => ({ path, removed: !sources.has(path) }));
  return { undone, files, overwritten, isTemporary: undone.reason === 'clear', problems, backup };
}

/** An entry that a later write added would outlast the `run` script, and then fail or deny its calls. */
function checkRunStays(scope: Scope, writes: readonly FileWrite[], plan: Plan | undefined): void {
  const after = new Map(writes.map((write) => [write.path, write.after]));
  const run = join(scope.folder, 'run');
  if (!after.has(run) || after.get(run)) return;
  const caller = plan?.files.find(
    ({ kind, client, path }) =>
      kind === 'data' && client && namesRunScript(after.has(path) ? after.get(path) : readBytes(path)),
  );
  if (caller)
    throw new UserError(
      `this file would still call the run script, which the undo removes. Undo the later changes first, or run: ${commandFor(scope, 'eject')}`,
      { file: caller.path },
    );
}

async function undoWrites(scope: Scope, undone: Backup): Promise<UndoResult> {
  // It is rewritten below, so one that must stay as it is stops the undo before anything changes.
  const states = readFileStates(scope);
  const overwritten: string[] = [];
  const notes: string[] = [];
  const writes = undone.files.flatMap(({ path, copy, size, wrote = null, mode }): FileWrite[] => {
    const now = readBytes(path);
    const [before, written] = [{ copy, size }, { copy: wrote }].map((file) => readCopy(scope, undone, file));
    const { bytes: next, isWhole } =
      path === lockPath(scope)
        ? { bytes: revertLock(path, before, written, now), isWhole: true }
        : revert(path, { before, written, now });
    const paired = keepingConnections(states.files[path], { before, written, now, next });
    const bytes = paired ?? next;
    if (paired)
      notes.push(
        `${displayPath(path)} keeps its present endpoint and credential, because the old value of one would be used with the new value of the other.`,
      );
    const changedMode = before && sameBytes(before, written) && mode !== statOf(path)?.mode;
    if (sameBytes(bytes, now) && !changedMode) return [];
    if (!isWhole) overwritten.push(path);
    return [{ path, before: now, after: bytes, mode: now && !changedMode ? undefined : mode, changes: [] }];
  });
  const earlier = await tryCompare(scope);
  checkRunStays(scope, writes, earlier?.plan);
  // In reverse, so that nothing is removed while an entry still calls it.
  const backup = await writeOrThrow(scope, `undo ${undone.id}`, writes.toReversed());
  const paths = writes.map(({ path }) => path);
  if (paths.some((path) => path in (earlier?.plan.baseline.stamps ?? {}))) await reapply(scope, earlier);
  const files = writes.map(({ path, after }) => ({ path, removed: !after }));
  return {
    undone,
    files,
    overwritten,
    isTemporary: paths.length > 0 && (await suspendRestores(scope, paths)),
    problems: [],
    notes,
    backup,
  };
}

/** Puts back what one write replaced: the latest, without an id. */
export function undo(scope: Scope, id?: string): Promise<UndoResult> {
  return withScopeLock(scope, () => {
    refuseNewerFiles(scope);
    const undone = requireBackup(scope, id);
    return undone.moved ? undoMoves(scope, undone) : undoWrites(scope, undone);
  });
}
