// A session's records, added up. A tally has times, folders and names of tools, and no other text of the user's: a
// command is known by its hash, and what a hook printed by its place in the transcript.

import { readOutput } from '../clients/canonical/output.js';
import type { ClientRun, Clues, HookRecord } from '../clients/types/hook-records.js';
import type { EventName } from '../model/events.js';
import { ownForm } from '../support/path.js';
import { shortHash } from '../support/paths.js';
import type { Bookmarks, RecordPlace } from './sessions.js';
import { type Unheard, unheardIn } from './unheard.js';

export interface Series {
  event: EventName;
  subject?: string;
  /** In milliseconds. The fraction comes from the line's id, so a time in two sessions is a line that a fork has copied. */
  times: number[];
}

/** Runs with the same outcome and the same identifying details. `place` is the latest one's. */
export interface RunSeries extends Series, Pick<ClientRun, 'outcome' | 'error' | 'ruling' | 'isToldOnce'> {
  clues: Clues;
  /** One for each time, or null where the record has none. */
  ms: (number | null)[];
  unheard?: Unheard;
  /** The bytes of context that the hook gave the model. */
  context?: number;
  place: Omit<RecordPlace, 'lineId'>;
}

export interface SessionTally {
  /** The folder in which the session started. */
  cwd?: string;
  /** The other folders that the agent worked in. */
  folders?: string[];
  bookmarks: Bookmarks;
  events: Record<string, Series>;
  runs: Record<string, RunSeries>;
  /** The MCP tools that the model was offered. */
  tools: string[];
}

/** A hook that takes this long on each call or turn is reported as slow. */
export const SLOW_MS = 1000;
const FOLDERS_KEPT = 20;

export const emptyTally = (): SessionTally => ({ bookmarks: {}, events: {}, runs: {}, tools: [] });

export const hashed = (clues: Clues): Clues => ({ ...clues, label: clues.label && shortHash(clues.label) });

/** The line that names an error, or else the last. A crash ends with a stack and the runtime's version. */
export function causeIn(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => /^\S/.test(line) && !/^(Node\.js|Bun) v\d|^[\]}]$/.test(line));
  return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.at(-1) ?? stderr;
}

/** Keeps two records of one millisecond apart. */
function addTime({ times }: Series, time: number): void {
  const last = times[times.length - 1] ?? 0;
  times.push(time <= last && last - time < 1 ? last + 0.001 : time);
}

/** Adds records to a tally. */
export class Tallier {
  /** Each series' latest run, whose details `finish` stores. */
  private readonly latest = new Map<RunSeries, ClientRun>();
  private readonly seriesByRun = new Map<string, RunSeries>();

  constructor(private readonly tally: SessionTally) {}

  onRecord = (record: HookRecord, place: RecordPlace): void => {
    const { tally } = this;
    const fraction = ((Number.parseInt(place.lineId.slice(-8), 16) || place.offset) % 1000) / 1000;
    if (record.kind === 'folder') this.addFolder(ownForm(record.cwd));
    else if (record.kind === 'event') this.addEvent(record, record.time + fraction);
    else if (record.kind === 'run') this.addRun(record, record.time + fraction, place);
    else tally.tools = [...new Set([...tally.tools, ...record.names.filter((name) => name.startsWith('mcp__'))])];
  };

  finish(): void {
    for (const [series, { event, error, isToldOnce, stdout = '', stderr = '' }] of this.latest) {
      const { contexts = [] } = error ? {} : readOutput(event, { code: 0, stdout, stderr }, {}).verdict;
      const context = Buffer.byteLength(contexts.join('')) || series.context;
      Object.assign(series, { error, isToldOnce, context });
    }
  }

  private addFolder(cwd: string): void {
    const { tally } = this;
    tally.cwd ??= cwd;
    if (cwd !== tally.cwd) tally.folders = [...new Set([...(tally.folders ?? []), cwd])].slice(-FOLDERS_KEPT);
  }

  private addEvent({ event, subject }: Omit<Series, 'times'>, time: number): void {
    const { events } = this.tally;
    const key = `${event} ${subject ?? ''}`;
    events[key] ??= { event, subject, times: [] };
    addTime(events[key], time);
  }

  private addRun(run: ClientRun, time: number, { file, offset }: RecordPlace): void {
    const { event, subject, outcome, ruling, clues } = run;
    const unheard = unheardIn(run);
    const likeness = `${event} ${subject} ${outcome} ${ruling} ${unheard && JSON.stringify(unheard)} ${Object.values(clues).join('\n')}`;
    let series = this.seriesByRun.get(likeness);
    if (!series) {
      const key = shortHash(likeness);
      const { runs } = this.tally;
      runs[key] ??= {
        event,
        subject,
        outcome,
        ruling,
        clues: hashed(clues),
        unheard,
        times: [],
        ms: [],
        place: { file, offset },
      };
      series = runs[key];
      this.seriesByRun.set(likeness, series);
    }
    addTime(series, time);
    series.ms.push(run.ms ?? null);
    series.place = { file, offset };
    this.latest.set(series, run);
  }
}
