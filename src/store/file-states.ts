import { dirname, join } from 'node:path';
import type { DesiredFile } from '../model/desired.js';
import type { Scope } from '../model/plan.js';
import type { Profile } from '../model/profile.js';
import { isObject, type Json, mapValues, uniqueValues, valueAt } from '../support/json.js';
import type { StoredDesiredFile } from './formats.js';
import { RecordFile } from './record.js';

export interface FileState {
  /** What was last applied. Against it, an edit of the file and a change of the baseline look different. */
  applied: DesiredFile;
  /** The file's last text that the client could load. */
  lastGood?: string;
  /** When it was restored during sessions, lately. */
  restoredAt?: number[];
  /** After an undo, or a conflict with another writer, it is left alone until the next start or apply. */
  suspended?: true;
  /** It may hold values that an earlier baseline wrote, and `apply` has yet to say so. */
  inDoubt?: true;
}

export interface FileStates {
  /** By path. */
  files: Record<string, FileState>;
}

interface StoredFileState {
  applied: StoredDesiredFile;
  lastGood?: string;
  restoredAt?: number[];
  released?: true;
  inDoubt?: true;
}

function isSoundState(state: Json): boolean {
  const field = (name: string) => valueAt(state, ['applied', name]);
  const isData = isObject(field('settings')) && Array.isArray(field('pins'));
  return typeof field('path') === 'string' && (field('kind') === 'data' ? isData : typeof field('kind') === 'string');
}

export const fileStatesFile = (scope: Scope) =>
  new RecordFile<{ files: Record<string, StoredFileState> }>(join(scope.state, 'files.json'), {
    version: 1,
    isSound: ({ files }) => isObject(files) && Object.values(files).every(isSoundState),
  });

/** The first release recorded no profiles. A client's file then lay directly in the one folder that it knew. */
function withProfile(applied: DesiredFile, scope: Scope): DesiredFile {
  if (scope.kind === 'project' || applied.profile || !applied.client) return applied;
  const [dir = ''] = applied.kind === 'own' ? applied.path.split('/skills/hookctl-user/') : [dirname(applied.path)];
  return { ...applied, profile: { client: applied.client, dir } };
}

export function readFileStates(scope: Scope): FileStates {
  const files = fileStatesFile(scope).load()?.files ?? {};
  return {
    files: mapValues(files, ({ released, applied, ...state }) => ({
      ...state,
      applied: withProfile(applied, scope),
      suspended: released,
    })),
  };
}

/** The config folders that the user's baseline has been applied to. */
export function appliedProfiles(scope: Scope): Profile[] {
  const files = Object.values(fileStatesFile(scope).peek()?.files ?? {});
  return uniqueValues(files.flatMap(({ applied }) => withProfile(applied, scope).profile ?? []));
}

export function saveFileStates(scope: Scope, { files }: FileStates): void {
  fileStatesFile(scope).write({
    files: mapValues(files, ({ suspended, ...state }) => ({ ...state, released: suspended })),
  });
}
