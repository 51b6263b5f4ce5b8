import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import type { ColdCause } from '../model/resident.js';
import type { Ruling } from '../model/ruling.js';
import { errorCode } from '../support/errors.js';
import { listFolder, makePrivateFolder, readRange, statOf } from '../support/files.js';
import { canonical, isObject, type Json, tryParseJson } from '../support/json.js';
import { join } from '../support/path.js';
import { shortHash } from '../support/paths.js';

/** `skipped` is for a command that the client, or the other baseline, ran for the same call. */
export type Outcome = 'ok' | 'blocked' | 'failed' | 'timeout' | 'muted' | 'skipped';

interface LedgerStamp {
  time: string;
  session: string;
  client: ClientId;
  /** The client whose entry it called, if not its own. */
  via?: ClientId;
  /** `command` stands for something that the user or the agent ran. */
  event: EventName | 'command';
  /** The client's id of the tool call, by which its transcript has it. */
  call?: string;
  /** Tells one turn from another, where the client names them. */
  turn?: string;
}

export interface EventRecord extends LedgerStamp {
  kind: 'event';
  event: EventName;
  /** What matchers were tried on: a tool's name, the source of a start. */
  subject?: string;
  /** How long hookctl had run before the first hook began. */
  ms?: number;
  /** The process that runs the chain. */
  pid?: number;
  /** Only in the user's ledger. */
  project?: string;
}

/** What `why` needs of a run that blocked, asked or failed. The call itself is never stored. */
export interface RunExplanation {
  ruling?: Exclude<Ruling, 'allow'>;
  /** With secrets masked. */
  reason?: string;
  tool?: string;
  /** From `inputMark`. */
  mark?: string;
  transcript?: string;
  project?: string;
}

/** Tells a call from its neighbours in a transcript. At 16 bits, it is too short to confirm a guess at the call. */
export const inputMark = (input: Json) => shortHash(canonical(input)).slice(0, 4);

export interface RunRecord extends LedgerStamp, RunExplanation {
  kind: 'run';
  event: EventName;
  hook: string;
  outcome: Outcome;
  ms: number;
  /** How many bytes of context it gave the model. */
  context?: number;
  /** The client did not wait for it. */
  async?: true;
  /** By expectation key. A database is not read during a run, so it is `false` until its rows are counted. */
  evidence?: Record<string, boolean>;
  /** Why the run failed. */
  error?: string;
  stderr?: string;
  /** What was wrong with the hook's reply. */
  malformed?: string;
}

/** A count of a database's filled rows. */
export interface RowCountRecord {
  kind: 'probe';
  time: string;
  hook: string;
  key: string;
  count: number;
  /** Growth up to this count did not come from a real run. */
  rebase?: true;
}

/** A plugin's file was written after the last occurrence of its event had been recorded. */
export interface LateEvidenceRecord {
  kind: 'late';
  time: string;
  hook: string;
  key: string;
}

/** Something a built-in or command wants remembered, such as a wrap-up that let go. */
export interface NoteRecord extends LedgerStamp {
  kind: 'note';
  hook: string;
  text: string;
}

/** A call that was meant for the resident dispatcher. */
export interface ResidentCallRecord {
  kind: 'resident';
  time: string;
  /** Set when a new process had to answer. */
  cold?: ColdCause;
}

export type LedgerRecord =
  ResidentCallRecord | EventRecord | RunRecord | RowCountRecord | LateEvidenceRecord | NoteRecord;

/** How far each segment has been read, in bytes. */
export type Cursor = Record<string, number>;

const FORMAT = 1;
const SEGMENT_BYTES = 1024 * 1024;
const SEGMENT = /^\d{8}\.jsonl$/;
const NEWLINE = 10;

export function ledgerFolder(scope: Scope): string {
  return join(scope.state, 'ledger');
}

/** Oldest first. Segments are numbered and never renamed, so writers need no lock. */
export function segments(scope: Scope): string[] {
  return listFolder(ledgerFolder(scope)).filter((name) => SEGMENT.test(name));
}

function currentSegment(scope: Scope): { path: string; isNew: boolean } {
  const last = segments(scope).at(-1) ?? '0';
  const stat = statOf(join(ledgerFolder(scope), last));
  const isNew = !stat || stat.size >= SEGMENT_BYTES || stat.mtime.getUTCDate() !== new Date().getUTCDate();
  const number = Number.parseInt(last, 10) + (isNew ? 1 : 0);
  return { path: join(ledgerFolder(scope), `${String(number).padStart(8, '0')}.jsonl`), isNew };
}

function endsMidLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

export interface LedgerWriter {
  /** It began a new segment, which is the time to prune. */
  isNew: boolean;
  /** Appends in one write, so that other writers' lines never cut in. */
  append(records: readonly LedgerRecord[]): void;
  close(): void;
}

export function openLedger(scope: Scope): LedgerWriter {
  const { path, isNew } = currentSegment(scope);
  if (isNew) makePrivateFolder(ledgerFolder(scope));
  const file = openSync(path, 'a+', 0o600);
  // A line torn by a full disk must not swallow the next one.
  let start = endsMidLine(file) ? '\n' : '';
  return {
    isNew,
    append(records) {
      const text = start + records.map((record) => `${JSON.stringify({ v: FORMAT, ...record })}\n`).join('');
      start = '\n';
      writeFileSync(file, text);
      start = '';
    },
    close: () => closeSync(file),
  };
}

export function appendRecords(scope: Scope, records: readonly LedgerRecord[]): void {
  const ledger = openLedger(scope);
  try {
    ledger.append(records);
  } finally {
    ledger.close();
  }
}

function readSegment(path: string, start: number, end: number): Buffer {
  try {
    return readRange(path, start, end);
  } catch (error) {
    // Another process has just pruned it.
    if (errorCode(error) === 'ENOENT') return Buffer.alloc(0);
    throw error;
  }
}

/** A cursor past the old segments, which leaves at least this many bytes to read. */
export function cursorAtLatest(scope: Scope, bytes: number): Cursor {
  const cursor: Cursor = {};
  let left = bytes;
  for (const name of segments(scope).reverse()) {
    const size = statOf(join(ledgerFolder(scope), name))?.size ?? 0;
    if (left <= 0) cursor[name] = size;
    left -= size;
  }
  return cursor;
}

/** Every whole record past the cursor, oldest first. The cursor moves along. Damaged lines are passed over. */
export function* readRecords(scope: Scope, cursor: Cursor = {}): Generator<LedgerRecord> {
  for (const name of segments(scope)) {
    const path = join(ledgerFolder(scope), name);
    const size = statOf(path)?.size ?? 0;
    const offset = Math.min(cursor[name] ?? 0, size);
    cursor[name] = offset;
    if (offset === size) continue;
    const bytes = readSegment(path, offset, size);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    cursor[name] = offset + end;
    for (const line of bytes.toString('utf8', 0, end).split('\n')) {
      const record = line ? tryParseJson(line) : undefined;
      if (isObject(record) && record.v === FORMAT) yield record as unknown as LedgerRecord;
    }
  }
}
