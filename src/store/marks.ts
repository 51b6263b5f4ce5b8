// The two small records that let a healthy session start skip its work. Losing one only costs that work.

import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import type { Stamps } from '../support/files.js';
import { unchanged } from '../support/files.js';
import { isObject } from '../support/json.js';
import { buildId } from '../support/package.js';
import { shortHash } from '../support/paths.js';
import type { StoredProfile } from './formats.js';
import { planFile } from './plan.js';
import { RecordFile } from './record.js';

/** The files as the last sync left them. */
export interface SyncMark {
  build: string;
  stamps: Stamps;
  /** Nothing was left for a later session start to restore or report. */
  isComplete: boolean;
  /** The baseline has folders to clear, which is work for every start. */
  clears?: boolean;
  /** Restoring pins has left notices that the user may not have seen yet. The next start looks for them. */
  hasPendingNotices?: boolean;
  /** When a file was last repaired under a running client, which takes a while to reload it. */
  repairedAt?: number;
  /** The user's profiles, each with the files that it alone has. A session does not mind another profile's. */
  profiles?: (Profile & { paths: string[] })[];
}

/** What the last start-up check looked at. */
export interface CheckMark {
  stamps: Stamps;
  failureDigest: string;
  /** When each standing finding was last shown, by a hash of it. */
  shown: Record<string, number>;
  checkedAt: number;
}

interface StoredSyncMark {
  build: string;
  stamps: Record<string, string>;
  settled: boolean;
  clears?: boolean;
  untold?: boolean;
  profiles?: (StoredProfile & { paths: string[] })[];
  repairedAt?: number;
}

interface StoredCheckMark {
  stamps: Record<string, string>;
  trouble: string;
  checkedAt?: number;
  shown: Record<string, number>;
}

const syncMarkFile = (scope: Pick<Scope, 'state'>) =>
  new RecordFile<StoredSyncMark>(join(scope.state, 'synced.json'), {
    version: 1,
    isSound: ({ stamps }) => isObject(stamps),
  });

/** `folder` is a profile's, since each has findings of its own. */
const checkMarkFile = (scope: Scope, folder?: string) =>
  new RecordFile<StoredCheckMark>(join(scope.state, folder ? `checked-${shortHash(folder)}.json` : 'checked.json'), {
    version: 1,
    isSound: ({ stamps, shown }) => isObject(stamps) && isObject(shown),
  });

export function readSyncMark(scope: Pick<Scope, 'state'>): SyncMark | undefined {
  const stored = syncMarkFile(scope).peek();
  if (!stored) return undefined;
  const { settled, untold, ...mark } = stored;
  return { ...mark, isComplete: settled, hasPendingNotices: untold };
}

export function saveSyncMark(scope: Scope, { isComplete, hasPendingNotices, ...mark }: SyncMark): void {
  syncMarkFile(scope).write({ ...mark, settled: isComplete, untold: hasPendingNotices });
}

export function readCheckMark(scope: Scope, folder: string | undefined): CheckMark | undefined {
  const stored = checkMarkFile(scope, folder).peek();
  return (
    stored && {
      stamps: stored.stamps,
      failureDigest: stored.trouble,
      shown: stored.shown,
      checkedAt: stored.checkedAt ?? 0,
    }
  );
}

export function saveCheckMark(scope: Scope, folder: string | undefined, { failureDigest, ...mark }: CheckMark): void {
  checkMarkFile(scope, folder).write({ ...mark, trouble: failureDigest });
}

export function isCurrent(mark: SyncMark | undefined): mark is SyncMark {
  return mark?.build === buildId && unchanged(mark.stamps);
}

/** The records that say "this baseline is in force here". */
export function appliedRecords(scope: Scope) {
  return [planFile(scope), syncMarkFile(scope), checkMarkFile(scope)];
}
