import type { Stats } from 'node:fs';
import type { EventName } from '../model/events.js';
import type { Expectation, Scope } from '../model/plan.js';
import { withDeadline } from '../support/deadline.js';
import { readRange, statOf } from '../support/files.js';
import { expandPath, shortHash } from '../support/paths.js';

/** Judges a finished run by what it printed, and by what has changed since it began. */
type EvidenceCheck = (printed: string) => boolean;

/** Where and when the hook runs. */
interface RunSite {
  scope: Scope;
  project: string;
  session: string;
  event: EventName;
}

const SEAM_BYTES = 256;
const SEARCHED_BYTES = 4 * 1024 * 1024;

const found = (pattern: string, text: string) =>
  withDeadline(`The pattern ${pattern}`, () => new RegExp(pattern, 'm').test(text));

/** A file at one moment. `seam` is the digest of its last bytes, which distinguishes an append from a rewrite. */
export type FileSnapshot = { stamp: string; size: number; seam?: string };

function stampOfContent(stat: Stats | undefined): string {
  return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs}` : 'absent';
}

const tailDigestAt = (path: string, size: number) =>
  shortHash(readRange(path, Math.max(0, size - SEAM_BYTES), size).toString('latin1'));

export function snapshotOf(path: string, contains: string | undefined): FileSnapshot {
  const stat = statOf(path);
  const size = contains && stat?.isFile() ? stat.size : 0;
  return { stamp: stampOfContent(stat), size, ...(size > 0 && { seam: tailDigestAt(path, size) }) };
}

/** Whether a file was written since a snapshot, with text that matches `contains`. */
export function hasEvidence(path: string, before: FileSnapshot | undefined, contains: string | undefined): boolean {
  const after = statOf(path);
  if (!after || stampOfContent(after) === before?.stamp) return false;
  if (!contains) return true;
  // In a file that was appended to, text from earlier runs is no evidence.
  const start =
    before?.seam && after.size > before.size && tailDigestAt(path, before.size) === before.seam ? before.size : 0;
  return (
    after.isFile() &&
    found(contains, readRange(path, Math.max(start, after.size - SEARCHED_BYTES), after.size).toString())
  );
}

function watchFile(path: string, contains: string | undefined): EvidenceCheck {
  const before = snapshotOf(path, contains);
  return () => hasEvidence(path, before, contains);
}

function watch(expectation: Expectation, { scope, project, session }: RunSite): EvidenceCheck {
  switch (expectation.kind) {
    case 'file':
      return watchFile(expandPath(expectation.path, { base: scope.root, project, session }), expectation.contains);
    case 'output':
      return (printed) => (expectation.pattern ? found(expectation.pattern, printed) : printed.trim() !== '');
    case 'sqlite':
      return () => false;
  }
}

/** Collecting evidence must never fail a hook, so an error gives the fallback. */
export function orElse<T>(fallback: T, work: () => T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** Call before a run. Call what it returns after the run, for the evidence by expectation key. */
export function watchEvidence(
  expectations: readonly Expectation[],
  site: RunSite,
): (printed: string) => Record<string, boolean> | undefined {
  const checks = expectations
    .filter(({ on }) => !on || on === site.event)
    .map(
      (expectation) =>
        [
          expectation.key,
          orElse<EvidenceCheck>(
            () => false,
            () => watch(expectation, site),
          ),
        ] as const,
    );
  if (checks.length === 0) return () => undefined;
  return (printed) => Object.fromEntries(checks.map(([key, check]) => [key, orElse(false, () => check(printed))]));
}
