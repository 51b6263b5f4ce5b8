import { readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { readChains, saveChains } from '../store/applied.js';
import { type Backup, copyPath, listBackups, readBackup, readCopy } from '../store/backups.js';
import { commandFor } from '../store/scope.js';
import { isExpected, UserError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { readMemory, saveMemory } from './memory.js';
import { isThere, moveAside } from './move.js';
import type { Survey } from './promote.js';
import { appliedPart } from './record.js';
import { revert } from './revert.js';
import { takeSurvey } from './settle.js';
import { dueChanges } from './sync.js';
import { type FileWrite, sameBytes, withScopeLock, writeOrThrow } from './write.js';

export interface UndoResult {
  undone: Backup;
  /** What was put back, and what was removed because the write had created it. */
  files: { path: string; removed: boolean }[];
  /** Files in which a later edit had to give way. */
  overwritten: string[];
  /** Whether the live files now differ from the baseline, so that the next start changes them again. */
  isTemporary: boolean;
  problems: string[];
  /** Undoing this one undoes the undo. */
  backup?: Backup;
}

function findBackup(scope: Scope, id: string | undefined): Backup {
  const backup = id === undefined ? listBackups(scope, 10)[0] : readBackup(scope, id);
  if (backup) return backup;
  if (id === undefined) throw new UserError('There is nothing to undo: hookctl has replaced nothing here.');
  throw new UserError(`There is no backup ${id}. \`${commandFor(scope, 'undo --list')}\` shows them.`);
}

/** An undo must work while the baseline is broken or gone. */
function trySurvey(scope: Scope): Survey | undefined {
  try {
    return takeSurvey(scope);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Takes the old baseline up again. What it no longer names was promoted, not retired, so it must stay live. */
function reapply(scope: Scope, earlier: Survey | undefined): void {
  const plan = trySurvey(scope)?.plan;
  if (!plan || !readChains(scope)) return;
  saveChains(scope, plan.chains);
  const memory = readMemory(scope);
  for (const desired of plan.files) {
    const last = memory.files[desired.path];
    const pending = earlier?.drifts.find((drift) => drift.desired.path === desired.path)?.changes ?? [];
    memory.files[desired.path] = { ...last, applied: appliedPart(desired, last?.applied, pending) };
  }
  saveMemory(scope, memory);
}

/** Keeps a running session from restoring what was just put back. True when there is anything to restore. */
function release(scope: Scope, paths: readonly string[]): boolean {
  const drifts = trySurvey(scope)?.drifts;
  const memory = readMemory(scope);
  for (const path of paths) {
    const [last, drift] = [memory.files[path], drifts?.find(({ desired }) => desired.path === path)];
    if (last) last.released = !drift || dueChanges(drift, 'pins').length > 0 || undefined;
  }
  saveMemory(scope, memory);
  return Boolean(drifts?.some((drift) => paths.includes(drift.desired.path) && dueChanges(drift, 'all').length > 0));
}

function undoMoves(scope: Scope, undone: Backup): UndoResult {
  const sources = new Map(
    undone.files.flatMap(({ path, copy }) => (copy ? [[path, copyPath(scope, undone, copy)] as const] : [])),
  );
  // What a killed or failed move never took is still in its place.
  const paths = undone.files.map(({ path }) => path).filter((path) => isThere(sources.get(path) ?? path));
  const overwritten = paths.filter((path) => sources.has(path) && isThere(path));
  const { backup, problems } = moveAside(scope, `undo ${undone.id}`, paths, sources);
  const files = paths.map((path) => ({ path, removed: !sources.has(path) }));
  return { undone, files, overwritten, isTemporary: undone.reason === 'clear', problems, backup };
}

function undoWrites(scope: Scope, undone: Backup): UndoResult {
  const overwritten: string[] = [];
  const writes = undone.files.flatMap(({ path, copy, size, wrote = null, mode }): FileWrite[] => {
    const now = readBytes(path);
    const [before, written] = [{ copy, size }, { copy: wrote }].map((file) => readCopy(scope, undone, file));
    const { bytes, isWhole } = revert(path, { before, written, now });
    const changedMode = before && sameBytes(before, written) && mode !== statOf(path)?.mode;
    if (sameBytes(bytes, now) && !changedMode) return [];
    if (!isWhole) overwritten.push(path);
    return [{ path, before: now, after: bytes, mode: now && !changedMode ? undefined : mode, changes: [] }];
  });
  const earlier = trySurvey(scope);
  // In reverse, so that nothing is removed while an entry still calls it.
  const backup = writeOrThrow(scope, `undo ${undone.id}`, writes.toReversed());
  const paths = writes.map(({ path }) => path);
  if (paths.some((path) => path in (earlier?.plan.baseline.stamps ?? {}))) reapply(scope, earlier);
  const files = writes.map(({ path, after }) => ({ path, removed: !after }));
  return { undone, files, overwritten, isTemporary: paths.length > 0 && release(scope, paths), problems: [], backup };
}

/** Puts back what one write replaced: the latest, without an id. */
export function undo(scope: Scope, id?: string): UndoResult {
  return withScopeLock(scope, () => {
    const undone = findBackup(scope, id);
    return undone.moved ? undoMoves(scope, undone) : undoWrites(scope, undone);
  });
}
