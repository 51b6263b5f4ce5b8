// The small records that let a healthy session start skip its work. Losing one only costs that work.

import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import type { Stamps } from '../support/files.js';
import { isObject } from '../support/json.js';
import { join } from '../support/path.js';
import { shortHash } from '../support/paths.js';
import { CHECK_MARK_MIGRATIONS } from './migrations.js';
import { RecordFile } from './record.js';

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

/** `folder` is a profile's, since each has findings of its own. */
export const checkMarkFile = (scope: Scope, folder?: string) =>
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

export const readCheckMark = (scope: Scope, folder: string | undefined) => checkMarkFile(scope, folder).peek();

export const saveCheckMark = (scope: Scope, folder: string | undefined, mark: CheckMark) =>
  checkMarkFile(scope, folder).write(mark);
