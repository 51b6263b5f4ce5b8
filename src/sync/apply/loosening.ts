// Which writes leave the agent freer than it was.

import { canonicalEvents } from '../../clients/canonical/events.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { ClientId } from '../../model/clients.js';
import { staysClosed } from '../../model/events.js';
import { allSteps, type Chains, type PlacedStep } from '../../model/plan.js';
import { canonical, type Json, sameValue, startsWithPath, toList, valueAt, withValue } from '../../support/json.js';
import { hasMember } from '../compare/compare-settings.js';
import { pathsIn } from '../compare/outranking.js';

/** The ids of the hooks that could refuse a call, and now cannot, or do so in another way or in fewer places. */
export interface GuardChanges {
  removed: string[];
  changed: string[];
}

/** A `base` is left out, since it moves with hookctl's package and with the project. */
function definitionOf({ client, event, step }: PlacedStep): string {
  const { id, match, action, timeoutMs, failClosed, required, standalone, profiles } = step;
  const work = action.kind === 'shell' ? action.command : action.kind === 'exec' ? action.argv : action;
  const parts = canonical([client, event, id, match, work, timeoutMs, failClosed, required, standalone, profiles]);
  return JSON.stringify(JSON.parse(parts), (key, value) => (key === 'base' ? undefined : value));
}

export function guardChanges(before: Chains, after: Chains): GuardChanges {
  const guardsOf = (chains: Chains) => allSteps(chains).filter(({ event }) => staysClosed(event));
  const now = guardsOf(after);
  const [ids, definitions] = [new Set(now.map(({ step }) => step.id)), new Set(now.map(definitionOf))];
  const gone = guardsOf(before).filter((guard) => !definitions.has(definitionOf(guard)));
  const differing = [...new Set(gone.map(({ step }) => step.id))];
  return { removed: differing.filter((id) => !ids.has(id)), changed: differing.filter((id) => ids.has(id)) };
}

/** Whether a change takes another's guard out of a file. A second copy of one of the baseline's is pinned. */
export const removesGuard = ({ target, kind, pinned }: Change, client: ClientId | undefined) =>
  client &&
  target.type === 'hook' &&
  kind === 'extra' &&
  !pinned &&
  canonicalEvents(CLIENTS[client].events, target.entry.event).some(staysClosed);

export function loosens({ target, live, baseline }: Change, client: ClientId | undefined): boolean {
  if (!client || (target.type !== 'key' && target.type !== 'member')) return false;
  const { grants, bans, strictness } = CLIENTS[client].stakes;
  const { path } = target;
  const written = target.type === 'key' ? target.value : baseline;
  const keysFor = (pattern: string) =>
    [live, written].flatMap((value) => pathsIn(withValue({}, path, value), pattern.split('.')));
  const sides = (key: string[]): [Json | undefined, Json | undefined] => {
    const at = (value: Json | undefined) =>
      startsWithPath(key, path) ? valueAt(withValue({}, path, value), key) : undefined;
    return [at(live), at(written)];
  };
  const hasMore = (more: Json | undefined, less: Json | undefined) =>
    toList(more).some((member) => !hasMember(toList(less), member));
  return (
    grants
      .flatMap(keysFor)
      .map(sides)
      .some(([before, after]) => hasMore(after, before)) ||
    bans
      .flatMap(keysFor)
      .map(sides)
      .some(([before, after]) => hasMore(before, after)) ||
    Object.entries(strictness)
      .flatMap(([pattern, order]) => keysFor(pattern).map((key) => ({ key, order })))
      .some(({ key, order }) => {
        const [before = 0, after = 0] = sides(key).map((value) =>
          order.findIndex((equals) =>
            (Array.isArray(equals) ? equals : [equals]).some((each) => sameValue(each, value ?? null)),
          ),
        );
        return before >= 0 && after > before;
      })
  );
}
