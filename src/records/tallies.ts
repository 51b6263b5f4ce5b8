// Keeps a tally of each session in the cache, so that no line of a transcript is read twice. A tally is true up to its
// own bookmarks, so two processes need no lock.

import { rmSync } from 'node:fs';
import { belongs } from '../clients/common/history.js';
import { HOOK_RECORDS } from '../clients/hook-records.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { cacheHome } from '../store/code-cache.js';
import { RecordFile } from '../store/record.js';
import { describeError, isExpected } from '../support/errors.js';
import { listFolder } from '../support/files.js';
import { isObject } from '../support/json.js';
import { version } from '../support/package.js';
import { join } from '../support/path.js';
import { safeName, shortHash } from '../support/paths.js';
import { attempt, type ClientSession, filesOf, foldersOf, newestFirst, readOn, sessionsIn } from './sessions.js';
import { emptyTally, type SessionTally, Tallier } from './tally.js';

export type TalliedSession = ClientSession & Omit<SessionTally, 'bookmarks'>;

/** The folder that a session counts for. For one in a worktree that its client made, that is the checkout's. */
export const projectOf = ({ client, cwd }: TalliedSession) => cwd && (HOOK_RECORDS[client]?.checkoutOf?.(cwd) ?? cwd);

export const isOwn = (scope: Scope, session: TalliedSession) =>
  belongs(scope, session.cwd) || (projectOf(session) !== session.cwd && belongs(scope, projectOf(session)));

export interface Tallies {
  /** The most recently written first. */
  sessions: TalliedSession[];
  /** The time ran out before the older sessions. */
  isPartial: boolean;
  /** Why a transcript could not be read, for each that could not. */
  unreadable: string[];
}

export interface Limits {
  budgetMs?: number;
  onProgress?(done: number, total: number): void;
}

/** Each release reads the records in its own way, and so has its own tallies. */
export const tallyFolder = (folder: string) => join(cacheHome(), `records-${shortHash(`${version} ${folder}`)}`);

export const tallyName = ({ id }: ClientSession) => `${safeName(id)}.json`;

const isSeries = (each: unknown) => isObject(each) && Array.isArray(each.times);

const tallyFile = (session: ClientSession) =>
  new RecordFile<SessionTally>(join(tallyFolder(session.folder), tallyName(session)), {
    version: 1,
    isSound: ({ bookmarks, events, runs, tools }) =>
      isObject(bookmarks) &&
      Array.isArray(tools) &&
      [events, runs].every((map) => isObject(map) && Object.values(map).every(isSeries)),
  });

/** Without a cache that can be written, each reading starts again. */
export function toCache(write: () => void): void {
  attempt(() => void write());
}

function load(session: ClientSession) {
  const files = filesOf(session);
  const saved = tallyFile(session).peek();
  const isCut = saved && Object.entries(saved.bookmarks).some(([file, { offset }]) => offset > (files[file] ?? offset));
  const tally = saved && !isCut ? saved : emptyTally();
  const left = Object.entries(files).map(([file, size]) => size - (tally.bookmarks[file]?.offset ?? 0));
  return { session, files, tally, unread: left.reduce((sum, bytes) => sum + bytes, 0) };
}

/** Brings these sessions' tallies up to date, in the order given, while there is time. */
export function tallyAll(sessions: readonly ClientSession[], { budgetMs, onProgress }: Limits = {}): Tallies {
  const deadline = Date.now() + (budgetMs ?? Number.POSITIVE_INFINITY);
  // Progress needs the total beforehand, and a budget has no time for that.
  const loaded = budgetMs === undefined ? sessions.map(load) : [];
  const total = loaded.reduce((sum, { unread }) => sum + unread, 0);
  const tallies: Tallies = { sessions: [], isPartial: false, unreadable: [] };
  let done = 0;
  const goesOn = (bytes: number) => {
    done += bytes;
    onProgress?.(done, total);
    return Date.now() < deadline;
  };
  for (const [index, each] of sessions.entries()) {
    const { session, files, tally, unread } = loaded.shift() ?? load(each);
    try {
      const tallier = new Tallier(tally);
      const isWhole = readOn(session.client, files, tally.bookmarks, { onRecord: tallier.onRecord, goesOn });
      tallier.finish();
      if (unread > 0) toCache(() => tallyFile(session).write(tally));
      const { bookmarks, ...counts } = tally;
      if (isWhole) tallies.sessions.push({ ...session, ...counts });
      if (!isWhole || (Date.now() >= deadline && index < sessions.length - 1)) return { ...tallies, isPartial: true };
    } catch (error) {
      if (!isExpected(error)) throw error;
      tallies.unreadable.push(describeError(error));
    }
  }
  return tallies;
}

/** The client deletes old transcripts, and what hookctl kept of them goes too. */
function forgetDeleted(folder: string, sessions: readonly ClientSession[]): void {
  const kept = new Set(sessions.map(tallyName));
  toCache(() => {
    for (const name of listFolder(tallyFolder(folder)))
      if (name.endsWith('.json') && !kept.has(name)) rmSync(join(tallyFolder(folder), name), { force: true });
  });
}

/** The sessions in the folders of a scope. Some may be another project's. */
export function sessionsOf(clients: readonly ClientId[], scope: Scope) {
  return newestFirst(
    clients.flatMap((client) =>
      foldersOf(client, scope).flatMap((folder) => {
        const sessions = sessionsIn(client, folder);
        forgetDeleted(folder, sessions);
        return sessions;
      }),
    ),
  );
}
