// A pinned map is one change, and may have gained a secret. That goes into the baseline only when its own key is named.

import type { Change } from '../../model/change.js';
import { formatDotted } from '../../support/dotted.js';
import { isObject, leaves, sameValue, valueAt, withValues } from '../../support/json.js';
import { holdsSecret } from '../secrets.js';

/** `inner` leads from the map to the secret. */
type SecretPart = Change & { inner: string[] };

export function secretsWithin(change: Change): SecretPart[] {
  const { target, live, baseline } = change;
  if (target.type !== 'key' || !isObject(live)) return [];
  return leaves(live).flatMap(([inner, value]) => {
    const path = [...target.path, ...inner];
    const isNew = !sameValue(value, valueAt(baseline, inner)) && holdsSecret(value, path);
    return isNew ? { ...change, key: formatDotted(path), inner } : [];
  });
}

/** The change with the baseline's own values, or none, in the place of these secrets. */
export function withoutSecrets(change: Change, secrets: readonly SecretPart[]): Change {
  const { live, baseline } = change;
  if (secrets.length === 0 || !isObject(live)) return change;
  return {
    ...change,
    live: withValues(
      live,
      secrets.map(({ inner }) => [inner, valueAt(baseline, inner)]),
    ),
  };
}
