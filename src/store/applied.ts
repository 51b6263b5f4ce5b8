import { join } from 'node:path';
import type { Chains, Scope } from '../model/plan.js';
import { readRecord, type Stamps, unchanged, writeRecord } from '../support/files.js';
import { buildId } from '../support/package.js';

// The small records that let the dispatcher run, and skip the work of a session start, without a baseline parser.

interface PlanRecord {
  format: 1;
  chains: Chains;
}

/** The files as the last sync left them. */
export interface SyncMark {
  format: 1;
  build: string;
  stamps: Stamps;
  /** Nothing was left for a later session start to restore or report. */
  settled: boolean;
  /** The baseline has folders to clear, which is work for every start. */
  clears?: boolean;
  /** A hold has left notices that the user may not have seen yet. The next start looks for them. */
  untold?: boolean;
  /** When a file was last repaired under a running client, which takes a while to reload it. */
  repairedAt?: number;
}

/** What the last start-up check looked at. */
export interface CheckMark {
  format: 1;
  stamps: Stamps;
  /** A digest of the hooks that were failing or silent. */
  trouble: string;
  /** When each standing finding was last shown, by a hash of it. */
  shown: Record<string, number>;
}

const planPath = (scope: Scope) => join(scope.state, 'plan.json');
const syncMarkPath = (scope: Scope) => join(scope.state, 'synced.json');
const checkMarkPath = (scope: Scope) => join(scope.state, 'checked.json');

/** The chains that were last applied on this machine. */
export function readChains(scope: Scope): Chains | undefined {
  return readRecord<PlanRecord>(planPath(scope), 1)?.chains;
}

export function saveChains(scope: Scope, chains: Chains): void {
  writeRecord<PlanRecord>(planPath(scope), { format: 1, chains });
}

export const readSyncMark = (scope: Scope) => readRecord<SyncMark>(syncMarkPath(scope), 1);
export const saveSyncMark = (scope: Scope, mark: SyncMark) => writeRecord(syncMarkPath(scope), mark);
export const readCheckMark = (scope: Scope) => readRecord<CheckMark>(checkMarkPath(scope), 1);
export const saveCheckMark = (scope: Scope, mark: CheckMark) => writeRecord(checkMarkPath(scope), mark);

export function isCurrent(mark: SyncMark | undefined): mark is SyncMark {
  return mark?.build === buildId && unchanged(mark.stamps);
}

/** The files that say "this baseline is in force here". */
export function appliedFiles(scope: Scope): string[] {
  return [planPath(scope), syncMarkPath(scope), checkMarkPath(scope)];
}
