// A session's records, added up. A tally has times, names of tools and masked errors, and no other text of the user's:
// a command is known by its hash.

import { readOutput } from '../clients/canonical/output.js';
import type { ClientRun, Clues, HookRecord } from '../clients/types/hook-records.js';
import type { EventName } from '../model/events.js';
import { shortHash } from '../support/paths.js';
import { maskText } from '../support/secrets.js';
import { oneLine } from '../support/text.js';
import type { Bookmarks, RecordPlace } from './sessions.js';
import { type Unheard, unheardIn } from './unheard.js';

export interface Series {
  event: EventName;
  subject?: string;
  /** In milliseconds. The fraction comes from the line's id, so a time in two sessions is a line that a fork has copied. */
  times: number[];
}

/** Runs that ended alike, and of which the records tell the same. The texts are the latest one's. */
export interface RunSeries extends Series, Pick<ClientRun, 'outcome' | 'error' | 'ruling'> {
  clues: Clues;
  /** One for each time, or null where the record has none. */
  ms: (number | null)[];
  /** The line of its stderr that names the cause. */
  cause?: string;
  unheard?: Unheard;
  /** How many bytes of context it gave the model. */
  context?: number;
  place: Omit<RecordPlace, 'lineId'>;
}

export interface SessionTally {
  /** Where it was started. */
  cwd?: string;
  bookmarks: Bookmarks;
  events: Record<string, Series>;
  runs: Record<string, RunSeries>;
  /** The MCP tools that the model was offered. */
  tools: string[];
}

/** A hook that takes this long on each call or turn is worth a word. */
export const SLOW_MS = 1000;
const CAUSE_LIMIT = 500;
const STDERR_LOOKED_AT = 4000;

export const emptyTally = (): SessionTally => ({ bookmarks: {}, events: {}, runs: {}, tools: [] });

export const hashed = (clues: Clues): Clues => ({ ...clues, label: clues.label && shortHash(clues.label) });

/** The line that names an error, or else the last. A crash ends with a stack and the runtime's version. */
export function causeIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => /^\S/.test(line) && !/^(Node\.js|Bun) v\d|^[\]}]$/.test(line));
  return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? stderr;
}

/** A hook that fails on each call says the same each time, and masking is the dearest step of a reading. */
let lastCause = { stderr: '', cause: '' };

function maskedCause(stderr: string): string {
  if (stderr !== lastCause.stderr)
    lastCause = { stderr, cause: oneLine(causeIn(maskText(stderr.slice(-STDERR_LOOKED_AT))), CAUSE_LIMIT) };
  return lastCause.cause;
}

function addRun({ runs }: SessionTally, run: ClientRun, time: number, { file, offset }: RecordPlace): void {
  const { event, subject, outcome, error, ruling, stdout = '', stderr = '' } = run;
  const [clues, unheard] = [hashed(run.clues), unheardIn(run)];
  const key = shortHash(JSON.stringify([event, subject, outcome, ruling, clues, unheard]));
  const place = { file, offset };
  runs[key] ??= { event, subject, outcome, ruling, clues, unheard, times: [], ms: [], place };
  const series = runs[key];
  series.times.push(time);
  series.ms.push(run.ms ?? null);
  series.place = place;
  if (error) Object.assign(series, { error, cause: maskedCause(stderr) || undefined });
  else if (stdout) {
    const { contexts = [] } = readOutput(event, { code: 0, stdout, stderr }, {}).verdict;
    series.context = Buffer.byteLength(contexts.join('')) || series.context;
  }
}

function addEvent({ events }: SessionTally, { event, subject }: Omit<Series, 'times'>, time: number): void {
  const key = `${event} ${subject ?? ''}`;
  events[key] ??= { event, subject, times: [] };
  events[key].times.push(time);
}

export function addRecord(tally: SessionTally, record: HookRecord, place: RecordPlace): void {
  const fraction = ((Number.parseInt(place.lineId.slice(-8), 16) || 0) % 1000) / 1000;
  if (record.kind === 'session') tally.cwd ??= record.cwd;
  else if (record.kind === 'event') addEvent(tally, record, record.time + fraction);
  else if (record.kind === 'run') addRun(tally, record, record.time + fraction, place);
  else tally.tools = [...new Set([...tally.tools, ...record.names.filter((name) => name.startsWith('mcp__'))])];
}
