// The one record of what was last applied on this machine: the plan, each live file, and how the last sync left them.

import type { Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { type Stamps, unchanged } from '../support/files.js';
import { isObject, type JsonObject, uniqueValues, valueAt } from '../support/json.js';
import { buildId } from '../support/package.js';
import { join } from '../support/path.js';
import { type FileStates, isSoundState } from './file-states.js';
import { checkMarkFile } from './marks.js';
import { appliedMigrations, SYNC_MARK_MIGRATIONS } from './migrations.js';
import { type AppliedPlan, areChains, cachePlan, planFile, readPlan } from './plan.js';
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

interface Applied extends FileStates {
  /** Absent while the baseline has only been promoted to. */
  plan?: AppliedPlan;
  mark?: SyncMark;
}

type StatePlace = Pick<Scope, 'kind' | 'state'>;

/** Where earlier releases kept the mark. */
const formerMarkFile = ({ state }: StatePlace) =>
  new RecordFile<JsonObject>(join(state, 'synced.json'), {
    version: 2,
    migrations: SYNC_MARK_MIGRATIONS,
    isSound: ({ stamps }) => isObject(stamps),
  });

export const appliedFile = (scope: StatePlace) =>
  new RecordFile<Applied>(join(scope.state, 'files.json'), {
    version: 3,
    migrations: appliedMigrations(scope.kind === 'user', () => ({
      plan: planFile(scope).peek(),
      mark: formerMarkFile(scope).peek(),
    })),
    isSound: ({ files, plan, mark }) =>
      isObject(files) &&
      Object.values(files).every(isSoundState) &&
      (!plan || areChains(valueAt(plan, ['chains']))) &&
      (!mark || isObject(valueAt(mark, ['stamps']))),
  });

/** Throws for a record that must stay as it is. */
export const readApplied = (scope: Scope): Applied => appliedFile(scope).load() ?? { files: {} };

/** Replaces these parts of the record. Call it with the scope's lock held. */
export function updateApplied(scope: Scope, parts: Partial<Applied>): void {
  appliedFile(scope).write({ ...readApplied(scope), ...parts });
  if (formerMarkFile(scope).peek()) formerMarkFile(scope).remove();
}

/** Puts a plan in force: in the record, and in the dispatcher's copy. */
export function savePlan(scope: Scope, plan: AppliedPlan): void {
  planFile(scope).open();
  updateApplied(scope, { plan });
  cachePlan(scope, plan);
}

export const readFileStates = (scope: Scope): FileStates => ({ files: readApplied(scope).files });

export const appliedPlan = (scope: Scope) => appliedFile(scope).peek()?.plan;

/** The plan in force. Undefined when the baseline was never applied on this machine. */
export const planInForce = (scope: Scope) => readPlan(scope) ?? appliedPlan(scope);

export const readChains = (scope: Scope) => planInForce(scope)?.chains;

export const readSyncMark = (scope: StatePlace) => appliedFile(scope).peek()?.mark;

export function isCurrent(mark: SyncMark | undefined): mark is SyncMark {
  return mark?.build === buildId && unchanged(mark.stamps);
}

/** The config folders that the user's baseline has been applied to. */
export function appliedProfiles(scope: Scope): Profile[] {
  const files = Object.values(appliedFile(scope).peek()?.files ?? {});
  return uniqueValues(files.flatMap(({ applied }) => applied.profile ?? []));
}

/** The record, and the files that are made from it. Together they say "this baseline is in force here". */
export function appliedRecords(scope: Scope) {
  return [planFile(scope), formerMarkFile(scope), checkMarkFile(scope), appliedFile(scope)];
}
