import { decode } from '../../formats/read.js';
import { type Change, changeId } from '../../model/change.js';
import type { DesiredData, DesiredFile } from '../../model/desired.js';
import type { WantedEntry } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { readSyncMark, updateApplied } from '../../store/applied.js';
import type { FileState, FileStates } from '../../store/file-states.js';
import { isSamePath, STALE, stampOf } from '../../support/files.js';
import { sameValue, startsWithPath, toList, valueAt, withValue } from '../../support/json.js';
import { buildId } from '../../support/package.js';
import { shortHash } from '../../support/paths.js';
import type { Drift } from '../compare/drift.js';
import { retired } from '../compare/inspect.js';
import type { FileWrite } from '../write/write.js';

/** Takes one change of a setting, which has not been written yet, back out of what counts as applied. */
function withoutChange(applied: DesiredData, { target, kind, baseline, live }: Change): DesiredData {
  if (target.type !== 'key' && target.type !== 'member') return applied;
  const { path } = target;
  const members = toList(valueAt(applied.settings, path));
  const list = () =>
    kind === 'missing' ? members.filter((item) => !sameValue(item, baseline)) : [...members, live ?? null];
  return {
    ...applied,
    settings: withValue(applied.settings, path, target.type === 'key' ? live : list()),
    pins: applied.pins.filter((pin) => !startsWithPath(pin.path, path)),
  };
}

/** The same for all the changes of entries. */
function appliedEntries({ entries }: DesiredData, last: DesiredFile | undefined, waiting: readonly Change[]) {
  const places = new Set(
    waiting.flatMap(({ target }) => {
      if (target.type === 'direct') return `${target.event} ${target.id}`;
      return target.type === 'entries' ? target.event : [];
    }),
  );
  if (places.size === 0) return entries;
  const isWaiting = ({ event, id }: WantedEntry) => places.has(event) || places.has(`${event} ${id}`);
  const before = (last?.kind === 'data' && last.entries) || [];
  return [...toList(entries).filter((entry) => !isWaiting(entry)), ...before.filter(isWaiting)];
}

/** What counts as applied while these changes are still to come, so that they do not pass for live edits. */
export function appliedPart(
  desired: DesiredFile,
  last: DesiredFile | undefined,
  pending: readonly Change[],
): DesiredFile {
  const waiting = pending.filter(({ origin }) => origin === 'baseline');
  if (desired.kind === 'overrides') return desired;
  if (desired.kind !== 'data') return waiting.length > 0 ? (last ?? retired(desired)) : desired;
  const entries = appliedEntries(desired, last, waiting);
  return waiting.reduce<DesiredData>(withoutChange, { ...desired, entries, duplicates: undefined });
}

export const toldId = (change: Change) => shortHash(changeId(change));

function toldOf({ changes }: Drift): string[] | undefined {
  const withheld = changes.filter((change) => change.withheld);
  return withheld.length > 0 ? withheld.map(toldId) : undefined;
}

export interface SyncOutcome {
  drifts: readonly Drift[];
  /** The files of other profiles that differ, and wait for a start of their own. */
  postponed?: readonly Drift[];
  written: readonly FileWrite[];
  /** A full sync ends every undo and every conflict with another writer. */
  isFull: boolean;
  hasProblems: boolean;
  /** The user is told of the changes that are withheld. */
  hasTold?: boolean;
  repairedAt?: number;
}

/** A file that is still damaged, overwritten or short of a direct hook must not replace the last good text. */
function lastGoodOf({ desired, bytes, changes }: Drift, write?: FileWrite, last?: FileState) {
  if (desired.kind !== 'data') return undefined;
  if (!write && changes.some(({ target }) => target.type === 'file')) return last?.lastGood;
  const isEdited = ({ target, origin, isLost, kept }: Change) =>
    !kept && (isLost || (target.type === 'direct' && origin === 'live'));
  const done = new Set(write?.changes);
  if (changes.some((change) => isEdited(change) && !done.has(change))) return last?.lastGood;
  const good = write ? write.after : bytes;
  return good && decode(good, desired.path);
}

/** Saves what the files were left as: for the next comparison, and for the dispatcher's quick look. */
export function recordState(
  plan: Plan,
  states: FileStates,
  { drifts, postponed = [], written, isFull, hasProblems, hasTold, repairedAt }: SyncOutcome,
): void {
  const { scope } = plan;
  const stamps = { ...plan.baseline.stamps };
  const hasPendingNotices = readSyncMark(scope)?.hasPendingNotices;
  let isComplete = !hasProblems && !hasPendingNotices;
  for (const drift of drifts) {
    const { desired } = drift;
    const last = states.files[desired.path];
    const write = written.findLast(({ path }) => path === desired.path);
    const done = new Set(write?.changes);
    const pending = drift.changes.filter((change) => !change.kept && !done.has(change));
    const isDone = !drift.problem && pending.length === 0;
    stamps[desired.path] = write ? stampOf(desired.path) : drift.stamp;
    for (const script of drift.goneScripts ?? []) stamps[script] = stampOf(script);
    isComplete &&= isDone && (isFull || !last?.suspended);
    if (drift.problem) continue;
    if (!plan.files.includes(desired)) {
      if (isDone) delete states.files[desired.path];
      continue;
    }
    // A value that has left the baseline, and cannot be removed, becomes the user's own.
    const unwritten = drift.changes.filter(({ withheld, kind }) => withheld && kind !== 'extra');
    states.files[desired.path] = {
      applied: appliedPart(desired, last?.applied, [...pending, ...unwritten]),
      lastGood: lastGoodOf(drift, write, last),
      ...drift.remember?.(write?.changes ?? []),
      told: hasTold ? toldOf(drift) : last?.told,
      ...(!isFull && { restoredAt: last?.restoredAt, suspended: last?.suspended }),
    };
  }
  for (const { desired } of postponed) stamps[desired.path] = STALE;
  for (const path of Object.keys(states.files)) {
    // It has become a link to a file that another profile has.
    if (!(path in stamps) && plan.files.some((file) => isSamePath(file.path, path))) delete states.files[path];
  }
  const profiles = plan.profiles.map((profile) => ({
    ...profile,
    paths: plan.files.filter((file) => sameValue(file.profile, profile) && !file.isShared).map(({ path }) => path),
  }));
  const clears = plan.clear.length > 0;
  const mark = { build: buildId, stamps, isComplete, clears, hasPendingNotices, repairedAt, profiles };
  updateApplied(scope, { files: states.files, mark });
}
