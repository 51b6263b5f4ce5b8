// Makes the baseline say what an edit of a hook's own entry says.

import { canonicalEvents } from '../../clients/canonical/events.js';
import { withoutFallback } from '../../clients/common/entry-text.js';
import { CLIENTS } from '../../clients/index.js';
import type { Target } from '../../model/change.js';
import type { ClientId } from '../../model/clients.js';
import type { DesiredData } from '../../model/desired.js';
import { NEUTRAL } from '../../model/hook-forms.js';
import type { Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { formOn } from '../../plan/hooks.js';
import { compact, isObject, type JsonObject, sameValue, valueAt, withValue, withValues } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import type { Promotion } from './promote-setting.js';

/** The keys of a hook that its entry shows. */
const KEYS = ['match', 'run', 'timeout', 'onFailure', 'statusMessage', 'standalone'];

function readEntry(client: ClientId, entry: Registration): { spec: JsonObject } | { reason: string } {
  const { normalEntry, importEntry } = CLIENTS[client];
  // A baseline's relative script is found from the project's root without the words that its entry needs for that.
  const [written, bare] = [entry.handler.command, normalEntry(entry).handler.command];
  const command = entry.handler.args || written === `./${bare}` ? written : bare;
  const imported = importEntry({ ...entry, handler: compact({ ...entry.handler, command }) });
  return 'reason' in imported ? imported : { spec: imported.spec as JsonObject };
}

export function promoteDirect(
  { baseline, files, hooks }: Plan,
  { client, entries = [] }: DesiredData,
  { id, event, entry }: Extract<Target, { type: 'direct' }>,
): Promotion {
  const at = ['hooks', id];
  const wanted = entries.find((each) => each.id === id && each.event === event);
  if (!client || !wanted) return { reason: 'the baseline no longer has this hook' };
  const layerWith = (path: string[]) => baseline.layers.slice(0, -1).findLast(({ value }) => valueAt(value, path));
  const all = files.flatMap((file) => (file.kind === 'data' && file.entries) || []);
  const hasOthers = all.some((other) => other.id === id && other !== wanted);
  if (!entry)
    return hasOthers
      ? { reason: `"${id}" has other entries too. Narrow its "on", "clients" or "profiles" in the baseline` }
      : { edit: { at, set: layerWith(at) ? false : undefined } };
  const [before, after] = [withoutFallback(wanted), { ...withoutFallback(entry) }];
  // hookctl's own copy of the command for PowerShell is no edit.
  if (after.handler.commandWindows === before.handler.command)
    after.handler = withValue(after.handler, ['commandWindows'], undefined);
  const [old, live] = [readEntry(client, before), readEntry(client, after)];
  if ('reason' in old) return old;
  if ('reason' in live) return live;
  const edited = KEYS.filter((key) => !sameValue(old.spec[key], live.spec[key]));
  const hook = hooks.find((each) => each.id === id);
  const places = formOn(hook, client, canonicalEvents(CLIENTS[client].events, event)[0])?.places ?? {};
  // Under an event's name, a matcher is that event's alone.
  const ofEvent = places.on?.at(-2) === 'on';
  const placeOf = (key: string) => (key === 'match' && ofEvent ? [...(places.on ?? []), key] : (places[key] ?? [key]));
  if (hasOthers && edited.includes('match') && placeOf('match').length === 1)
    return {
      reason: `"${id}" has other entries too, which would get this matcher. Change or split it in the baseline`,
    };
  for (const key of edited.filter((each) => live.spec[each] === undefined)) {
    const layer = layerWith([...at, ...placeOf(key)]);
    if (layer) return { reason: `its "${key}" comes from ${displayPath(layer.file)}. Remove it there` };
  }
  const own = valueAt(baseline.layers.at(-1)?.value, at);
  // A form that only dropped its key would get the one that is written above it.
  const edits = edited.map(
    (key) => [placeOf(key), live.spec[key] ?? (placeOf(key).length > 1 ? NEUTRAL[key] : undefined)] as const,
  );
  return { edit: { at, set: withValues(isObject(own) ? own : {}, edits) } };
}
