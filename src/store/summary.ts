import type { ClientId } from '../model/clients.js';
import type { EventName } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import type { ColdCause } from '../model/resident.js';
import { isObject, type Json, valueAt } from '../support/json.js';
import { median } from '../support/numbers.js';
import { join } from '../support/path.js';
import {
  type Cursor,
  type EventRecord,
  type LedgerRecord,
  type Outcome,
  type RowCountRecord,
  type RunRecord,
  readRecords,
} from './ledger.js';
import { RecordFile } from './record.js';
import { addWait, type TurnTime } from './turn-times.js';

export interface RunTally {
  runs: number;
  lastRun: string;
  lastOutcome: Outcome;
  /** Failures and timeouts in a row, up to the last run. */
  failures: number;
  /** When the first of them was. */
  failingSince?: string;
  /** One letter for each of the latest runs: `x` if it failed. */
  recentOutcomes?: string;
  /** Kept while good runs follow it. */
  lastFailure?: { time: string; error?: string; stderr?: string };
  /** From the last run. */
  error?: string;
  stderr?: string;
  malformed?: string;
  recentMs: number[];
  /** The bytes of context that each of the latest runs gave the model. */
  recentContext?: number[];
}

export interface EvidenceTally {
  runs: number;
  /** Runs in a row without evidence. */
  misses: number;
  /** When the first of the runs began, in milliseconds. */
  firstRun?: number;
  lastSeen?: string;
  /** For a database: the last count of filled rows, and `runs` at that time. */
  probe?: { count: number; runs: number };
}

/** A session's latest turn. */
export interface TurnTally {
  session: string;
  /** By `runKey`. */
  runs: Record<string, number>;
  /** hookctl receives this session's prompts. Otherwise a turn begins after a Stop that was not blocked. */
  prompted?: true;
  stopped?: boolean;
  /** Names the turn where the client does not. */
  began?: string;
}

/**
 * The ledger, added up. It outlives pruned segments, and spares readers from reading old ones.
 * These types are its stored format, so any change but a new optional field needs a new version.
 */
export interface Summary {
  cursor: Cursor;
  /** By `runKey`. */
  hooks: Record<string, RunTally>;
  /** By `evidenceKey`. */
  evidence: Record<string, EvidenceTally>;
  /** The latest occurrences of each event, oldest first, by `eventKey`. */
  events: Record<string, Pick<EventRecord, 'time' | 'subject' | 'pid'>[]>;
  /** When each hook was last passed over on purpose, by `runKey`. */
  muted: Record<string, string>;
  /** Of the latest sessions, the most recently active last. */
  turns: TurnTally[];
  /** Who answered the latest calls that were meant for the resident, oldest first. */
  residentCalls?: (ColdCause | 'resident')[];
  /** By `eventKey`. */
  turnTimes?: Record<string, TurnTime[]>;
}

export const RECENT_RUNS = 15;
const RECENT_OUTCOMES = 60;
const RECENT_EVENTS = 50;
const RECENT_SESSIONS = 10;
const RECENT_CALLS = 200;
/** These come between turns too, and so begin none. */
const BETWEEN_TURNS: EventName[] = ['SessionEnd', 'ConfigChange', 'Notification', 'FileChanged'];

export const runKey = (client: ClientId, event: EventName, hook: string) => `${client} ${event} ${hook}`;
export const eventKey = (client: ClientId, event: EventName) => `${client} ${event}`;
export const evidenceKey = (hook: string, key: string) => `${hook} ${key}`;

const isMapOf = (map: Json | undefined, test: (value: Json) => boolean) =>
  isObject(map) && Object.values(map).every(test);

const summaryFile = (scope: Scope) =>
  new RecordFile<Summary>(join(scope.state, 'summary.json'), {
    version: 2,
    isSound: ({ cursor, hooks, evidence, events, muted, turns, turnTimes = {} }) =>
      [cursor, muted].every(isObject) &&
      isMapOf(hooks, (tally) => Array.isArray(valueAt(tally, ['recentMs']))) &&
      isMapOf(evidence, isObject) &&
      [events, turnTimes].every((map) => isMapOf(map, (list) => Array.isArray(list) && list.every(isObject))) &&
      Array.isArray(turns) &&
      turns.every((turn) => isObject(valueAt(turn, ['runs']))),
  });

function evidenceTally(summary: Summary, hook: string, key: string): EvidenceTally {
  const name = evidenceKey(hook, key);
  summary.evidence[name] ??= { runs: 0, misses: 0 };
  return summary.evidence[name];
}

function turnOf({ turns }: Summary, session: string): TurnTally {
  const index = turns.findLastIndex((turn) => turn.session === session);
  const [turn = { session, runs: {} }] = index < 0 ? [] : turns.splice(index, 1);
  turns.push(turn);
  if (turns.length > RECENT_SESSIONS) turns.shift();
  return turn;
}

function addRun(summary: Summary, run: RunRecord): void {
  const key = runKey(run.via ?? run.client, run.event, run.hook);
  const earlier = summary.hooks[key];
  const failed = run.outcome === 'failed' || run.outcome === 'timeout';
  const recentOutcomes = `${earlier?.recentOutcomes ?? ''}${failed ? 'x' : '.'}`.slice(-RECENT_OUTCOMES);
  const lastFailure = failed ? { time: run.time, error: run.error, stderr: run.stderr } : earlier?.lastFailure;
  summary.hooks[key] = {
    runs: (earlier?.runs ?? 0) + 1,
    lastRun: run.time,
    lastOutcome: run.outcome,
    failures: failed ? (earlier?.failures ?? 0) + 1 : 0,
    failingSince: failed ? (earlier?.failures ? earlier.failingSince : run.time) : undefined,
    recentOutcomes,
    lastFailure: recentOutcomes.includes('x') ? lastFailure : undefined,
    error: run.error,
    stderr: run.stderr,
    malformed: run.malformed,
    recentMs: [...(earlier?.recentMs.slice(1 - RECENT_RUNS) ?? []), run.ms],
    recentContext: [...(earlier?.recentContext?.slice(1 - RECENT_RUNS) ?? []), run.context ?? 0],
  };
  const turn = turnOf(summary, run.session);
  turn.runs[key] = (turn.runs[key] ?? 0) + 1;
  if (run.event === 'Stop' && run.outcome === 'blocked') turn.stopped = false;
  for (const [expectation, seen] of Object.entries(run.evidence ?? {})) {
    const tally = evidenceTally(summary, run.hook, expectation);
    tally.runs += 1;
    tally.firstRun ??= Date.parse(run.time) - run.ms;
    tally.misses = seen ? 0 : tally.misses + 1;
    if (seen) tally.lastSeen = run.time;
  }
}

function addEvent(summary: Summary, { client, event, time, subject, session, pid }: EventRecord): void {
  const { events } = summary;
  const key = eventKey(client, event);
  events[key] ??= [];
  events[key].push({ time, subject, pid });
  if (events[key].length > RECENT_EVENTS) events[key].shift();
  if (BETWEEN_TURNS.includes(event)) return;
  const turn = turnOf(summary, session);
  if (event === 'UserPromptSubmit') turn.prompted = true;
  if (event === 'UserPromptSubmit' || (turn.stopped && !turn.prompted)) Object.assign(turn, { runs: {}, began: time });
  turn.stopped = event === 'Stop';
}

function addTime(summary: Summary, record: EventRecord | RunRecord): void {
  const { client, event, session } = record;
  const key = eventKey(client, event);
  const turn = record.turn ?? summary.turns.findLast((each) => each.session === session)?.began;
  summary.turnTimes ??= {};
  summary.turnTimes[key] ??= [];
  addWait(summary.turnTimes[key], `${session} ${turn ?? ''}`, record);
}

function addRowCount(summary: Summary, { hook, key, count, rebase, time }: RowCountRecord): void {
  const tally = evidenceTally(summary, hook, key);
  const { probe: lastCount, runs } = tally;
  tally.probe = { count, runs };
  // Rows that appeared while the hook did not run are somebody else's.
  if (rebase || runs === (lastCount?.runs ?? 0)) return;
  if (lastCount && count > lastCount.count) {
    tally.misses = 0;
    tally.lastSeen = time;
  } else if (!lastCount || count < lastCount.count) {
    // With no earlier count to go by, as after rows were deleted, each row may have come from one of the runs.
    tally.misses = Math.max(0, tally.misses - count);
  }
}

export function addRecord(summary: Summary, record: LedgerRecord): void {
  if (record.kind === 'event') addEvent(summary, record);
  if (record.kind === 'probe') addRowCount(summary, record);
  if (record.kind === 'resident')
    summary.residentCalls = [...(summary.residentCalls?.slice(1 - RECENT_CALLS) ?? []), record.cold ?? 'resident'];
  if (record.kind === 'late')
    Object.assign(evidenceTally(summary, record.hook, record.key), { misses: 0, lastSeen: record.time });
  if (record.kind === 'event' || (record.kind === 'run' && !record.async)) addTime(summary, record);
  if (record.kind !== 'run') return;
  if (record.outcome === 'muted' || record.outcome === 'skipped')
    summary.muted[runKey(record.via ?? record.client, record.event, record.hook)] = record.time;
  else addRun(summary, record);
}

/** The saved summary, brought up to date in memory. `added` counts the records that it lacked. */
export function readSummary(scope: Scope): { summary: Summary; added: number } {
  const summary = summaryFile(scope).peek() ?? {
    cursor: {},
    hooks: {},
    evidence: {},
    events: {},
    muted: {},
    turns: [],
  };
  let added = 0;
  for (const record of readRecords(scope, summary.cursor)) {
    addRecord(summary, record);
    added += 1;
  }
  return { summary, added };
}

/** Needs no lock: each summary is true up to its own cursor, whichever writer wins. */
export function saveSummary(scope: Scope, summary: Summary): void {
  summaryFile(scope).write(summary);
}

export function medianMs({ recentMs }: RunTally): number {
  return median(recentMs) ?? 0;
}

/** How many bytes of context a hook gives the model, when it gives any. */
export function usualContext({ recentContext = [] }: RunTally): number {
  return median(recentContext.filter((bytes) => bytes > 0)) ?? 0;
}
