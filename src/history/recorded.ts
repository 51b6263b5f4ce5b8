// The ledgers that bear on a scope. In a project, the user's hooks run too.

import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { cursorAtLatest, type LedgerRecord, readRecords } from '../store/ledger.js';
import { userScope } from '../store/scope.js';
import { groupBy } from '../support/json.js';
import { isInside } from '../support/paths.js';

type StampedRecord = Extract<LedgerRecord, { session: string }>;

const isStamped = (record: LedgerRecord): record is StampedRecord =>
  'session' in record && typeof record.session === 'string' && !Number.isNaN(Date.parse(record.time));

export interface Ledger {
  scope: Scope;
  records: StampedRecord[];
}

/** Keeps only the records that `isWanted` takes, since a ledger can hold a month's. With `bytes`, it reads only the end. */
export function readLedgers(
  scope: Scope,
  isWanted: (record: StampedRecord) => boolean,
  bytes = Number.POSITIVE_INFINITY,
): Ledger[] {
  const ownSessions = new Set<string>();
  const read = (of: Scope) => {
    const records: StampedRecord[] = [];
    for (const record of readRecords(of, cursorAtLatest(of, bytes))) {
      if (!isStamped(record)) continue;
      const project = record.kind === 'run' ? record.project : undefined;
      if (of === scope || (project && isInside(scope.root, project))) ownSessions.add(record.session);
      if (isWanted(record)) records.push(record);
    }
    return { scope: of, records: records.filter(({ session }) => ownSessions.has(session)) };
  };
  return scope.kind === 'user' ? [read(scope)] : [read(scope), read(userScope())];
}

export interface RecordedSession {
  id: string;
  client: ClientId;
  began: string;
  /** With this session's records alone. */
  ledgers: Ledger[];
}

/** The one that was active last comes first. */
export function sessionsIn(ledgers: readonly Ledger[]): RecordedSession[] {
  const parts = ledgers.map(({ scope, records }) => ({ scope, bySession: groupBy(records, ({ session }) => session) }));
  const inOrder = ledgers.flatMap(({ records }) => records).sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  return [...groupBy(inOrder, ({ session }) => session)].flatMap(([id, records]) =>
    records.slice(-1).map(({ client, time }) => ({
      id,
      client,
      began: time,
      ledgers: parts.map(({ scope, bySession }) => ({ scope, records: bySession.get(id) ?? [] })),
    })),
  );
}
