// State belongs to a project, and not to its path. It follows a project that has moved, and makes way for a new one.

import { cpSync, existsSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { listFolder, realPath, rename, statOf } from '../support/files.js';
import { dirname, join, relative } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { uniqueName } from '../support/system.js';
import { appliedFile, updateApplied } from './applied.js';
import { listBackups, rewriteBackup } from './backups.js';
import { type Identity, identify, identityFile, isSameProject, readIdentity } from './identity.js';
import { originalsFile } from './originals.js';
import { type AppliedPlan, cachePlan, readPlan } from './plan.js';

function isAnothers(scope: Scope, now: Identity): boolean {
  const { state, folder, root } = scope;
  const recorded = identityFile(state).peek();
  if (recorded) return !isSameProject(recorded, now);
  // State with no record of its project is taken at its word, unless the folder is younger than it and has no baseline.
  const syncedAt = statOf(appliedFile(scope).path)?.mtimeMs ?? Number.POSITIVE_INFINITY;
  return !existsSync(folder) && (statOf(root)?.birthtimeMs ?? 0) > syncedAt;
}

/** The state that this project had at another path, or that was set aside while it was away. A copy gets none. */
function findEarlier({ state, folder }: Scope, now: Identity): (Identity & { state: string }) | undefined {
  const found = (existsSync(folder) ? listFolder(dirname(state)) : []).flatMap((name) => {
    const other = join(dirname(state), name);
    const recorded = other === state ? undefined : readIdentity(other);
    if (!recorded || !isSameProject(recorded, now)) return [];
    // A link may have been left at the old path.
    const isFree = realPath(recorded.root) === now.root || !isSameProject(recorded, identify(recorded.root));
    return isFree ? { ...recorded, state: other } : [];
  });
  return found.find((recorded) => recorded.folder === now.folder) ?? found[0];
}

/** Makes the records name the project's files by their new paths. Done twice, it changes nothing more. */
function rebase(scope: Scope, oldRoot: string): void {
  const moved = (path: string) => (isInside(oldRoot, path) ? join(scope.root, relative(oldRoot, path)) : path);
  function byPath<T>(map: Record<string, T>, change = (value: T) => value): Record<string, T> {
    return Object.fromEntries(Object.entries(map).map(([path, value]) => [moved(path), change(value)]));
  }

  function movedPlan(plan: AppliedPlan): AppliedPlan {
    const chains = JSON.parse(JSON.stringify(plan.chains), (key, value) =>
      key === 'base' && typeof value === 'string' ? moved(value) : value,
    );
    return { ...plan, chains, sources: byPath(plan.sources) };
  }

  const record = appliedFile(scope).peek();
  if (record) {
    const files = byPath(record.files, (file) => ({
      ...file,
      applied: { ...file.applied, path: moved(file.applied.path) },
    }));
    updateApplied(scope, { files, plan: record.plan && movedPlan(record.plan) });
  }
  const originals = originalsFile(scope).peek();
  if (originals) originalsFile(scope).write({ ...originals, files: byPath(originals.files) });
  const plan = readPlan(scope);
  if (plan) cachePlan(scope, movedPlan(plan));
  for (const backup of listBackups(scope).backups) {
    const files = backup.files.map((file) => ({
      ...file,
      path: moved(file.path),
      changes: file.changes.map((change) => ({ ...change, file: moved(change.file) })),
    }));
    rewriteBackup(scope, { ...backup, files });
  }
}

const besideState = ({ state }: Scope) => `${state}.${uniqueName()}`;

/** Makes earlier state ready to be this project's, and returns its folder. */
function takeOver(scope: Scope, earlier: Identity & { state: string }, now: Identity): string {
  // A folder that is known only by its `run` script may be a copy, and the original may still come for its state.
  const state = earlier.folder === now.folder ? earlier.state : besideState(scope);
  if (state !== earlier.state)
    cpSync(earlier.state, state, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
  rebase({ ...scope, state }, earlier.root);
  return state;
}

/** The work that gives a project its own state. Undefined when it has that already, or has none anywhere. */
export function planRelocation(scope: Scope): (() => void) | undefined {
  if (scope.kind === 'user') return undefined;
  const now = identify(scope.root);
  const mustYield = isAnothers(scope, now);
  const earlier = mustYield || !readIdentity(scope.state) ? findEarlier(scope, now) : undefined;
  if (!mustYield && !earlier) return undefined;
  return () => {
    const source = earlier && takeOver(scope, earlier, now);
    // Its project may only have moved, and may hold the only copy of a file.
    if (existsSync(scope.state)) rename(scope.state, besideState(scope));
    if (!source) return;
    rename(source, scope.state);
    identityFile(scope.state).write(now);
  };
}
