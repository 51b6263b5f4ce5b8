import { CLIENTS } from '../../clients/index.js';
import { type Block, explainBlocks, isBlock } from '../../history/blocks.js';
import { outcomeOf } from '../../history/describe.js';
import { readLedgers, sessionsIn } from '../../history/recorded.js';
import { type TimelineEvent, timelineOf } from '../../history/timeline.js';
import { localTime } from '../../support/time.js';
import type { ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

const SESSIONS_SHOWN = 20;
/** The list is made again after each run of a hook, so it reads only the ledger's end. */
const LEDGER_BYTES = 2 * 1024 * 1024;

export interface SessionRow extends ListRow {
  event: TimelineEvent;
  /** Its blocks and failures. That reads the transcript, so it waits until the details are shown. */
  explain(): Block[];
}

function eventRow(event: TimelineEvent, id: string, heading: string, known: Map<string, Block[]>): SessionRow {
  const held = event.runs.filter(({ run }) => isBlock(run));
  const key = `${id} ${held.length}`;
  const words = event.runs.flatMap(({ run }) => [run.hook, outcomeOf(run), run.reason, run.error]);
  let blocks: Block[] | undefined;
  return {
    id,
    heading,
    event,
    words: () => [event.event, event.subject, ...words].join(' '),
    explain() {
      blocks ??= known.get(key) ?? explainBlocks(held);
      // The client may not have written the call yet, so a reload looks again.
      if (blocks.every(({ run, call }) => call || !run.tool)) known.set(key, blocks);
      return blocks;
    },
  };
}

/** The latest sessions, newest first, each with its events in time order. */
export function sessionsListing({ comparison, explained }: ViewData): Listing<SessionRow> {
  const sessions = sessionsIn(readLedgers(comparison.plan.scope, () => true, LEDGER_BYTES));
  const rows = sessions.slice(0, SESSIONS_SHOWN).flatMap(({ id, client, began, ledgers }) => {
    const heading = `${localTime(began).slice(0, 10)}  ${CLIENTS[client]?.title ?? client}  ${id}`;
    const seen = new Map<string, number>();
    return timelineOf(ledgers).map((event) => {
      const name = `${id} ${event.time} ${event.event}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return eventRow(event, `${name} ${seen.get(name)}`, heading, explained);
    });
  });
  const newest = rows.filter(({ heading }) => heading === rows[0]?.heading);
  const start = newest.findLast(({ event }) => event.runs.some(({ run }) => isBlock(run)))?.id;
  return { rows, start, empty: 'No session has run the hooks here yet.' };
}
