import { CLIENTS } from '../../clients/index.js';
import type { EvidenceState, HookStatus } from '../../evidence/hook-status.js';
import type { ClientId } from '../../model/clients.js';
import type { EventName } from '../../model/events.js';
import { asEvent, EVENT_NAMES } from '../../model/events.js';
import type { Action } from '../../model/plan.js';
import type { Plan } from '../../plan/compile.js';
import { formatDuration } from '../../support/duration.js';
import { formatPlace } from '../../support/errors.js';
import { maskText } from '../../support/secrets.js';
import { count, shellQuote } from '../../support/text.js';
import { ago } from '../../support/time.js';
import type { Data, Listing, Row } from '../state.js';
import { fit, type Line, paragraph, type Style, span, spread, wrap } from '../text.js';

/** The events that every session has. Of the others, only those with hooks get lines of their own. */
const MAIN_EVENTS =
  'SessionStart UserPromptSubmit PreToolUse PostToolUse SubagentStop PreCompact Stop SessionEnd'.split(' ');
const EVIDENCE: Record<EvidenceState['state'], Style> = {
  seen: 'green',
  waiting: 'dim',
  missing: 'red',
  unknown: 'yellow',
};
function describeAction(action: Action | undefined): string {
  if (!action || action.kind === 'client') return 'by the client itself';
  if (action.kind === 'builtin') return `the built-in ${action.name}`;
  return maskText(action.kind === 'shell' ? action.command : action.argv.map(shellQuote).join(' '));
}

function verdict({ lastOutcome, evidence }: HookStatus): [string, Style] {
  if (lastOutcome === 'failed' || lastOutcome === 'timeout') return [lastOutcome, 'red'];
  if (evidence.some(({ state }) => state === 'missing')) return ['no output', 'red'];
  if (lastOutcome === 'ok' && evidence.some(({ state }) => state === 'seen')) return ['verified', 'green'];
  return [lastOutcome ?? '', lastOutcome === 'ok' ? 'green' : 'yellow'];
}

function hookDetail(hook: HookStatus, plan: Plan, width: number): Line[] {
  const { id, runs, lastRun, lastOutcome, medianMs, position, next, evidence } = hook;
  const field = (name: string, text: string, ...styles: Style[]) =>
    wrap([span(name.padEnd(10), 'dim'), span(text, ...styles)], width, ' '.repeat(10));
  const order = [
    position === null ? 'standalone, outside the chain' : `number ${position} of the chain`,
    hook.parallel && 'starts with its neighbours',
    hook.cleanup && 'a cleanup hook',
    next.length > 0 && `then ${next.join(', ')}`,
  ];
  const median = medianMs === null ? '' : `, median ${formatDuration(medianMs)}`;
  return [
    ...field('Runs', describeAction(plan.hooks.find((other) => other.id === id)?.action)),
    ...(hook.match ? field('Matches', hook.match) : []),
    ...field('Order', order.filter(Boolean).join('; ')),
    ...field('Failure', hook.failClosed ? 'blocks' : 'warns'),
    ...(hook.recorded
      ? field('Last run', lastRun ? `${ago(lastRun)}, ${lastOutcome}; ${count(runs, 'run')}${median}` : 'never')
      : field('Last run', 'not recorded, since the client runs it')),
    ...evidence.flatMap(({ expects, state, misses, lastSeen }) => {
      const since = misses > 0 ? ` for ${count(misses, 'run')}` : '';
      return field(
        'Evidence',
        `${expects}: ${state}${state === 'seen' ? ` ${ago(lastSeen)}` : since}`,
        EVIDENCE[state],
      );
    }),
    ...(evidence.length === 0 ? field('Evidence', 'none is expected', 'dim') : []),
    ...field('Defined', formatPlace(plan.baseline.locate(['hooks', id]))),
  ];
}

function hookRow(hook: HookStatus, plan: Plan, heading: string | undefined): Row {
  const { id, client, event, position, lastRun, medianMs, recorded } = hook;
  const [word, style] = verdict(hook);
  const notes = [hook.match, hook.parallel && 'parallel', hook.cleanup && 'cleanup', position === null && 'standalone'];
  const stats = `${recorded ? ago(lastRun) : ''} ${(medianMs === null ? '' : formatDuration(medianMs)).padStart(6)} `;
  return {
    id: `${client} ${event} ${id}`,
    heading,
    words: () => `${event} ${id} ${hook.match ?? ''} ${word}`,
    label: (width) =>
      spread(
        [
          span('│ ', 'cyan'),
          span(`${position ?? '·'} `, 'dim'),
          span(id),
          span(`  ${notes.filter(Boolean).join(', ')}`, 'dim'),
        ],
        [span(stats, 'dim'), ...fit([span(word, style)], 9)],
        width,
      ),
    title: [span(id, 'bold'), span(`  on ${event}`)],
    detail: (width) => hookDetail(hook, plan, width),
  };
}

function clientRows(client: ClientId, all: readonly HookStatus[], plan: Plan): Row[] {
  const hooks = all.filter((hook) => hook.client === client);
  const heading = plan.clients.length > 1 ? CLIENTS[client].title : undefined;
  const known = Object.keys(CLIENTS[client].events);
  const events = [
    ...new Set([
      ...EVENT_NAMES.filter((event) => known.includes(event)),
      ...known.map(asEvent),
      ...hooks.map(({ event }) => event),
    ]),
  ];
  const isShown = (event: EventName) => MAIN_EVENTS.includes(event) || hooks.some((hook) => hook.event === event);
  const eventRow = (name: string, words: string, label: Line, detail: string): Row => ({
    id: `${client} ${name}`,
    heading,
    words: () => words,
    label: () => label,
    title: [span(name, 'bold')],
    detail: (width) => paragraph(detail, width),
  });

  const rows = events.filter(isShown).flatMap((event) => {
    const own = hooks.filter((hook) => hook.event === event);
    const add = `To add one: hookctl add SCRIPT --on ${event}`;
    if (own.length === 0)
      return [eventRow(event, event, [span(`○ ${event}  no hooks`, 'dim')], `No hook runs on ${event}.\n${add}`)];
    const order = own
      .filter(({ position }) => position !== null)
      .map(({ id, parallel }) => (parallel ? `${id} (parallel)` : id));
    const detail = `${count(own.length, 'hook')}.${order.length > 0 ? `\nThe chain: ${order.join(' → ')}` : ''}`;
    const ids = own.map(({ id }) => id).join(' ');
    return [
      eventRow(event, `${event} ${ids}`, [span('● ', 'cyan'), span(event, 'bold')], detail),
      ...own.map((hook) => hookRow(hook, plan, heading)),
    ];
  });
  const rest = events.filter((event) => !isShown(event));
  const label = [span(`○ ${count(rest.length, 'other event')} with no hooks`, 'dim')];
  return rest.length > 0 ? [...rows, eventRow('Other events', rest.join(' '), label, rest.join(', '))] : rows;
}

export function hooksListing({ hooks, comparison: { plan } }: Data): Listing {
  if (!hooks || 'problem' in hooks) return { rows: [], empty: hooks?.problem ?? 'Reading the ledger…' };
  return {
    rows: plan.clients.flatMap((client) => clientRows(client, hooks.value, plan)),
    empty: 'The baseline has no client.',
  };
}
