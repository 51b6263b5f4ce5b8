// Finds the sessions that the clients have recorded, and resumes reading each at its bookmark.

import { HOOK_RECORDS } from '../clients/hook-records.js';
import type { HookRecord } from '../clients/types/hook-records.js';
import { isWholeLine, linesOf, objectIn } from '../formats/json-lines.js';
import type { ClientId } from '../model/clients.js';
import type { Scope } from '../model/plan.js';
import { isExpected } from '../support/errors.js';
import { statOf } from '../support/files.js';
import type { JsonObject } from '../support/json.js';

export interface ClientSession {
  client: ClientId;
  folder: string;
  id: string;
  /** The session's own transcript, without its subagents'. */
  path: string;
}

/** How far each of a session's files has been read, and what its reader remembers. */
export type Bookmarks = Record<string, { offset: number; memory: JsonObject }>;

/** Where a record was read. */
export interface RecordPlace {
  file: string;
  offset: number;
  /** The same for a line and for its copy in a fork of the session. */
  lineId: string;
}

/** No hook's record is this long. */
const LINE_LIMIT = 8 * 1024 * 1024;

/** A folder that cannot be listed has no sessions. */
export function attempt<T>(list: () => T[] | undefined): T[] {
  try {
    return list() ?? [];
  } catch (error) {
    if (isExpected(error)) return [];
    throw error;
  }
}

export const foldersOf = (client: ClientId, scope: Scope) => attempt(() => HOOK_RECORDS[client]?.folders(scope));

export const sessionsIn = (client: ClientId, folder: string): ClientSession[] =>
  attempt(() => HOOK_RECORDS[client]?.sessionsIn(folder)).map((session) => ({ ...session, client, folder }));

/** Sorts sessions by when they were last written. */
export function newestFirst(sessions: readonly ClientSession[]): (ClientSession & { writtenAt: number })[] {
  return sessions
    .flatMap((session) => {
      const stat = statOf(session.path);
      return stat?.isFile() ? { ...session, writtenAt: stat.mtimeMs } : [];
    })
    .sort((a, b) => b.writtenAt - a.writtenAt);
}

/** The size of each of a session's files. */
export function filesOf({ client, path }: ClientSession): Record<string, number> {
  const files = [path, ...attempt(() => HOOK_RECORDS[client]?.subagentsOf(path))];
  return Object.fromEntries(files.map((file) => [file, statOf(file)?.size ?? 0]));
}

export interface RecordReadOptions {
  onRecord(record: HookRecord, place: RecordPlace): void;
  /** Called with the length of each line. Return false to stop reading. */
  goesOn?(bytes: number): boolean;
}

/** Advances the bookmarks. False if reading was stopped before the end. Throws for a file that cannot be read. */
export function readOn(
  client: ClientId,
  files: Record<string, number>,
  bookmarks: Bookmarks,
  reading: RecordReadOptions,
): boolean {
  for (const [file, size] of Object.entries(files)) {
    bookmarks[file] ??= { offset: 0, memory: {} };
    const bookmark = bookmarks[file];
    if (bookmark.offset >= size) continue;
    for (const bytes of linesOf(file, bookmark.offset, LINE_LIMIT)) {
      const line = bytes.length < LINE_LIMIT ? objectIn(bytes) : undefined;
      // The client is still writing this line.
      if (!line && !isWholeLine(bytes) && bytes.length < LINE_LIMIT) break;
      for (const record of (line && HOOK_RECORDS[client]?.read(line, bookmark.memory)) ?? [])
        reading.onRecord(record, { file, offset: bookmark.offset, lineId: String(line?.uuid ?? line?.id) });
      bookmark.offset += bytes.length;
      if (reading.goesOn?.(bytes.length) === false) return false;
    }
  }
  return true;
}

/** The records of the line at a place. Empty if the line is gone. */
export function recordsAt(client: ClientId, { file, offset }: Omit<RecordPlace, 'lineId'>): HookRecord[] {
  return attempt(() => {
    const [bytes] = linesOf(file, offset, LINE_LIMIT);
    const line = bytes && objectIn(bytes);
    return line && HOOK_RECORDS[client]?.read(line, {});
  });
}
