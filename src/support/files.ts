import {
  closeSync,
  constants,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { errorCode, workingFolder } from './errors.js';
import { basename, dirname, isAbsolute, join, ownForm, resolve } from './path.js';
import { processId, whileBusy } from './system.js';

/** Size, time and identity of files and folders by path: enough to tell that none has changed. */
export type Stamps = Record<string, string>;

/** A stamp that no file has. */
export const STALE = 'stale';

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile() ?? false;
}

export function stampOf(path: string): string {
  const stat = statOf(path);
  return stat ? `${stat.ino}:${stat.size}:${stat.ctimeMs}:${stat.mtimeMs}` : 'absent';
}

export function stampsOf(paths: Iterable<string>): Stamps {
  return Object.fromEntries([...paths].map((path) => [path, stampOf(path)]));
}

export function unchanged(stamps: Stamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) => stampOf(path) === stamp);
}

/** The names in a folder, sorted. A folder that is not there has none. */
export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export const rename = (from: string, to: string) => whileBusy(() => renameSync(from, to));

/** Replaces one of hookctl's own state files in a single step. Users' files go through sync/write/. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  const temporary = `${path}.${processId}.tmp`;
  try {
    writeFileSync(temporary, content, { mode: 0o600 });
    rename(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Creates a state file unless the name is taken. Of several processes, exactly one gets true. */
export function createOnce(path: string, text = ''): boolean {
  makePrivateFolder(dirname(path));
  try {
    whileBusy(() => writeFileSync(path, text, { flag: 'wx', mode: 0o600 }));
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** The time since a name was last written, without following a link. Zero when it is not there. */
export function fileAgeMs(path: string): number {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
}

/** The part of `bytes` that a file's content from `start` on has filled. */
export function readInto(path: string, start: number, bytes: Buffer): Buffer {
  // Opening a FIFO would otherwise wait for a writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

/** The bytes of a file from `start` up to `end`, or up to the file's end. */
export const readRange = (path: string, start: number, end: number) =>
  readInto(path, start, Buffer.allocUnsafe(Math.max(0, end - start)));

export function readTail(path: string, bytes: number): string {
  const { size } = statSync(path);
  return readRange(path, Math.max(0, size - bytes), size).toString();
}

/** The target of a link, or '' for anything else in its place, or undefined when nothing is there. */
export function linkTarget(path: string): string | undefined {
  try {
    // Asking first is several times faster than the error that most paths would give.
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isSymbolicLink() ? ownForm(readlinkSync(path)) : '');
  } catch {
    return '';
  }
}

const LINK_LIMIT = 40;

/** The links that a path passes through, each by its own real place, and where it ends. */
export function traceLinks(path: string, links: string[] = []): { real: string; links: string[] } {
  const parent = dirname(path);
  if (parent === path) return { real: path, links };
  const here = join(traceLinks(parent, links).real, basename(path));
  const target = linkTarget(here);
  if (!target || links.length >= LINK_LIMIT) return { real: here, links };
  links.push(here);
  // The target is not normalised, because a `..` after a link starts from where that link leads.
  return traceLinks(isAbsolute(target) ? target : `${dirname(here)}/${target}`, links);
}

function followLinks(path: string): string {
  try {
    return ownForm(realpathSync.native(path));
  } catch {
    return traceLinks(path).real;
  }
}

/** Where a path leads, even when its end does not exist yet, or is a link whose target is gone. */
export function realPath(path: string): string {
  return followLinks(isAbsolute(path) ? path : resolve(workingFolder(), path));
}

export const isSamePath = (a: string, b: string) => a === b || realPath(a) === realPath(b);

/** Whether a folder is on a file system that takes `.ENV` for `.env`, as macOS's usually does. */
export function ignoresCase(folder: string): boolean {
  const name = basename(folder);
  const other = name === name.toUpperCase() ? name.toLowerCase() : name.toUpperCase();
  if (other === name) return folder !== dirname(folder) && ignoresCase(dirname(folder));
  const otherCase = statOf(join(dirname(folder), other));
  return otherCase !== undefined && otherCase.ino === statOf(folder)?.ino;
}
