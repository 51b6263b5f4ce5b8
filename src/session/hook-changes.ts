import type { Chains } from '../model/plan.js';
import { allSteps } from '../model/plan.js';
import { canonical, sameValue } from '../support/json.js';
import { someOf } from '../support/text.js';

const IDS_NAMED = 5;

/** What each hook does, by id. Properties that depend on the other hooks are left out. */
function hooksById(chains: Chains): Map<string, string> {
  const hooks = new Map<string, string>();
  for (const { client, event, step } of allSteps(chains))
    hooks.set(
      step.id,
      (hooks.get(step.id) ?? '') +
        canonical([client, event, { ...step, batch: undefined, direct: undefined, reason: undefined }]),
    );
  return hooks;
}

/** `adds "a" and changes "b"`, or undefined when the hooks are the same. */
export function describeHookChanges(before: Chains, after: Chains): string | undefined {
  if (sameValue(before, after)) return undefined;
  const [old, now] = [hooksById(before), hooksById(after)];
  const ids = {
    adds: [...now.keys()].filter((id) => !old.has(id)),
    changes: [...now.keys()].filter((id) => old.has(id) && old.get(id) !== now.get(id)),
    removes: [...old.keys()].filter((id) => !now.has(id)),
  };
  const parts = Object.entries(ids)
    .filter(([, list]) => list.length > 0)
    .map(
      ([verb, list]) =>
        `${verb} ${someOf(
          list.map((id) => `"${id}"`),
          IDS_NAMED,
        )}`,
    );
  return parts.join(' and ') || 'changes the order of hooks';
}
