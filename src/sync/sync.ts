import { join } from 'node:path';
import { decode } from '../formats/read.js';
import type { Plan } from '../plan/compile.js';
import type { DesiredFile } from '../plan/desired.js';
import { readSyncMark, saveChains, saveSyncMark } from '../store/applied.js';
import { type Backup, saveBackup } from '../store/backups.js';
import { stateHome } from '../store/scope.js';
import { describeError, isExpected } from '../support/errors.js';
import { stampOf, writePrivate } from '../support/files.js';
import { buildId, packageRoot } from '../support/package.js';
import { displayPath } from '../support/paths.js';
import type { Change } from './change.js';
import type { Drift } from './drift.js';
import { inspect } from './inspect.js';
import { type FileMemory, type Memory, readMemory, saveMemory } from './memory.js';
import { type FileWrite, sameBytes, withScopeLock, writeFiles } from './write.js';

export interface SyncOptions {
  /** Recorded in the backup: the command or event. */
  reason: string;
  /** `all` restores every key. `pins` holds only what is pinned, and respects an undo. */
  reach: 'all' | 'pins';
  /** A client may be starting with the old file in hand, and must wait for its reload. */
  underClient?: boolean;
}

export interface SyncResult {
  /** The changes that were written. */
  settled: Change[];
  /** Messages about files that were left alone. */
  problems: string[];
  backup?: Backup;
  /** A backup of a file as it was before another program emptied it. */
  rescued?: Backup;
  repairedAt?: number;
}

const WRITE_ATTEMPTS = 3;
const FIGHT_RESTORES = 5;
const FIGHT_WINDOW_MS = 60_000;

export function dueChanges({ changes }: Drift, reach: SyncOptions['reach']): Change[] {
  return changes.filter(({ kept, pinned }) => !kept && (reach === 'all' || pinned));
}

const recentRestores = (memory: FileMemory | undefined) =>
  (memory?.restoredAt ?? []).filter((time) => Date.now() - time < FIGHT_WINDOW_MS);

const fight = (path: string) =>
  `${displayPath(path)}: another program keeps undoing hookctl's restore, so hookctl leaves this file alone until the next session start. Stop that program, or give its values to the baseline with hookctl promote.`;

function planWrites(drifts: readonly Drift[], memory: Memory, { reach }: SyncOptions, problems: string[]): FileWrite[] {
  return drifts.flatMap((drift) => {
    const { path } = drift.desired;
    const remembered = memory.files[path];
    const changes = dueChanges(drift, reach);
    if (drift.problem) problems.push(drift.problem);
    if (changes.length === 0 || (reach === 'pins' && remembered?.released)) return [];
    if (reach === 'pins' && remembered && recentRestores(remembered).length >= FIGHT_RESTORES) {
      remembered.released = true;
      problems.push(fight(path));
      return [];
    }
    try {
      const after = drift.render(changes);
      return sameBytes(after, drift.bytes) ? [] : [{ path, before: drift.bytes, after, changes }];
    } catch (error) {
      if (!isExpected(error)) throw error;
      problems.push(describeError(error));
      return [];
    }
  });
}

/** Holding pins applies nothing else, so the next start must still find the rest as it was last applied. */
function appliedPart(desired: DesiredFile, last: DesiredFile | undefined, reach: SyncOptions['reach']): DesiredFile {
  if (desired.kind !== 'data') return desired;
  const settings = reach === 'all' ? desired.settings : last?.kind === 'data' ? last.settings : {};
  return { ...desired, settings, twins: undefined };
}

function remember(
  drift: Drift,
  write: FileWrite | undefined,
  last: FileMemory | undefined,
  reach: SyncOptions['reach'],
): FileMemory {
  const { desired } = drift;
  const bytes = write ? write.after : drift.bytes;
  const fought = write?.changes.some(({ origin }) => origin === 'live') ? [Date.now()] : [];
  return {
    applied: appliedPart(desired, last?.applied, reach),
    lastGood: desired.kind === 'data' && bytes ? decode(bytes, desired.path).text : undefined,
    ...(reach === 'pins' && { restoredAt: [...recentRestores(last), ...fought], released: last?.released }),
  };
}

function record(
  plan: Plan,
  drifts: readonly Drift[],
  written: readonly FileWrite[],
  memory: Memory,
  options: SyncOptions,
  result: SyncResult,
): void {
  const stamps = { ...plan.baseline.stamps };
  let settled = result.problems.length === 0;
  for (const drift of drifts) {
    const { path } = drift.desired;
    const write = written.findLast((candidate) => candidate.path === path);
    const isDone = (reach: SyncOptions['reach']) =>
      !drift.problem && dueChanges(drift, reach).every((change) => write?.changes.includes(change));
    const isGoverned = plan.files.includes(drift.desired);
    stamps[path] = write ? stampOf(path) : drift.stamp;
    settled &&= isDone('all') && (options.reach === 'all' || !memory.files[path]?.released);
    if (isGoverned && isDone(options.reach))
      memory.files[path] = remember(drift, write, memory.files[path], options.reach);
    if (!isGoverned && isDone('all')) delete memory.files[path];
  }
  saveMemory(plan.scope, memory);
  saveSyncMark(plan.scope, { format: 1, build: buildId, stamps, settled, repairedAt: result.repairedAt });
}

/** The `run` script reads this, so that it finds hookctl and Node when neither is on the client's PATH. */
function recordLocation(): void {
  writePrivate(join(stateHome(), 'location'), `${process.execPath}\n${packageRoot}\n`);
}

/** As `sync`, for a caller that holds the scope's lock. */
export function syncLocked(plan: Plan, options: SyncOptions): SyncResult {
  const { scope } = plan;
  const memory = readMemory(scope);
  const result: SyncResult = { settled: [], problems: [], repairedAt: readSyncMark(scope)?.repairedAt };
  if (!options.underClient) recordLocation();
  saveChains(scope, plan.chains);

  for (let attempt = 1; ; attempt++) {
    const problems: string[] = [];
    const drifts = inspect(plan, memory);
    const writes = planWrites(drifts, memory, options, problems);
    const emptied = drifts.filter(({ lost, desired }) => lost && writes.some(({ path }) => path === desired.path));
    if (emptied.length > 0) {
      const copies = emptied.map(({ desired, lost = '' }) => ({
        path: desired.path,
        bytes: Buffer.from(lost),
        changes: [],
      }));
      result.rescued ??= saveBackup(scope, 'overwritten', copies);
    }
    const { written, overtaken, backup, ...failed } = writeFiles(scope, options.reason, writes);
    result.settled.push(...written.flatMap(({ changes }) => changes));
    result.backup = backup ?? result.backup;
    if (written.length > 0 && options.underClient) result.repairedAt = Date.now();
    if (overtaken.length > 0 && attempt < WRITE_ATTEMPTS) continue;
    result.problems = [...problems, ...failed.problems, ...overtaken.map(({ path }) => fight(path))];
    record(plan, drifts, written, memory, options, result);
    return result;
  }
}

/** Makes the live files agree with a plan, and makes that plan the one that the dispatcher runs. */
export function sync(plan: Plan, options: SyncOptions): SyncResult {
  return withScopeLock(plan.scope, () => syncLocked(plan, options));
}
