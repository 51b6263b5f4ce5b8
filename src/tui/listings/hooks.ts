import { CLIENTS } from '../../clients/index.js';
import type { HookStatus } from '../../evidence/hook-status.js';
import type { ClientId } from '../../model/clients.js';
import { asEvent, EVENT_NAMES, type EventName } from '../../model/events.js';
import type { Plan } from '../../plan/compile.js';
import type { ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

/** The events that every session has. Of the others, only those with hooks get lines of their own. */
const MAIN_EVENTS =
  'SessionStart UserPromptSubmit PreToolUse PostToolUse SubagentStop PreCompact Stop SessionEnd'.split(' ');

export type HooksRow = ListRow &
  (
    | { kind: 'event'; event: EventName; hooks: HookStatus[] }
    | { kind: 'hook'; hook: HookStatus; isOwn: boolean }
    | { kind: 'otherEvents'; events: EventName[] }
  );

/** A hook's status, in a word or two. */
export function statusLabel({ lastOutcome, evidence }: HookStatus): { word: string; colour: string } {
  if (lastOutcome === 'failed' || lastOutcome === 'timeout') return { word: lastOutcome, colour: 'red' };
  if (evidence.some(({ state }) => state === 'missing')) return { word: 'no output', colour: 'red' };
  if (evidence.some(({ state }) => state === 'seen') && !lastOutcome) return { word: 'verified', colour: 'green' };
  if (lastOutcome !== 'ok') return { word: lastOutcome ?? '', colour: 'yellow' };
  return { word: evidence.some(({ state }) => state === 'seen') ? 'verified' : 'ok', colour: 'green' };
}

/** In the order of a session, followed by those that only this client has. */
function eventsOf(client: ClientId, hooks: readonly HookStatus[]): EventName[] {
  const known = Object.keys(CLIENTS[client].events);
  const common = EVENT_NAMES.filter((event) => known.includes(event));
  return [...new Set([...common, ...known.map(asEvent), ...hooks.map(({ event }) => event)])];
}

function clientRows(client: ClientId, statuses: readonly HookStatus[], plan: Plan, heading?: string): HooksRow[] {
  const listRow = (name: string, words: string[]): ListRow => ({
    id: `${client} ${name}`,
    heading,
    words: () => words.join(' '),
  });
  const own = statuses.filter((hook) => hook.client === client);
  const rows: HooksRow[] = [];
  const others: EventName[] = [];
  for (const event of eventsOf(client, own)) {
    const hooks = own.filter((hook) => hook.event === event);
    if (hooks.length === 0 && !MAIN_EVENTS.includes(event)) others.push(event);
    else rows.push({ ...listRow(event, [event, ...hooks.map(({ id }) => id)]), kind: 'event', event, hooks });
    for (const hook of hooks) {
      const words = [event, hook.id, hook.source, hook.match ?? '', statusLabel(hook).word];
      const isOwn = hook.scope === plan.scope.kind && plan.baseline.layers.some(({ file }) => file === hook.layer);
      const name = isOwn ? hook.id : `${hook.id} ${hook.layer} ${hooks.indexOf(hook)}`;
      rows.push({ ...listRow(`${event} ${name}`, words), kind: 'hook', hook, isOwn });
    }
  }
  if (others.length > 0) rows.push({ ...listRow('Other events', others), kind: 'otherEvents', events: others });
  return rows;
}

export function hooksListing({ health, comparison: { plan } }: ViewData): Listing<HooksRow> {
  if (!health) return { rows: [], empty: 'Reading the ledger…', isPending: true };
  const { hooks } = health;
  if ('problem' in hooks) return { rows: [], empty: hooks.problem };
  const clients = [...new Set([...plan.clients, ...hooks.value.map(({ client }) => client)])];
  const headingOf = (client: ClientId) => (clients.length > 1 ? CLIENTS[client].title : undefined);
  return {
    rows: clients.flatMap((client) => clientRows(client, hooks.value, plan, headingOf(client))),
    empty: 'The baseline has no client.',
  };
}
