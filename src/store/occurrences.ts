import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { EventRecord, LedgerRecord, NoteRecord, RunRecord } from './ledger.js';

/** One event of a session, with what the hooks did on it. */
export interface Occurrence {
  time: string;
  session: string;
  client: ClientId;
  event: EventName | 'command';
  /** The client's id of the tool call. */
  call?: string;
  /** Missing when only standalone hooks ran. */
  record?: EventRecord;
  runs: RunRecord[];
  notes: NoteRecord[];
}

/** Standalone hooks have entries of their own, which the client starts together with the chain's. */
const TOGETHER_MS = 2000;

const startOf = ({ time, ms }: RunRecord) => Date.parse(time) - ms;

function continues(open: Occurrence, record: EventRecord | RunRecord | NoteRecord): boolean {
  if (record.kind === 'note') return record.event !== 'command';
  if (record.call !== undefined) return record.kind === 'run' || !open.record;
  const began = record.kind === 'run' ? startOf(record) : Date.parse(record.time);
  const isTogether = Math.abs(began - Date.parse(open.time)) < TOGETHER_MS;
  if (record.kind === 'event') return !open.record && isTogether;
  return Boolean(open.record) || (isTogether && !open.runs.some(({ hook }) => hook === record.hook));
}

/** Groups one ledger's records. Parallel calls interleave there, and are told apart by their ids. */
export function occurrencesOf(records: Iterable<LedgerRecord>): Occurrence[] {
  const all: Occurrence[] = [];
  const latest = new Map<string, Occurrence>();
  for (const record of records) {
    if (record.kind !== 'event' && record.kind !== 'run' && record.kind !== 'note') continue;
    const { session, client, event, call } = record;
    const key = `${session} ${event} ${call}`;
    let open = latest.get(key);
    if (!open || !continues(open, record)) {
      const time = record.kind === 'run' ? new Date(startOf(record) || 0).toISOString() : record.time;
      open = { time, session, client, event, call, runs: [], notes: [] };
      latest.set(key, open);
      all.push(open);
    }
    if (record.kind === 'event') open.record = record;
    else if (record.kind === 'run') open.runs.push(record);
    else open.notes.push(record);
  }
  return all;
}
