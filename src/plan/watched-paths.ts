// The files whose edits a client's companion watches for. The companion may be committed, so no path depends on the machine.

import { CLIENTS } from '../clients/index.js';
import { inProfile } from '../clients/profiles.js';
import type { DesiredFile, DesiredOwn } from '../model/desired.js';
import type { Scope } from '../model/plan.js';

/** The files in which the baseline sets something. Of its own client's, a companion sees only those of its profile. */
export function governedPaths(scope: Scope, files: readonly DesiredFile[], companion: DesiredOwn): string[] {
  const paths = files.flatMap((file) => {
    if (file.kind === 'own') return [];
    if (!file.client) return file.path;
    if (file.kind !== 'data' || !file.section) return [];
    if (file.client === companion.client && file.profile?.dir !== companion.profile?.dir && !file.isShared) return [];
    const client = CLIENTS[file.client];
    const { hooks, overrides } = inProfile(file.profile, () => client.files(scope));
    const hasPins = file.pins.length > 0;
    const hasValues = hasPins || file.mode === 'replace' || Object.keys(file.settings).length > 0;
    return [hooks.path, ...(hasValues ? [file.path] : []), ...(hasPins && overrides ? [overrides.path] : [])];
  });
  return [...new Set(paths)].sort();
}
