// Which writes leave the agent freer than it was.

import { canonicalEvents } from '../../clients/canonical/events.js';
import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { ClientId } from '../../model/clients.js';
import { staysClosed } from '../../model/events.js';
import { allSteps, type Chains } from '../../model/plan.js';
import { type Json, sameValue, startsWithPath, toList, valueAt, withValue } from '../../support/json.js';
import { hasMember } from '../compare/compare-settings.js';

/** The ids of the hooks that could refuse a call, and no longer can. */
export function lostGuards(before: Chains, after: Chains): string[] {
  const guardsOf = (chains: Chains) => allSteps(chains).filter(({ event }) => staysClosed(event));
  const now = new Set(guardsOf(after).map(({ step }) => step.id));
  return [...new Set(guardsOf(before).map(({ step }) => step.id))].filter((id) => !now.has(id));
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
  const sides = (key: string): [Json | undefined, Json | undefined] => {
    const at = (value: Json | undefined) =>
      startsWithPath(key.split('.'), path) ? valueAt(withValue({}, path, value), key.split('.')) : undefined;
    return [at(live), at(written)];
  };
  const hasMore = (more: Json | undefined, less: Json | undefined) =>
    toList(more).some((member) => !hasMember(toList(less), member));
  return (
    grants.map(sides).some(([before, after]) => hasMore(after, before)) ||
    bans.map(sides).some(([before, after]) => hasMore(before, after)) ||
    Object.entries(strictness).some(([key, order]) => {
      const [before = 0, after = 0] = sides(key).map((value) =>
        order.findIndex((equals) =>
          (Array.isArray(equals) ? equals : [equals]).some((each) => sameValue(each, value ?? null)),
        ),
      );
      return before >= 0 && after > before;
    })
  );
}
