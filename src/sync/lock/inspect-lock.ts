import { readBytes } from '../../formats/read.js';
import { type Change, WHOLE_FILE } from '../../model/change.js';
import type { Plan } from '../../plan/compile.js';
import { type Lock, lockOf, lockPath, parseLock, printLock } from '../../plan/lock/lock-file.js';
import { filesOfItem, wantedLock } from '../../plan/lock/lock-items.js';
import { describeError, isExpected } from '../../support/errors.js';
import { linkTarget, stampOf } from '../../support/files.js';
import { type Drift, foreignLink } from '../compare/drift.js';

/** The lock as it was read. */
export interface FoundLock {
  lock: Lock;
  bytes?: Buffer;
  stamp: string;
  isSound?: boolean;
  problem?: string;
}

/** Undefined for a baseline that has no lock: the user's. */
export function readLock({ scope, isPast }: Plan): FoundLock | undefined {
  if (scope.kind === 'user' || isPast) return undefined;
  const file = lockPath(scope);
  const stamp = stampOf(file);
  try {
    const bytes = readBytes(file);
    const parsed = parseLock(bytes, file);
    const isAnothers = bytes?.length && linkTarget(file) && !bytes.includes('"generated"');
    return { ...parsed, bytes, stamp, problem: isAnothers ? foreignLink(file) : undefined };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { lock: new Map(), stamp, problem: describeError(error) };
  }
}

/** Compares the lock by its items, so that a formatter's work on it is no drift. `others` are the files that it lists. */
export function inspectLock(plan: Plan, found: FoundLock, others: readonly Drift[]): Drift {
  const { lock, bytes, stamp, isSound, problem } = found;
  const wanted = wantedLock(plan, lock);
  const [file, text] = [lockPath(plan.scope), printLock(wanted)];
  const holds = (items: Lock) =>
    isSound && items.size === lock.size && [...items.keys()].every((line) => lock.has(line));
  const change: Change = {
    file,
    key: WHOLE_FILE,
    kind: bytes ? 'changed' : 'missing',
    pinned: false,
    baseline: text,
    live: bytes?.toString(),
    origin: 'baseline',
    kept: false,
    target: { type: 'file' },
  };
  return {
    desired: { kind: 'own', path: file, text },
    isLock: true,
    bytes,
    stamp,
    problem,
    changes: problem || holds(wanted) ? [] : [change],
    // Keep a removed key in the lock until it is gone from the live file. Another clone could not know of it otherwise.
    render(_changes, writtenAlong = new Set()) {
      const isDue = (each: Change) => !each.kept && each.origin === 'baseline' && !writtenAlong.has(each);
      const waiting = others
        .filter((drift) => drift.problem || drift.changes.some(isDue))
        .map(({ desired }) => desired.path);
      const staying = [...lock].filter(
        ([line, item]) =>
          waiting.length > 0 &&
          !wanted.has(line) &&
          filesOfItem(item, plan.scope).some(({ path }) => waiting.includes(path)),
      );
      const next = lockOf([...wanted.values(), ...staying.map(([, item]) => item)]);
      return holds(next) ? bytes : Buffer.from(printLock(next));
    },
  };
}

/** Takes one write back out of a lock that may have changed since. */
export function revertLock(file: string, before?: Buffer, written?: Buffer, now?: Buffer): Buffer | undefined {
  if (!now || written?.equals(now)) return before;
  const read = (bytes?: Buffer) => parseLock(bytes, file).lock;
  const [first, then, last] = [read(before), read(written), read(now)];
  const kept = [...last].filter(([line]) => first.has(line) || !then.has(line));
  return Buffer.from(printLock(new Map([...kept, ...[...first].filter(([line]) => !then.has(line))])));
}
