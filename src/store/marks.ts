// The small records that let a healthy session start skip its work. Losing one only costs that work.

import { join } from 'node:path';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import type { Stamps } from '../support/files.js';
import { unchanged } from '../support/files.js';
import { isObject } from '../support/json.js';
import { buildId } from '../support/package.js';
import { shortHash } from '../support/paths.js';
import { CHECK_MARK_MIGRATIONS, SYNC_MARK_MIGRATIONS } from './migrations.js';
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
  /** The same for those that come from the clients' records. Only another run repeats one of these. */
  shownOfRuns?: Record<string, number>;
  checkedAt: number;
}

/** How far a session start has followed the clients' records. */
export interface NewsMark {
  /** Of their folders, and of the transcripts that are watched. */
  stamps: Stamps;
  watched: { client: ClientId; folder: string; id: string; path: string }[];
  lookedAt: number;
  /** How often each kind of record has been seen since a hook last changed, up to the most that a rule needs. */
  signs: Record<string, number>;
}

const syncMarkFile = (scope: Pick<Scope, 'state'>) =>
  new RecordFile<SyncMark>(join(scope.state, 'synced.json'), {
    version: 2,
    migrations: SYNC_MARK_MIGRATIONS,
    isSound: ({ stamps }) => isObject(stamps),
  });

/** `folder` is a profile's, since each has findings of its own. */
const checkMarkFile = (scope: Scope, folder?: string) =>
  new RecordFile<CheckMark>(join(scope.state, folder ? `checked-${shortHash(folder)}.json` : 'checked.json'), {
    version: 2,
    migrations: CHECK_MARK_MIGRATIONS,
    isSound: ({ stamps, shown }) => isObject(stamps) && isObject(shown),
  });

export const newsMarkFile = (scope: Scope, folder?: string) =>
  new RecordFile<NewsMark>(join(scope.state, folder ? `news-${shortHash(folder)}.json` : 'news.json'), {
    version: 1,
    isSound: ({ stamps, watched, signs }) =>
      [stamps, signs].every(isObject) && Array.isArray(watched) && watched.every(isObject),
  });

export const readSyncMark = (scope: Pick<Scope, 'state'>) => syncMarkFile(scope).peek();

export const saveSyncMark = (scope: Scope, mark: SyncMark) => syncMarkFile(scope).write(mark);

export const readCheckMark = (scope: Scope, folder: string | undefined) => checkMarkFile(scope, folder).peek();

export const saveCheckMark = (scope: Scope, folder: string | undefined, mark: CheckMark) =>
  checkMarkFile(scope, folder).write(mark);

export function isCurrent(mark: SyncMark | undefined): mark is SyncMark {
  return mark?.build === buildId && unchanged(mark.stamps);
}

/** The records that say "this baseline is in force here". */
export function appliedRecords(scope: Scope) {
  return [planFile(scope), syncMarkFile(scope), checkMarkFile(scope)];
}
