// What comes back, beside the baseline's own values, after another program has overwritten a whole file: other tools'
// hooks, the user's plugins, and what the user has forbidden.

import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { type JsonObject, startsWithPath, valueAt } from '../../support/json.js';
import { hasMember } from './compare-settings.js';
import { goneScript } from './gone-scripts.js';
import { nameHook } from './hook-names.js';

export type Kind = 'hooks' | 'plugins' | 'bans';

export function kindOf({ target }: Change, { client }: DesiredData): Kind | undefined {
  if (!client || !('path' in target)) return client && target.type === 'hook' ? 'hooks' : undefined;
  const { stakes } = CLIENTS[client];
  return (['plugins', 'bans'] as const).find((kind) =>
    stakes[kind].some((key) => startsWithPath(target.path, key.split('.'))),
  );
}

/** Whether the new file has nothing in its place. A tool that has been updated has another entry of the same name. */
function isAbsent(
  { target, live }: Change,
  value: JsonObject,
  desired: DesiredData,
  hookNames: ReadonlySet<string>,
): boolean {
  if (target.type === 'hook') {
    const { entry } = target;
    return !hookNames.has(`${entry.event} ${nameHook(entry, new Set())}`) && !goneScript(entry.handler, desired);
  }
  if (target.type === 'member') return !hasMember(valueAt(value, target.path), live ?? null);
  // A plugin's entry comes back whole, or not at all.
  return target.type === 'key' && valueAt(value, target.path.slice(0, 2)) === undefined;
}

/** `own` are the changes of the file's last good text that the baseline leaves alone. */
export function rescues(own: readonly Change[], value: JsonObject, desired: DesiredData): Change[] {
  const entries = desired.client ? CLIENTS[desired.client].hookFile.read(value) : [];
  const hookNames = new Set(entries.map((entry) => `${entry.event} ${nameHook(entry, new Set())}`));
  return own
    .filter((change) => kindOf(change, desired) && isAbsent(change, value, desired, hookNames))
    .map(({ live, target, ...change }) => ({
      ...change,
      kind: 'missing',
      baseline: live,
      kept: false,
      isLost: true,
      isRescue: true,
      target: target.type === 'key' ? { ...target, value: live } : target,
    }));
}
