// What comes back, beside the baseline's own values, after another program has overwritten a whole file: other tools'
// hooks, the user's plugins, and what the user has forbidden.

import { CLIENTS } from '../../clients/index.js';
import type { Change } from '../../model/change.js';
import type { DesiredData } from '../../model/desired.js';
import { entryKey, type Registration } from '../../model/registration.js';
import { type JsonObject, startsWithPath, valueAt } from '../../support/json.js';
import { isAbsolute } from '../../support/path.js';
import { hasMember } from './compare-settings.js';
import { goneScripts, programsOf } from './gone-scripts.js';
import { kinOf } from './kinship.js';

export type Kind = 'hooks' | 'plugins' | 'bans';

export function kindOf({ target }: Change, { client }: DesiredData): Kind | undefined {
  if (!client || !('path' in target)) return client && target.type === 'hook' ? 'hooks' : undefined;
  const { stakes } = CLIENTS[client];
  return (['plugins', 'bans'] as const).find((kind) =>
    stakes[kind].some((key) => startsWithPath(target.path, key.split('.'))),
  );
}

const VERSION = /\bv?\d+(\.\d+)+[\w.-]*|(?<=\/)(v?\d+|[\da-f]{7,})(?=\/)/g;

/** An update of a tool leaves this as it is: the entry's name, and its scripts but for the versions in their paths. */
function toolOf(entry: Registration, desired: DesiredData): string {
  const script = programsOf(entry.handler, desired).findLast((path) => isAbsolute(path));
  return [entry.event, kinOf(entry), script?.replace(VERSION, '')].join(' ');
}

/** `own` are the changes of the file's last good text that the baseline leaves alone. */
export function rescues(
  own: readonly Change[],
  value: JsonObject,
  desired: DesiredData,
  scripts: readonly string[],
): Change[] {
  const entries = desired.client ? CLIENTS[desired.client].hookFile.read(value) : [];
  const present = new Set(entries.map(entryKey));
  const old = new Set(own.flatMap(({ target }) => (target.type === 'hook' ? entryKey(target.entry) : [])));
  const updated = new Set(entries.filter((entry) => !old.has(entryKey(entry))).map((entry) => toolOf(entry, desired)));
  function isAbsent({ target, live }: Change): boolean {
    if (target.type === 'hook') {
      const { entry } = target;
      const isReplaced = present.has(entryKey(entry)) || updated.has(toolOf(entry, desired));
      return !isReplaced && goneScripts(entry.handler, desired, scripts).length === 0;
    }
    if (target.type === 'member') return !hasMember(valueAt(value, target.path), live ?? null);
    // A plugin's entry comes back whole, or not at all.
    return target.type === 'key' && valueAt(value, target.path.slice(0, 2)) === undefined;
  }
  return own
    .filter((change) => kindOf(change, desired) && isAbsent(change))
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
