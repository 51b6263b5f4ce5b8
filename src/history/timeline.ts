import type { EventName } from '../model/events.js';
import type { Scope } from '../model/plan.js';
import type { NoteRecord } from '../store/ledger.js';
import { type Occurrence, occurrencesOf } from '../store/occurrences.js';
import type { RecordedRun } from './client-runs.js';
import type { Ledger } from './recorded.js';

export interface TimelineRun {
  scope: Scope;
  run: RecordedRun;
}

/** One event of a session, with the hooks of both baselines. */
export interface TimelineEvent {
  time: string;
  event: EventName | 'command';
  subject?: string;
  runs: TimelineRun[];
  notes: NoteRecord[];
}

/** The client starts the two baselines' entries together. */
const TOGETHER_MS = 3000;

type Placed = Occurrence & { scope: Scope };

function isSameEvent(group: readonly Placed[], next: Placed): boolean {
  const [first] = group;
  if (group.length > 1 || !first || first.scope === next.scope || first.event !== next.event) return false;
  return first.call === next.call && first.record?.subject === next.record?.subject;
}

/** The events of the one session that these ledgers were read for, in time order. */
export function timelineOf(ledgers: readonly Ledger[]): TimelineEvent[] {
  const occurrences = ledgers
    .flatMap(({ scope, records }) => occurrencesOf(records).map((occurrence): Placed => ({ ...occurrence, scope })))
    .sort((a, b) => a.time.localeCompare(b.time));
  const groups: [Placed, ...Placed[]][] = [];
  for (const next of occurrences) {
    const since = Date.parse(next.time) - TOGETHER_MS;
    const recent = groups.slice(groups.findLastIndex(([{ time }]) => Date.parse(time) < since) + 1);
    const group = recent.find((each) => isSameEvent(each, next));
    if (group) group.push(next);
    else groups.push([next]);
  }

  return groups.map((group) => ({
    time: group[0].time,
    event: group[0].event,
    subject: group[0].record?.subject ?? group[0].runs.find(({ tool }) => tool)?.tool,
    runs: group.flatMap(({ scope, runs }) => runs.map((run) => ({ scope, run }))),
    notes: group.flatMap(({ notes }) => notes),
  }));
}
