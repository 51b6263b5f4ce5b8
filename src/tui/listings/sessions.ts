import { CLIENTS } from '../../clients/index.js';
import type { FoundHook } from '../../doctor/hooks.js';
import { type BlockedRun, explainBlocks, isBlock } from '../../history/blocks.js';
import { describeCall, outcomeOf } from '../../history/describe.js';
import { type Ledger, RunHistory, sessionsIn } from '../../history/recorded.js';
import { type TimelineEvent, timelineOf } from '../../history/timeline.js';
import { type SessionKey, SessionTitles } from '../../history/titles.js';
import { notesOnUnrecorded } from '../../history/unrecorded.js';
import { localTime } from '../../support/time.js';
import type { ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

const SESSIONS_SHOWN = 20;
const LEDGER_BYTES = 2 * 1024 * 1024;

export interface SessionRow extends ListRow {
  session: SessionKey;
  event: TimelineEvent;
  /** The event's blocks and failures. This reads the transcript, so call it only for the details or a filter. */
  explain(): BlockedRun[];
}

const blocksIn = ({ runs }: TimelineEvent) => runs.filter(({ run }) => isBlock(run));

/** Explains all of a session's blocks on first use, so that its transcript is read once. */
function explainer(events: readonly TimelineEvent[]): (event: TimelineEvent) => BlockedRun[] {
  let all: Map<BlockedRun['run'], BlockedRun> | undefined;
  return (event) =>
    blocksIn(event).flatMap(({ run }) => {
      all ??= new Map(explainBlocks(events.flatMap(blocksIn)).map((block) => [block.run, block]));
      return all.get(run) ?? [];
    });
}

function eventRow(
  row: Pick<SessionRow, 'event' | 'id' | 'heading' | 'aside' | 'session'>,
  known: Map<string, BlockedRun[]>,
  read: (event: TimelineEvent) => BlockedRun[],
): SessionRow {
  const { event, id, session } = row;
  const key = `${id} ${blocksIn(event).length}`;
  const words = event.runs.flatMap(({ run }) => [run.hook, outcomeOf(run), run.reason, run.error]);
  const explain = () => {
    const blocks = known.get(key) ?? read(event);
    // The client may not have written the call yet, so a reload looks again.
    if (blocks.every(({ run, call }) => call || !run.tool)) known.set(key, blocks);
    return blocks;
  };
  let calls: string[] | undefined;
  return {
    ...row,
    explain,
    words() {
      calls ??= explain().flatMap(({ call }) => (call ? describeCall(call) : []));
      return [session.id, event.event, event.subject, ...words, ...calls].join(' ');
    },
  };
}

/** The list is made again after each run of a hook, so only what is new is read. */
function readOn(data: ViewData, hooks: readonly FoundHook[]): { ledgers: Ledger[]; titles: SessionTitles } {
  const { scope } = data;
  const history =
    data.past?.history ?? new RunHistory(scope, { bytes: LEDGER_BYTES, choose: (all) => all.slice(0, SESSIONS_SHOWN) });
  const ledgers = history
    .next(hooks)
    .map((each, at) => ({ ...each, records: [...(data.past?.ledgers[at]?.records ?? []), ...each.records] }));
  data.past = { history, ledgers, titles: data.past?.titles ?? new SessionTitles(scope) };
  return data.past;
}

/** The latest sessions, newest first, each with its events in time order. */
export function sessionsListing(data: ViewData): Listing<SessionRow> {
  const { explained, health } = data;
  if (!health) return { rows: [], empty: 'Reading the ledger…', isPending: true };
  const past = readOn(data, health.found);
  const sessions = sessionsIn(past.ledgers).slice(0, SESSIONS_SHOWN);
  const hasOneClient = new Set(sessions.map(({ client }) => client)).size === 1;
  const rows = sessions.flatMap(({ id, client, began, ledgers }) => {
    const records = ledgers.flatMap((ledger) => ledger.records);
    const [transcript] = records.flatMap((record) => (record.kind === 'run' && record.transcript) || []);
    const heading = past.titles.of({ id, client, transcript }) ?? `Session ${id}`;
    const aside = [!hasOneClient && CLIENTS[client]?.title, localTime(began).slice(5, 10), id.slice(0, 8)]
      .filter(Boolean)
      .join('  ');
    const seen = new Map<string, number>();
    const events = timelineOf(ledgers);
    const read = explainer(events);
    return events.map((event) => {
      const name = `${id} ${event.time} ${event.event}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return eventRow(
        { event, id: `${name} ${seen.get(name)}`, heading, aside, session: { id, client } },
        explained,
        read,
      );
    });
  });
  const newest = rows.filter(({ session }) => session.id === sessions[0]?.id);
  const start = newest.findLast(({ event }) => event.runs.some(({ run }) => isBlock(run)))?.id;
  const empty = ['No session is on record here.', ...notesOnUnrecorded(health.found)].join(' ');
  return { rows, start, empty };
}
