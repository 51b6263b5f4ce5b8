import type { DesiredFile } from '../model/desired.js';
import { isObject, type Json, valueAt } from '../support/json.js';

/** What belongs together in one connection. All of these are hashes. */
export interface Binding {
  /** The two halves, as they were when the baseline's value was applied or promoted. Empty for one that was absent. */
  endpoint: string;
  credential: string;
  /** The baseline's part of the connection at that time. */
  wanted: string;
  /** Both halves at the last sync. */
  seen: string;
  /** Both halves before hookctl last changed one. */
  replaced?: string;
  /** The file's endpoint, while a restore is withheld. */
  left?: string;
}

export interface FileState {
  /** What was last applied. Against it, an edit of the file and a change of the baseline look different. */
  applied: DesiredFile;
  /** The file's last text that the client could load. */
  lastGood?: string;
  /** By the name of the connection. */
  bindings?: Record<string, Binding>;
  /** The scripts and programs of its commands that have been seen to exist. */
  scripts?: string[];
  /** Hashes of the withheld changes that the user has been told of. */
  told?: string[];
  /** When it was restored during sessions, lately. */
  restoredAt?: number[];
  /** After an undo, or a conflict with another writer, it is left alone until the next start or apply. */
  suspended?: true;
}

export interface FileStates {
  /** By path. */
  files: Record<string, FileState>;
}

export function isSoundState(state: Json): boolean {
  const field = (name: string) => valueAt(state, ['applied', name]);
  const isData = isObject(field('settings')) && Array.isArray(field('pins'));
  return typeof field('path') === 'string' && (field('kind') === 'data' ? isData : typeof field('kind') === 'string');
}
