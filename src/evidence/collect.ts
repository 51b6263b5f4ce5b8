import type { Stats } from 'node:fs';
import type { EventName } from '../model/events.js';
import type { Expectation, Scope } from '../model/plan.js';
import { withDeadline } from '../support/deadline.js';
import { readRange, statOf } from '../support/files.js';
import { expandPath } from '../support/paths.js';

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

const sameFile = (a: Stats, b: Stats) => a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs;

function watchFile(path: string, contains: string | undefined): EvidenceCheck {
  const before = statOf(path);
  const oldSize = contains && before?.isFile() ? before.size : 0;
  const readSeam = () => (oldSize > 0 ? readRange(path, Math.max(0, oldSize - SEAM_BYTES), oldSize) : Buffer.alloc(0));
  const seam = readSeam();
  return () => {
    const after = statOf(path);
    if (!after || (before && sameFile(before, after))) return false;
    if (!contains) return true;
    // In a file that was appended to, text from earlier runs is no evidence.
    const start = after.size > oldSize && readSeam().equals(seam) ? oldSize : 0;
    return found(contains, readRange(path, Math.max(start, after.size - SEARCHED_BYTES), after.size).toString());
  };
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

/** Output that cannot be examined is no evidence, and no reason to disturb the hook. */
function orElse<T>(fallback: T, work: () => T): T {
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
