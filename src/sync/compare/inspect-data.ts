import { isUtf8 } from 'node:buffer';
import { CLIENTS } from '../../clients/index.js';
import type { ClientConfig } from '../../clients/types/config.js';
import { FORMATS } from '../../formats/format.js';
import { type LiveData, readLive } from '../../formats/live-file.js';
import { encodeLike, isMarked } from '../../formats/read.js';
import type { TypeHints } from '../../formats/toml-types.js';
import { type Change, WHOLE_FILE } from '../../model/change.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import { wantedValues } from '../../model/desired.js';
import { callsHookctl, isDispatcherEntry } from '../../model/registration.js';
import { type IsLocked, withLocked } from '../../plan/lock/lock-items.js';
import type { FileState } from '../../store/file-states.js';
import { formatDotted } from '../../support/dotted.js';
import { UserError } from '../../support/errors.js';
import { type JsonObject, leaves, sameValue, startsWithPath, valueAt } from '../../support/json.js';
import { applyChanges, withoutPaths } from './apply-changes.js';
import { compareHooks } from './compare-hooks.js';
import { compareOverrides, compareSettings } from './compare-settings.js';
import type { Drift } from './drift.js';
import { type History, historyOf } from './match-entries.js';
import { eitherSide } from './merge-conflict.js';

/** What must go for the client to load the file, and hookctl's entries in it. */
function compareFaults({ client, path: file, entries = [] }: DesiredData, live: JsonObject): Change[] {
  return (client ? CLIENTS[client].faults(live, file) : [])
    .filter(
      ({ loses, remove }) =>
        loses === 'file' ||
        (loses === 'event' && entries.some(({ event }) => startsWithPath(['hooks', event], remove))),
    )
    .map(({ remove: path, message }) => ({
      file,
      key: formatDotted(path),
      kind: 'extra',
      pinned: true,
      live: valueAt(live, path),
      origin: 'live',
      kept: false,
      target: { type: 'fault', path, message },
    }));
}

function compareData(desired: DesiredData, value: JsonObject, history: History, ids: readonly string[]): Change[] {
  const faults = compareFaults(desired, value);
  const sound = withoutPaths(
    value,
    faults.flatMap(({ target }) => (target.type === 'fault' ? [target.path] : [])),
  );
  return [...faults, ...compareSettings(desired, sound, history.last), ...compareHooks(desired, sound, history, ids)];
}

function wrongEncoding(bytes: Buffer, { refusesByteOrderMark }: ClientConfig): string | undefined {
  if (!isUtf8(bytes)) return 'saved as UTF-16';
  return refusesByteOrderMark && isMarked(bytes) ? 'saved with a byte order mark' : undefined;
}

/** What is wrong with the file as a whole, if anything is. */
function damageOf(live: LiveData, { client }: DesiredData, lastGood: string | undefined): string | undefined {
  if (live.state === 'damaged') return live.error.message;
  if (live.state === 'sound') return client && live.bytes ? wrongEncoding(live.bytes, CLIENTS[client]) : undefined;
  if (lastGood?.trim()) return live.state === 'blank' ? 'empty' : 'deleted';
  return undefined;
}

/** A file that lost every entry of hookctl's, or having none, each of several values and hooks, was overwritten rather than edited. */
function isEmptied(last: DesiredData | undefined, live: JsonObject): boolean {
  const [entries, found] = [last?.entries ?? [], last?.client ? CLIENTS[last.client].hookFile.read(live) : []];
  if (entries.some(isDispatcherEntry)) return !found.some(callsHookctl);
  const written = leaves(wantedValues(last));
  const hasLostAll = written.every(([path]) => valueAt(live, path) === undefined) && !(entries.length && found.length);
  return hasLostAll && written.length + entries.length > 1;
}

/** The text from before, if the user's own keys or hooks went too. */
function lostText(desired: DesiredData, changes: readonly Change[], lastGood: string | undefined): string | undefined {
  if (!lastGood?.trim()) return undefined;
  const own = (list: readonly Change[]) =>
    list.filter(({ kept }) => kept).map(({ key, live: value }) => JSON.stringify([key, value]));
  const before = own(
    compareData(desired, FORMATS[desired.format].parse(lastGood, desired.path), { last: desired }, []),
  );
  const now = new Set(own(changes));
  return before.some((item) => !now.has(item)) ? lastGood : undefined;
}

/** Patches the text, and proves that it reads back as the value that was meant. */
function print(desired: DesiredData | DesiredOverrides, text: string, value: JsonObject, hints?: TypeHints): string {
  const format = FORMATS[desired.format];
  const patched = format.patch(text, value, hints);
  if (!sameValue(format.parse(patched, desired.path), value)) {
    throw new UserError('hookctl cannot edit this file without changing other values in it. Make the change by hand.', {
      file: desired.path,
    });
  }
  return patched;
}

export async function inspectData(
  desired: DesiredData,
  state: FileState | undefined,
  ids: readonly string[],
  isLocked: IsLocked | undefined,
): Promise<Drift> {
  const { path: file, format, client } = desired;
  const found = await readLive(file, format);
  const side = found.state === 'conflicted' && found.bytes && eitherSide(found.bytes, desired);
  const live: LiveData = side ? { ...found, ...side } : found;
  const read = { desired, bytes: live.bytes, stamp: live.stamp };
  // A client cannot start on a damaged file, so that is rebuilt even from nothing. Another file is only reported.
  if (live.state === 'conflicted' || (live.state === 'damaged' && !client && !state?.lastGood))
    return { ...read, changes: [], problem: live.error.message, render: () => live.bytes };

  const { last: applied, lastGood } = historyOf(desired, state);
  const text = live.state === 'sound' ? live.text : (state?.lastGood ?? '');
  const value = live.state === 'sound' ? live.value : text.trim() ? FORMATS[format].parse(text, file) : {};
  const damage = side ? "a merge conflict among the baseline's entries" : damageOf(live, desired, state?.lastGood);
  const last = isLocked ? withLocked(applied, desired, value, isLocked) : applied;
  const history = { last: side ? { ...desired, ...last, entries: [] } : last, lastGood };
  const changes = compareData(desired, value, history, ids);
  const whole = { file, key: WHOLE_FILE, pinned: true, origin: 'live', kept: false, target: { type: 'file' } } as const;
  const emptied = live.state === 'sound' && isEmptied(applied, value);

  return {
    ...read,
    changes: damage
      ? [live.bytes ? { ...whole, kind: 'changed', live: damage } : { ...whole, kind: 'missing' }, ...changes]
      : changes,
    value,
    emptied,
    lost: emptied ? lostText(desired, changes, state?.lastGood) : undefined,
    render(chosen) {
      const next = applyChanges(value, chosen, desired, history);
      const voiding = (root: JsonObject) =>
        (client ? CLIENTS[client].faults(root, file) : []).filter(({ loses }) => loses === 'file');
      const known = new Set(voiding(value).map(({ message }) => message));
      const fault = voiding(next).find(({ message }) => !known.has(message));
      if (fault)
        throw new UserError(`not written, since the client would then discard it: ${fault.message}. ${fault.fix}`, {
          file,
        });
      const printed = print(desired, text, next, { earlier: [state?.lastGood], floats: desired.floats });
      return encodeLike(live.state === 'sound' && !damage ? live.bytes : undefined, printed);
    },
  };
}

export async function inspectOverrides(desired: DesiredOverrides, state: FileState | undefined): Promise<Drift> {
  const { path, format, client, entries = [] } = desired;
  const live = await readLive(path, format);
  const read = { desired, bytes: live.bytes, stamp: live.stamp };
  // The client ignores a file that it cannot read, so that overrides nothing. Doctor reports it.
  if ('error' in live) {
    const problem =
      entries.length > 0 ? `${live.error.message} Until it is mended, "subfolders" has no effect.` : undefined;
    return { ...read, changes: [], problem, render: () => live.bytes };
  }

  const { text, value } = live.state === 'sound' ? live : { text: '', value: {} };
  const last = state?.applied.kind === 'overrides' ? state.applied.entries : undefined;
  // Of this file's hooks, only hookctl's own entries are compared.
  const asData: DesiredData = { kind: 'data', path, format, client, mode: 'merge', settings: {}, pins: [], entries };
  const history = { last: { ...asData, entries: last } };
  const ofHooks = desired.entries || last ? compareHooks(asData, value, history, []) : [];
  return {
    ...read,
    value,
    changes: [...compareOverrides(desired, value), ...ofHooks.filter(({ target }) => target.type === 'entries')],
    render(chosen) {
      const next = applyChanges(value, chosen, asData, history);
      // A file that held nothing but hookctl's entries goes with them.
      if (sameValue(next, {}) && chosen.some(({ target }) => target.type === 'entries')) return undefined;
      return encodeLike(live.bytes, print(desired, text, next));
    },
  };
}
