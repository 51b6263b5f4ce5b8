// One of a client's files as it should be without hookctl: the dispatcher's entries go, and the fallback entries
// become plain ones where they stand.

import { withoutFallback } from '../../../clients/common/entry-text.js';
import { CLIENTS } from '../../../clients/index.js';
import { FORMATS } from '../../../formats/format.js';
import { readLive } from '../../../formats/live-file.js';
import { digestBytes, encodeLike } from '../../../formats/read.js';
import type { ClientId } from '../../../model/clients.js';
import type { DesiredData } from '../../../model/desired.js';
import { callsHookctl, entryKey, isDispatcherEntry } from '../../../model/registration.js';
import type { FileState } from '../../../store/file-states.js';
import type { OriginalFile } from '../../../store/originals.js';
import { isObject, type Json, type JsonObject, sameValue, valueAt, withValue } from '../../../support/json.js';
import { applyChanges } from '../../compare/apply-changes.js';
import { compareHooks } from '../../compare/compare-hooks.js';
import { historyOf, isInOrder, matchEntries } from '../../compare/match-entries.js';
import { protectionOf, withoutProtection } from '../../protection.js';
import type { FileWrite } from '../../write/write.js';

export type ClientFile = DesiredData & { client: ClientId };

/** An event whose hooks all went through hookctl gets the user's own groups and spelling back, if it has the same hooks. */
function withOriginalEvents(ejected: JsonObject, live: JsonObject, plain: ClientFile, before: JsonObject): JsonObject {
  const { hookFile, faults } = CLIENTS[plain.client];
  if (faults(before, plain.path).some(({ loses }) => loses === 'file')) return ejected;
  const [was, is, old] = [before, ejected, live].map((root) => matchEntries(plain, root));
  const events = new Set(hookFile.read(before).map(({ event }) => event));
  const isUnchanged = (event: string) => {
    const on = <T extends { event: string }>(list: T[] = []) => list.filter((each) => each.event === event);
    const hasDirect = on(old?.matches).some(({ found }) => found.some((entry) => !callsHookctl(entry)));
    return (
      !hasDirect &&
      on(was?.matches).every(isInOrder) &&
      sameValue(on(was?.foreign).map(entryKey), on(is?.foreign).map(entryKey))
    );
  };
  return [...events]
    .filter(isUnchanged)
    .reduce((root, event) => withValue(root, ['hooks', event], valueAt(before, ['hooks', event])), ejected);
}

/** What the user had left empty went with hookctl's last entry in it. */
function withEmptyLists(root: JsonObject, before: Json | undefined): JsonObject {
  if (!isObject(before)) return root;
  const empty = Object.entries(before).filter(([, items]) => sameValue(items, []));
  if (root.hooks === undefined && empty.length === Object.keys(before).length) return { ...root, hooks: before };
  return empty.reduce(
    (value, [event]) => withValue(value, ['hooks', event], valueAt(value, ['hooks', event]) ?? []),
    root,
  );
}

export async function plainFile(desired: ClientFile, state?: FileState, original?: OriginalFile): Promise<FileWrite> {
  const { client, path, format, entries = [] } = desired;
  const read = await readLive(path, format);
  if (read.state === 'damaged' || read.state === 'conflicted') throw read.error;
  const { value: live, text } = read.state === 'sound' ? read : { value: {}, text: '' };
  const plain = { ...desired, entries: entries.filter((entry) => !isDispatcherEntry(entry)).map(withoutFallback) };
  const history = historyOf(desired, state);
  // An edit of a direct hook is the user's to keep.
  const changes = compareHooks(plain, live, history, []).filter(
    ({ target, kind, origin }) =>
      target.type === 'entries' || (target.type === 'direct' && (kind === 'missing' || origin === 'baseline')),
  );
  const ejected = withOriginalEvents(applyChanges(live, changes, plain, history), live, plain, original?.before ?? {});
  const value = [desired, state?.applied].reduce(
    (root, each) => withoutProtection(root, protectionOf(each), original?.before),
    withEmptyLists(ejected, original?.before?.hooks),
  );

  const write = (after?: Buffer) => ({ path, before: read.bytes, after, changes: [], essential: true });
  const isBareFrame = entries.some(callsHookctl) && sameValue(value, CLIENTS[client].hookFile.frame);
  if (!original?.before && (isBareFrame || (original && sameValue(value, {})))) return write(undefined);
  const isUnchanged = original?.digest === digestBytes(read.bytes) && sameValue(value, original.before);
  if (isUnchanged && original.bytes !== undefined) return write(Buffer.from(original.bytes, 'base64'));
  return write(sameValue(value, live) ? read.bytes : encodeLike(read.bytes, FORMATS[format].patch(text, value)));
}
