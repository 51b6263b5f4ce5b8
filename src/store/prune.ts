// Keeps all state bounded. docs/limits.md has what is kept, and for how long.

import { lstatSync, rmSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { fileAgeMs, listFolder, statOf, writePrivate } from '../support/files.js';
import { dirname, join } from '../support/path.js';
import { safeName } from '../support/paths.js';
import { isAlive } from '../support/system.js';
import { backupFolder, backupIds, listBackups, removeBackup } from './backups.js';
import { cacheHome } from './code-cache.js';
import { identify, isSameProject, readIdentity } from './identity.js';
import { ledgerFolder, segments } from './ledger.js';
import { readyFolder } from './ready.js';
import { RENDEZVOUS_KEPT_MS, rendezvousFolder } from './rendezvous.js';
import { stateHome } from './scope.js';
import { isLive, listSessions } from './sessions.js';
import { readSummary, saveSummary } from './summary.js';

const DAY_MS = 86_400_000;
const MONTH_MS = 30 * DAY_MS;
const BACKUP_MS = 90 * DAY_MS;
const YEAR_MS = 360 * DAY_MS;
/** Of about 1 MB each. */
const MAX_SEGMENTS = 32;
const BACKUPS_KEPT = 100;
const CLEARED_BYTES = 1024 ** 3;

const prunedMark = ({ state }: Scope) => join(state, 'pruned');

export const isPruneDue = (scope: Scope) => Math.abs(Date.now() - (statOf(prunedMark(scope))?.mtimeMs ?? 0)) > DAY_MS;

function removeOlder(folder: string, ageMs: number, names = listFolder(folder)): void {
  for (const path of names.map((name) => join(folder, name))) {
    if (fileAgeMs(path) > ageMs) rmSync(path, { recursive: true, force: true });
  }
}

function pruneLedger(scope: Scope): void {
  const { summary } = readSummary(scope);
  const kept = segments(scope);
  summary.cursor = Object.fromEntries(Object.entries(summary.cursor).filter(([name]) => kept.includes(name)));
  saveSummary(scope, summary);
  removeOlder(ledgerFolder(scope), Number.NEGATIVE_INFINITY, kept.slice(0, -MAX_SEGMENTS));
  removeOlder(ledgerFolder(scope), MONTH_MS, kept.slice(0, -1));
}

function pruneSessions(scope: Scope, currentSession: string): void {
  // After the clock has jumped, a session that is running looks as old as any.
  const running = listSessions(scope).filter((session) => session.pid !== undefined && isLive(session));
  const spared = [currentSession, ...running.map(({ id }) => id)].map(safeName);
  const limits = {
    sessions: MONTH_MS,
    held: YEAR_MS,
    handoffs: MONTH_MS,
    'between/notices': MONTH_MS,
  };
  for (const [name, ageMs] of Object.entries(limits)) {
    const folder = join(scope.state, name);
    removeOlder(
      folder,
      ageMs,
      listFolder(folder).filter((entry) => !spared.includes(entry)),
    );
  }
}

function treeBytes(path: string): number {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  return listFolder(path).reduce((sum, name) => sum + treeBytes(join(path, name)), 0);
}

/** Each start can add a backup of `clear`. Those are counted apart, so that they never push out a backup of settings. */
export function pruneBackups(scope: Scope): void {
  const isOld = (id: string) => fileAgeMs(backupFolder(scope, id)) > BACKUP_MS;
  const cleared = listBackups(scope).backups.flatMap(({ id, reason }) => (reason === 'clear' ? id : []));
  const others = backupIds(scope)
    .map(String)
    .filter((id) => !cleared.includes(id));
  for (const id of others.slice(BACKUPS_KEPT).filter(isOld)) removeBackup(scope, id);
  let bytes = 0;
  for (const id of cleared.slice(1)) {
    bytes += treeBytes(backupFolder(scope, id));
    if (isOld(id) || bytes > CLEARED_BYTES) removeBackup(scope, id);
  }
}

/** A project whose parent folder is gone too may be on a disk that is not mounted, so it gets longer. */
function pruneDeletedProjects(): void {
  const projects = join(stateHome(), 'projects');
  for (const state of listFolder(projects).map((name) => join(projects, name))) {
    const recorded = readIdentity(state);
    // With no folder mark, only a missing root is proof.
    const isThere = recorded?.folder
      ? isSameProject(recorded, identify(recorded.root))
      : !recorded || statOf(recorded.root);
    if (!recorded || isThere) continue;
    const idleMs = Math.min(...listFolder(state).map((name) => fileAgeMs(join(state, name))));
    if (idleMs > (statOf(dirname(recorded.root)) ? BACKUP_MS : YEAR_MS))
      rmSync(state, { recursive: true, force: true });
  }
}

/** A resident removes its own folder, unless it was killed. */
function pruneResidents(): void {
  const folder = join(stateHome(), 'resident');
  const ended = listFolder(folder).filter((name) => !isAlive(Number.parseInt(name, 10)));
  removeOlder(folder, DAY_MS, ended);
}

/** Counts of runs survive in the summary. */
export function pruneState(scope: Scope, currentSession: string): void {
  const isDaily = isPruneDue(scope);
  if (isDaily) writePrivate(prunedMark(scope), '');
  pruneLedger(scope);
  pruneSessions(scope, currentSession);
  removeOlder(rendezvousFolder(), RENDEZVOUS_KEPT_MS);
  if (!isDaily) return;
  pruneBackups(scope);
  for (const folder of [cacheHome(), readyFolder()]) removeOlder(folder, MONTH_MS);
  pruneResidents();
  pruneDeletedProjects();
}
