import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from './errors.js';
import { isObject } from './json.js';

/** Size, time and identity of files and folders by path: enough to tell that none has changed. */
export type Stamps = Record<string, string>;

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

/** Replaces one of hookctl's own state files in a single step. Users' files go through sync/write.ts. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  makePrivateFolder(dirname(path));
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { mode: 0o600 });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Reads a versioned state file. One that is missing, damaged or of another format reads as undefined. */
export function readRecord<T extends { format: number }>(path: string, format: T['format']): T | undefined {
  try {
    const value: unknown = JSON.parse(readFileSync(path, 'utf8'));
    return isObject(value) && value.format === format ? (value as unknown as T) : undefined;
  } catch {
    return undefined;
  }
}

export function writeRecord<T extends { format: number }>(path: string, record: T): void {
  writePrivate(path, JSON.stringify(record));
}

/** The bytes of a file from `start` up to `end`, or up to the file's end. */
export function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

export function readTail(path: string, bytes: number): string {
  const { size } = statSync(path);
  return readRange(path, Math.max(0, size - bytes), size).toString();
}
