// What hooks have done in a scope, from the ledgers and from the clients' own records. In a project, the user's hooks
// run too.

import { RECORDING_CLIENTS } from '../clients/hook-records.js';
import type { ClientRun } from '../clients/types/hook-records.js';
import { type FoundHook, isDispatched } from '../doctor/hooks.js';
import { isNamed } from '../doctor/records/attribution.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { attempt, type Bookmarks, filesOf, readOn } from '../records/sessions.js';
import { isOwn, type Limits, sessionsOf, type TalliedSession, tallyAll } from '../records/tallies.js';
import { type Cursor, cursorAtLatest, type EventRecord, type NoteRecord, readRecords } from '../store/ledger.js';
import { scopesOf } from '../store/scope.js';
import { groupBy } from '../support/json.js';
import { isInside } from '../support/paths.js';
import { asRecordedRun, candidateFinder, printedBy, type RecordedRun, sameRunInLedger } from './client-runs.js';

export type PastRecord = EventRecord | NoteRecord | RecordedRun;

/** The records of one scope's hooks, oldest first. */
export interface Ledger {
  scope: Scope;
  records: PastRecord[];
}

export interface HistoryFilter extends Pick<Limits, 'onProgress'> {
  /** Only the sessions whose id has this prefix. */
  session?: string;
  /** Filters records as they are read, to save memory. */
  isWanted?(record: PastRecord): boolean;
  /** Which of the clients' sessions to read. The argument has those with a run, the latest first. */
  choose?(sessions: TalliedSession[]): TalliedSession[];
  /** Read only about this many bytes from the end of each ledger. */
  bytes?: number;
  withOutput?: boolean;
}

/** File times come from a coarser clock. */
const CLOCK_SLACK_MS = 2000;

export class RunHistory {
  private readonly cursors: Map<Scope, Cursor>;
  private readonly ownSessions = new Set<string>();
  private readonly bookmarks = new Map<string, Bookmarks>();
  /** The ledgers' runs by session, to deduplicate runs that the client recorded too. */
  private readonly ledgerRuns = new Map<string, RecordedRun[]>();
  /** The first session that had each line, to deduplicate the copies in a fork. */
  private readonly lines = new Map<string, string>();
  private readAt = 0;

  constructor(
    private readonly scope: Scope,
    private readonly selection: HistoryFilter = {},
  ) {
    const { bytes = Number.POSITIVE_INFINITY } = selection;
    this.cursors = new Map(
      scopesOf(scope)
        .toReversed()
        .map((each) => [each, cursorAtLatest(each, bytes)]),
    );
  }

  /** What has been recorded since the last call. `hooks` are the scope's, as doctor finds them. */
  next(hooks: readonly FoundHook[]): Ledger[] {
    const sessions = this.grownSessions();
    const ledgers = [...this.cursors].map(([scope, cursor]) => ({ scope, records: this.readLedger(scope, cursor) }));
    const findCandidates = candidateFinder(hooks);
    const { choose = (all) => all, onProgress } = this.selection;
    const chosen = choose(sessions.filter(({ runs }) => Object.keys(runs).length > 0)).toReversed();
    for (const [index, session] of chosen.entries()) {
      this.readSession(session, (run) => this.addRun(run, session, findCandidates(session, run), ledgers));
      onProgress?.(index + 1, chosen.length);
    }
    return ledgers.map(({ scope, records }) => ({
      scope,
      records: chosen.length > 0 ? records.sort((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time))) : records,
    }));
  }

  private grownSessions(): TalliedSession[] {
    const { session = '', onProgress } = this.selection;
    const since = this.readAt - CLOCK_SLACK_MS;
    this.readAt = Date.now();
    const grown = sessionsOf(RECORDING_CLIENTS, this.scope).filter(
      ({ id, writtenAt }) => writtenAt >= since && id.startsWith(session),
    );
    const own = tallyAll(grown, { onProgress }).sessions.filter((each) => isOwn(this.scope, each));
    for (const { id } of own) {
      this.ownSessions.add(id);
      if (!this.ledgerRuns.has(id)) this.ledgerRuns.set(id, []);
    }
    return own;
  }

  private readLedger(scope: Scope, cursor: Cursor): PastRecord[] {
    const { session = '', isWanted = () => true } = this.selection;
    const records: PastRecord[] = [];
    for (const record of readRecords(scope, cursor)) {
      if (!('session' in record) || typeof record.session !== 'string' || Number.isNaN(Date.parse(record.time)))
        continue;
      if (!record.session.startsWith(session)) continue;
      const project = record.kind === 'note' ? undefined : record.project;
      if (scope.kind === this.scope.kind || (project && isInside(this.scope.root, project)))
        this.ownSessions.add(record.session);
      if (record.kind === 'run') this.noteRun(record);
      if (isWanted(record)) records.push(record);
    }
    return records.filter((record) => this.ownSessions.has(record.session));
  }

  /** A session that has only just begun may have no transcript yet. */
  private noteRun(run: RecordedRun): void {
    if (!this.ledgerRuns.has(run.session) && this.readAt - Date.parse(run.time) < 60_000)
      this.ledgerRuns.set(run.session, []);
    this.ledgerRuns.get(run.session)?.push(run);
  }

  private readSession(session: TalliedSession, onRun: (run: ClientRun) => void): void {
    const { client, id, path } = session;
    const bookmarks = this.bookmarks.get(path) ?? {};
    this.bookmarks.set(path, bookmarks);
    attempt(
      () =>
        void readOn(client, filesOf(session), bookmarks, {
          onRecord: (record, { lineId }) => {
            if (record.kind !== 'run') return;
            const line = `${lineId} ${record.time}`;
            if (!this.lines.has(line)) this.lines.set(line, id);
            if (this.lines.get(line) === id) onRun(record);
          },
        }),
    );
  }

  private addRun(
    run: ClientRun,
    session: TalliedSession,
    possibleHooks: FoundHook[],
    ledgers: readonly Ledger[],
  ): void {
    const { isWanted = () => true, withOutput } = this.selection;
    const printed = withOutput ? printedBy(run) : undefined;
    const inLedger = sameRunInLedger(run, possibleHooks, this.ledgerRuns.get(session.id) ?? []);
    if (inLedger) {
      if (run.clues.hook || !run.ruling || isNamed(run.clues)) inLedger.printed ??= printed;
      return;
    }
    const isSilent = run.outcome === 'ok' && !printedBy(run);
    // The dispatcher's entry is also called when it has no hook to run.
    if (isSilent && possibleHooks.some(isDispatched)) return;
    // In the user's view, the other hooks are some project's.
    if (possibleHooks.length !== 1 && (isSilent || (this.scope.kind === 'user' && possibleHooks.length === 0))) return;
    if (this.scope.kind === 'user' && !isNamed(run.clues) && !run.clues.source) return;
    const past = { ...asRecordedRun(run, session, possibleHooks), printed };
    const isUsers = possibleHooks.length > 0 && possibleHooks.every(({ scope }) => scope === 'user');
    if (isWanted(past)) ledgers.at(isUsers ? -1 : 0)?.records.push(past);
  }
}

export interface RecordedSession {
  id: string;
  client: ClientId;
  began: string;
  /** The ledgers, filtered to this session. */
  ledgers: Ledger[];
}

/** The ledgers' sessions, the most recently active first. */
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
