import { declarationOf } from '../../baseline/declaration.js';
import { CLIENTS } from '../../clients/index.js';
import type { FoundHook } from '../../doctor/hooks.js';
import type { HookStatus } from '../../evidence/hook-status.js';
import type { EventName } from '../../model/events.js';
import type { Plan } from '../../plan/compile.js';
import type { Hook } from '../../plan/hooks.js';
import { commandFor } from '../../store/scope.js';
import type { Place } from '../../support/errors.js';
import { groupBy } from '../../support/json.js';
import { expandPath } from '../../support/paths.js';
import type { HealthReport, ViewData } from '../view-data.js';
import type { Listing, ListRow } from './listing.js';

export interface HookRow extends ListRow {
  kind: 'hook';
  hook: HookStatus;
  /** Absent for a hook of a project around this one. */
  found?: FoundHook;
  /** The baseline that the UI has open declares it. */
  isOwn: boolean;
  /** A hook of the other scope has the same id. */
  isShadowed: boolean;
}

/** A hook of the baseline that has `enabled: false`. */
export interface DisabledRow extends ListRow {
  kind: 'disabled';
  hook: Hook;
  place: Place;
  scripts: string[];
}

export type HooksRow =
  | HookRow
  | DisabledRow
  | (ListRow & ({ kind: 'event'; event: EventName; hooks: HookStatus[] } | { kind: 'problem'; problem: string }));

/** A hook is disabled on all of its events and clients at once, and moved on one event. */
export const markKey = (action: 'disable' | 'enable' | 'move', id: string, event = '') => `${action} ${id} ${event}`;

/** A hook's status, in a word or two. */
export function statusLabel({ lastOutcome, evidence }: HookStatus): { word: string; colour: string } {
  if (lastOutcome === 'failed' || lastOutcome === 'timeout') return { word: lastOutcome, colour: 'red' };
  if (evidence.some(({ state }) => state === 'missing')) return { word: 'no output', colour: 'red' };
  if (evidence.some(({ state }) => state === 'seen') && !lastOutcome) return { word: 'verified', colour: 'green' };
  if (lastOutcome !== 'ok') return { word: lastOutcome ?? '', colour: 'yellow' };
  return { word: evidence.some(({ state }) => state === 'seen') ? 'verified' : 'ok', colour: 'green' };
}

function hookRow(hook: HookStatus, at: number, namesakes: readonly FoundHook[], { scope }: ViewData): HookRow {
  const { id, client, event, source, layer, match } = hook;
  const found = namesakes.find(
    (each) =>
      each.client === client &&
      each.event === event &&
      each.source === source &&
      ('plan' in each.origin
        ? each.origin.plan.baseline.layers.some(({ file }) => file === layer)
        : each.entryFile === layer),
  );
  const isOwn = Boolean(found && 'plan' in found.origin && found.origin.plan.scope.root === scope.root);
  return {
    id: `${client} ${event} ${isOwn ? id : `${id} ${layer} ${at}`}`,
    words: () => [event, id, source, match ?? '', statusLabel(hook).word].join(' '),
    markKeys: isOwn ? [markKey('disable', id), markKey('move', id, event)] : [],
    kind: 'hook',
    hook,
    found,
    isOwn,
    isShadowed: namesakes.some((each) => each.scope !== hook.scope),
  };
}

/** Each event that has hooks, in the order of a session, with those hooks below it. */
function eventRows(statuses: readonly HookStatus[], { found }: HealthReport, data: ViewData): HooksRow[] {
  const byId = groupBy(found, ({ id }) => id);
  return [...groupBy(statuses, ({ client }) => client)].flatMap(([client, own]) =>
    [...groupBy(own, ({ event }) => event)]
      .flatMap(([event, hooks]): HooksRow[] => [
        {
          id: `${client} ${event}`,
          words: () => [event, ...hooks.map(({ id }) => id)].join(' '),
          markKeys: [],
          isHeading: true,
          kind: 'event',
          event,
          hooks,
        },
        ...hooks.map((hook, at) => hookRow(hook, at, byId.get(hook.id) ?? [], data)),
      ])
      .map((row) => ({ ...row, heading: own.length < statuses.length ? CLIENTS[client].title : undefined })),
  );
}

function disabledRows({ hooks, baseline, scope }: Plan): DisabledRow[] {
  return hooks
    .filter(({ spec }) => spec.enabled === false)
    .map((hook) => {
      const { id, action, listeners } = hook;
      const from = (base: string) => ({ base, project: scope.root, session: '' });
      return {
        id: `disabled ${id}`,
        heading: 'Disabled',
        words: () => [id, ...listeners.map(({ event }) => event)].join(' '),
        markKeys: [markKey('enable', id)],
        kind: 'disabled',
        hook,
        place: declarationOf(baseline, id) ?? baseline,
        scripts: 'scripts' in action ? action.scripts.map(({ path }) => expandPath(path, from(action.base))) : [],
      };
    });
}

export function hooksListing(data: ViewData): Listing<HooksRow> {
  const { health, comparison, scope, broken } = data;
  if (!health) return { rows: [], empty: 'Reading the hooks…', isPending: true };
  if ('problem' in health.hooks) return { rows: [], empty: health.hooks.problem };
  // The hooks that are listed are then those of the last good baseline.
  const problems = broken && comparison ? [broken, ...health.unread] : health.unread;
  const rows: HooksRow[] = [
    ...problems.map(
      (problem): HooksRow => ({ id: problem, words: () => problem, markKeys: [], kind: 'problem', problem }),
    ),
    ...eventRows(health.hooks.value, health, data),
    ...(comparison ? disabledRows(comparison.plan) : []),
  ];
  const add = `\`${commandFor(scope, 'add SCRIPT --on EVENT')}\` adds one`;
  return {
    rows,
    start: rows.find(({ kind }) => kind !== 'event')?.id,
    empty: `No hook fires here. ${add}${comparison ? '' : `, once \`${commandFor(scope, 'init')}\` has made a baseline`}.`,
  };
}
