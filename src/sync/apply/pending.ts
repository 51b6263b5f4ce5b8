// Which of a file's changes a sync writes, and which it leaves.

import type { Change } from '../../model/change.js';
import type { Scope } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { readSyncMark } from '../../store/applied.js';
import type { FileState, FileStates } from '../../store/file-states.js';
import { commandFor } from '../../store/scope.js';
import { gitStatus } from '../../support/git.js';
import { displayPath } from '../../support/paths.js';
import type { Drift } from '../compare/drift.js';

/**
 * `all` restores every key. `pins` holds only what is pinned, and respects an undo. `edits` does that, and also
 * applies what has changed in the baseline.
 */
export type SyncMode = 'all' | 'pins' | 'edits';

const CONFLICT_RESTORES = 5;
const CONFLICT_WINDOW_MS = 60_000;

export const isBaselineEdit = ({ origin, bothMoved }: Change) => origin === 'baseline' || Boolean(bothMoved);

export function pendingChanges({ changes }: Pick<Drift, 'changes'>, mode: SyncMode): Change[] {
  const isHeld = ({ pinned, isLost }: Change) => pinned || isLost;
  return changes.filter(
    (change) => !change.kept && (mode === 'all' || isHeld(change) || (mode === 'edits' && isBaselineEdit(change))),
  );
}

export const recentRestores = (state: FileState | undefined) =>
  (state?.restoredAt ?? []).filter((time) => Date.now() - time < CONFLICT_WINDOW_MS);

export const writeConflict = (path: string, scope: Scope) =>
  `${displayPath(path)}: another program keeps undoing hookctl's restore, so hookctl leaves this file alone until the next session start. Stop that program, or keep its values: ${commandFor(scope, 'diff')}`;

const fromGit = (path: string, scope: Scope) =>
  `${displayPath(path)} is as git checked it out, but differs from the baseline. It is left alone until the next session start, so that the work tree stays clean. To restore it now: ${commandFor(scope, 'apply')}`;

/** Those of the files that are as git left them, provided that the baseline is too. */
async function leftByGit({ scope, baseline: { file, stamps } }: Plan, files: readonly string[]): Promise<string[]> {
  const inputs = Object.keys(stamps).filter((path) => stamps[path] !== 'absent');
  const { untouched, modified } = await gitStatus(scope.root, [...inputs, ...files]);
  const earlier = readSyncMark(scope)?.stamps ?? {};
  // A layer or template that git does not track is known to be edited by its stamp.
  const isEdited = (path: string) =>
    modified.includes(path) || (!untouched.includes(path) && path in earlier && earlier[path] !== stamps[path]);
  return untouched.includes(file) && !inputs.some(isEdited) ? untouched : [];
}

/** What to write to each file between starts, when hookctl must not fight an undo, another program or git. */
export async function pendingBetweenStarts(
  plan: Plan,
  drifts: readonly Drift[],
  states: FileStates,
  mode: SyncMode,
  problems: string[],
) {
  const { scope } = plan;
  const pending = new Map<Drift, Change[]>();
  for (const drift of drifts) {
    const { path } = drift.desired;
    const last = states.files[path];
    const changes = pendingChanges(drift, mode);
    if (last && !last.suspended && !changes.every(isBaselineEdit) && recentRestores(last).length >= CONFLICT_RESTORES) {
      last.suspended = true;
      problems.push(writeConflict(path, scope));
    }
    const allowed = last?.suspended ? changes.filter((change) => mode === 'edits' && isBaselineEdit(change)) : changes;
    if (allowed.length > 0) pending.set(drift, allowed);
  }
  if (pending.size === 0 || scope.kind === 'user') return pending;

  const untouched = await leftByGit(
    plan,
    [...pending.keys()].map(({ desired }) => desired.path),
  );
  for (const drift of [...pending.keys()].filter(({ desired }) => untouched.includes(desired.path))) {
    pending.delete(drift);
    problems.push(fromGit(drift.desired.path, scope));
  }
  return pending;
}
