import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { listFolder } from '../support/files.js';
import { ledgerFolder, segments } from './ledger.js';
import { linkAgeMs } from './lock.js';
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
export function pruneState(scope: Scope): void {
  const { summary } = readSummary(scope);
  const kept = segments(scope);
  summary.cursor = Object.fromEntries(Object.entries(summary.cursor).filter(([name]) => kept.includes(name)));
  saveSummary(scope, summary);
  removeOlder(ledgerFolder(scope), kept.slice(0, -MAX_SEGMENTS), Number.NEGATIVE_INFINITY);
  removeOlder(ledgerFolder(scope), kept.slice(0, -1), MAX_AGE_MS);
  for (const [name, ageMs] of [
    ['sessions', MAX_AGE_MS],
    ['claims', DAY_MS / 24],
  ] as const) {
    const folder = join(scope.state, name);
    removeOlder(folder, listFolder(folder), ageMs);
  }
}
