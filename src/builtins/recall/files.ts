import { appendFileSync, readFileSync } from 'node:fs';
import { isFile, makePrivateFolder, statOf } from '../../support/files.js';
import { isObject, tryParseJson } from '../../support/json.js';
import { join } from '../../support/path.js';
import { shortHash } from '../../support/paths.js';

interface Content {
  size: number;
  mtimeMs: number;
  /** Of a file that is small enough to read on every call. */
  hash?: string;
}

/** One line of `files.jsonl`. Lines are only appended, so parallel calls need no lock. */
interface Sighting {
  format: 1;
  path: string;
  wrote: boolean;
  /** What the main conversation last knew: null for no file. A subagent's call has none. */
  content?: Content | null;
}

export interface TrackedFile {
  path: string;
  wrote: boolean;
  /** Since the main conversation last read or wrote it. Undefined when only subagents have. */
  status?: 'unchanged' | 'changed' | 'vanished';
}

const HASHED_BYTES = 512 * 1024;
const logOf = (sessionDir: string) => join(sessionDir, 'files.jsonl');

function contentOf(path: string): Content | null {
  const stat = statOf(path);
  if (!stat?.isFile()) return null;
  const { size, mtimeMs } = stat;
  try {
    return { size, mtimeMs, hash: size > HASHED_BYTES ? undefined : shortHash(readFileSync(path, 'latin1')) };
  } catch {
    return { size, mtimeMs };
  }
}

export function recordFile(sessionDir: string, path: string, how: { wrote: boolean; bySubagent: boolean }): void {
  const sighting: Sighting = {
    format: 1,
    path,
    wrote: how.wrote,
    content: how.bySubagent ? undefined : contentOf(path),
  };
  makePrivateFolder(sessionDir);
  // The leading newline keeps a line that a full disk tore from swallowing this one.
  appendFileSync(logOf(sessionDir), `\n${JSON.stringify(sighting)}`, { mode: 0o600 });
}

function statusOf({ path, content: before }: Sighting): TrackedFile['status'] {
  if (before === undefined) return undefined;
  const now = contentOf(path);
  if (!now) return before ? 'vanished' : 'unchanged';
  // A checkout or `touch` changes the time of a file that is still what the session read.
  const isSame = now.size === before?.size && (now.hash ? now.hash === before.hash : now.mtimeMs === before.mtimeMs);
  return isSame ? 'unchanged' : 'changed';
}

/** The files that a session has read or written, the latest first. */
export function sessionFiles(sessionDir: string): { files: TrackedFile[]; isDamaged: boolean } {
  const lines = isFile(logOf(sessionDir)) ? readFileSync(logOf(sessionDir), 'utf8').split('\n').filter(Boolean) : [];
  const sightings = lines
    .map(tryParseJson)
    .filter((line) => isObject(line) && line.format === 1 && typeof line.path === 'string') as unknown as Sighting[];
  const latest = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const earlier = latest.get(sighting.path);
    latest.delete(sighting.path);
    latest.set(sighting.path, { ...earlier, ...sighting, wrote: sighting.wrote || Boolean(earlier?.wrote) });
  }
  const files = [...latest.values()]
    .reverse()
    .map((each) => ({ path: each.path, wrote: each.wrote, status: statusOf(each) }));
  return { files, isDamaged: sightings.length < lines.length };
}
