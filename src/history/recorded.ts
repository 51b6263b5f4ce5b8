// The ledgers that bear on a scope. In a project, the user's hooks run too.

import type { Scope } from '../model/plan.js';
import { type LedgerRecord, type RowCountRecord, readRecords } from '../store/ledger.js';
import { userScope } from '../store/scope.js';
import { isInside } from '../support/paths.js';

export type StampedRecord = Exclude<LedgerRecord, RowCountRecord>;

export interface Ledger {
  scope: Scope;
  records: StampedRecord[];
}

/** Keeps only the records that `isWanted` takes, since a ledger can hold a month's. */
export function readLedgers(scope: Scope, isWanted: (record: StampedRecord) => boolean): Ledger[] {
  const ownSessions = new Set<string>();
  const read = (of: Scope) => {
    const records: StampedRecord[] = [];
    for (const record of readRecords(of)) {
      if (record.kind === 'probe' || typeof record.session !== 'string') continue;
      const project = record.kind === 'run' ? record.project : undefined;
      if (of === scope || (project && isInside(scope.root, project))) ownSessions.add(record.session);
      if (isWanted(record)) records.push(record);
    }
    return { scope: of, records: records.filter(({ session }) => ownSessions.has(session)) };
  };
  return scope.kind === 'user' ? [read(scope)] : [read(scope), read(userScope())];
}
