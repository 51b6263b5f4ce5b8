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
import { rememberScripts, withholdGone } from './gone-scripts.js';
import { type History, historyOf } from './match-entries.js';
import { eitherSide } from './merge-conflict.js';
import { Pairing } from './pairing.js';
import { kindOf, rescues } from './rescue.js';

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

const itemOf = ({ key, live, baseline, isRescue }: Change) => JSON.stringify([key, isRescue ? baseline : live]);

/**
 * What an overwrite calls for, if the file has had one. A switcher of providers may write an old copy that still has
 * hookctl's entries. That shows in losses of several kinds at once, which no one owner removes.
 */
function afterOverwrite(
  desired: DesiredData,
  value: JsonObject,
  changes: readonly Change[],
  history: History,
  pairing: Pairing,
  scripts: readonly string[] = [],
) {
  const isEmpty = isEmptied(history.last, value);
  const before = history.lastGood?.() ?? {};
  if (!isEmpty && !pairing.isSwitched(before, value)) return undefined;
  const own = compareData(desired, before, { last: desired }, []).filter(({ kept }) => kept);
  const rescued = rescues(own, value, desired, scripts);
  if (!isEmpty && new Set(rescued.map((change) => kindOf(change, desired))).size < 2) return undefined;
  const staying = new Set([...changes.filter(({ kept }) => kept), ...rescued].map(itemOf));
  return { rescued, hasLostMore: own.some((change) => !staying.has(itemOf(change))) };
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
  const pairing = new Pairing(desired, state, () => lastGood?.());
  const good = live.state === 'sound' ? live.value : (lastGood?.() ?? {});
  // A damaged file's credential may have been replaced in another file since.
  const value = (live.state !== 'sound' && pairing.withoutNewPairs(good, {}, good)) || good;
  const damage = side ? "a merge conflict among the baseline's entries" : damageOf(live, desired, state?.lastGood);
  const last = isLocked ? withLocked(applied, desired, value, isLocked) : applied;
  const history = { last: side ? { ...desired, ...last, entries: [] } : last, lastGood };
  const changes = compareData(desired, value, history, ids);
  const whole = { file, key: WHOLE_FILE, pinned: true, origin: 'live', kept: false, target: { type: 'file' } } as const;
  const overwrite =
    live.state === 'sound'
      ? afterOverwrite(desired, value, changes, { last: applied, lastGood }, pairing, state?.scripts)
      : undefined;
  for (const change of overwrite || live.state !== 'sound' ? changes : [])
    if (change.kind === 'missing' && change.origin === 'live') change.isLost = true;
  pairing.judge(value, changes);
  const goneScripts = withholdGone(changes, desired, value, state?.scripts);
  changes.push(...(overwrite?.rescued ?? []));

  return {
    ...read,
    changes: damage
      ? [live.bytes ? { ...whole, kind: 'changed', live: damage } : { ...whole, kind: 'missing' }, ...changes]
      : changes,
    value,
    lost: overwrite?.hasLostMore ? state?.lastGood : undefined,
    goneScripts,
    remember: (written) => ({
      bindings: pairing.remember(value, changes, written),
      scripts: rememberScripts(desired, [value, lastGood?.() ?? {}], [...(state?.scripts ?? []), ...goneScripts]),
    }),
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
      entries.length > 0 ? `${live.error.message} Until it is fixed, "subfolders" has no effect.` : undefined;
    return { ...read, changes: [], problem, render: () => live.bytes };
  }

  const { text, value } = live.state === 'sound' ? live : { text: '', value: {} };
  const last = state?.applied.kind === 'overrides' ? state.applied.entries : undefined;
  // Of this file's hooks, only hookctl's own entries are compared.
  const asData: DesiredData = { kind: 'data', path, format, client, mode: 'merge', settings: {}, pins: [], entries };
  const history = { last: { ...asData, entries: last } };
  const ofHooks = desired.entries || last ? compareHooks(asData, value, history, []) : [];
  const changes = [...compareOverrides(desired, value), ...ofHooks.filter(({ target }) => target.type === 'entries')];
  const pairing = new Pairing(desired, state, () => undefined);
  pairing.judge(value, changes);
  return {
    ...read,
    value,
    changes,
    remember: (written) => ({ bindings: pairing.remember(value, changes, written) }),
    render(chosen) {
      const next = applyChanges(value, chosen, asData, history);
      // A file that held nothing but hookctl's entries goes with them.
      if (sameValue(next, {}) && chosen.some(({ target }) => target.type === 'entries')) return undefined;
      return encodeLike(live.bytes, print(desired, text, next));
    },
  };
}
