import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { listFolder } from '../support/files.js';
import { safeName } from '../support/paths.js';
import { ledgerFolder, segments } from './ledger.js';
import { linkAgeMs } from './lock.js';
import { isLive, listSessions } from './sessions.js';
import { readSummary, saveSummary } from './summary.js';

const DAY_MS = 86_400_000;
const MAX_AGE_MS = 30 * DAY_MS;
/** Of about 1 MB each. */
const MAX_SEGMENTS = 32;

function removeOlder(folder: string, names: readonly string[], ageMs: number): void {
  for (const path of names.map((name) => join(folder, name))) {
    if (linkAgeMs(path) > ageMs) rmSync(path, { recursive: true, force: true });
  }
}

/** Keeps the state folder bounded. Counts of runs survive in the summary. */
export function pruneState(scope: Scope, currentSession: string): void {
  const { summary } = readSummary(scope);
  const kept = segments(scope);
  summary.cursor = Object.fromEntries(Object.entries(summary.cursor).filter(([name]) => kept.includes(name)));
  saveSummary(scope, summary);
  removeOlder(ledgerFolder(scope), kept.slice(0, -MAX_SEGMENTS), Number.NEGATIVE_INFINITY);
  removeOlder(ledgerFolder(scope), kept.slice(0, -1), MAX_AGE_MS);
  // After the clock has jumped, a session that is running looks as old as any.
  const running = listSessions(scope).filter((session) => session.pid !== undefined && isLive(session));
  const spared = [currentSession, ...running.map(({ id }) => id)].map(safeName);
  for (const [name, ageMs] of [
    ['sessions', MAX_AGE_MS],
    ['held', 12 * MAX_AGE_MS],
    ['claims', DAY_MS / 24],
  ] as const) {
    const folder = join(scope.state, name);
    removeOlder(
      folder,
      listFolder(folder).filter((entry) => !spared.includes(entry)),
      ageMs,
    );
  }
}
