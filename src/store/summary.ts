import { join } from 'node:path';
import type { ClientId, Scope } from '../model/plan.js';
import { readRecord, writeRecord } from '../support/files.js';
import { type Cursor, type LedgerRecord, type Outcome, type RunRecord, readRecords } from './ledger.js';

export interface RunTally {
  runs: number;
  lastRun: string;
  lastOutcome: Outcome;
  /** Failures and timeouts in a row, up to the last run. */
  failures: number;
  /** From the last run. */
  error?: string;
  stderr?: string;
  malformed?: string;
  recentMs: number[];
}

export interface EvidenceTally {
  runs: number;
  /** Runs in a row without evidence. */
  misses: number;
  lastSeen?: string;
  /** For a database: the last count of filled rows, and `runs` at that time. */
  probe?: { count: number; runs: number };
}

/** The ledger, added up. It outlives pruned segments, and spares readers from reading old ones. */
export interface Summary {
  format: 1;
  cursor: Cursor;
  /** By `runKey`. */
  hooks: Record<string, RunTally>;
  /** By `evidenceKey`. */
  evidence: Record<string, EvidenceTally>;
}

const RECENT_RUNS = 15;

export const runKey = (client: ClientId, event: string, hook: string) => `${client} ${event} ${hook}`;
export const evidenceKey = (hook: string, key: string) => `${hook} ${key}`;

const summaryPath = (scope: Scope) => join(scope.state, 'summary.json');

function evidenceTally(summary: Summary, hook: string, key: string): EvidenceTally {
  const name = evidenceKey(hook, key);
  summary.evidence[name] ??= { runs: 0, misses: 0 };
  return summary.evidence[name];
}

function addRun(summary: Summary, run: RunRecord): void {
  const key = runKey(run.client, run.event, run.hook);
  const earlier = summary.hooks[key];
  const failed = run.outcome === 'failed' || run.outcome === 'timeout';
  summary.hooks[key] = {
    runs: (earlier?.runs ?? 0) + 1,
    lastRun: run.time,
    lastOutcome: run.outcome,
    failures: failed ? (earlier?.failures ?? 0) + 1 : 0,
    error: run.error,
    stderr: run.stderr,
    malformed: run.malformed,
    recentMs: [...(earlier?.recentMs.slice(1 - RECENT_RUNS) ?? []), run.ms],
  };
  for (const [expectation, seen] of Object.entries(run.evidence ?? {})) {
    const tally = evidenceTally(summary, run.hook, expectation);
    tally.runs += 1;
    tally.misses = seen ? 0 : tally.misses + 1;
    if (seen) tally.lastSeen = run.time;
  }
}

export function addRecord(summary: Summary, record: LedgerRecord): void {
  if (record.kind === 'run' && record.outcome !== 'muted') addRun(summary, record);
  if (record.kind !== 'probe') return;
  const tally = evidenceTally(summary, record.hook, record.key);
  const { probe } = tally;
  // Rows that appeared while the hook did not run are somebody else's.
  if (probe && !record.rebase && record.count > probe.count && tally.runs > probe.runs) {
    tally.misses = 0;
    tally.lastSeen = record.time;
  }
  tally.probe = { count: record.count, runs: tally.runs };
}

/** The saved summary, brought up to date in memory. `added` counts the records that it lacked. */
export function readSummary(scope: Scope): { summary: Summary; added: number } {
  const summary = readRecord<Summary>(summaryPath(scope), 1) ?? { format: 1, cursor: {}, hooks: {}, evidence: {} };
  let added = 0;
  for (const record of readRecords(scope, summary.cursor)) {
    addRecord(summary, record);
    added += 1;
  }
  return { summary, added };
}

/** Needs no lock: each summary is true up to its own cursor, whichever writer wins. */
export function saveSummary(scope: Scope, summary: Summary): void {
  writeRecord(summaryPath(scope), summary);
}

export function medianMs({ recentMs }: RunTally): number {
  return recentMs.toSorted((a, b) => a - b)[Math.floor(recentMs.length / 2)] ?? 0;
}
