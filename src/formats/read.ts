import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { errorCode, UserError } from '../support/errors.js';
import { linkTarget } from '../support/files.js';
import { shortHash } from '../support/paths.js';
import { lineAndColumn } from '../support/text.js';

const FILE_LIMIT = 4 * 1024 * 1024;
const OVER_THE_LIMIT = `over ${FILE_LIMIT / 1024 / 1024} MB, the limit`;

/** hookctl writes no file that it would then refuse to read. */
export function checkReadableSize(bytes: Buffer | undefined, file: string): void {
  if (bytes && bytes.length > FILE_LIMIT)
    throw new UserError(`not written, since it would be ${OVER_THE_LIMIT}.`, { file });
}

/** A user's file as bytes, or undefined when it is not there. */
export function readBytes(file: string): Buffer | undefined {
  try {
    const stat = statSync(file);
    // Claude Code's sandbox mounts /dev/null on a protected file that does not exist.
    if (stat.isCharacterDevice() && !linkTarget(file)) return undefined;
    if (!stat.isFile()) throw new UserError('this is not a plain file. Move it out of the way.', { file });
    if (stat.size > FILE_LIMIT) throw new UserError(`this file is ${OVER_THE_LIMIT}.`, { file });
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const digestBytes = (bytes: Buffer | undefined) => (bytes ? shortHash(bytes.toString('latin1')) : 'absent');

/** The text of a file, without its byte order mark. With no mark it must be UTF-8, since a guess would garble it. */
export function decode(bytes: Buffer, file: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    const lossy = bytes.toString();
    const place = { file, ...lineAndColumn(lossy, lossy.indexOf('\ufffd')) };
    throw new UserError('this is not UTF-8 text. Save the file as UTF-8.', place);
  }
}

export const isMarked = (bytes: Buffer | undefined) => Boolean(bytes && getBOMEncoding(bytes));

/** New content for a file, with the encoding and byte order mark of its old content. */
export function encodeLike(old: Buffer | undefined, text: string): Buffer {
  const marked = old && getBOMEncoding(old);
  if (!marked) return Buffer.from(text);
  const bytes = Buffer.from(`\ufeff${text}`, marked === 'utf-8' ? 'utf8' : 'utf16le');
  return marked === 'utf-16be' ? bytes.swap16() : bytes;
}

/** A file's content with its text changed. A file that does not exist counts as empty. */
export function editText(old: Buffer | undefined, file: string, change: (text: string) => string): Buffer {
  return encodeLike(old, change(old ? decode(old, file) : ''));
}

export function readText(file: string): string | undefined {
  const bytes = readBytes(file);
  return bytes && decode(bytes, file);
}

/** The line of the first merge conflict marker, if there is one. */
export function conflictLine(text: string): number | undefined {
  const marker = /^<{7}( .*)?\r?$/m.exec(text);
  return marker && /^>{7}( .*)?\r?$/m.test(text) ? lineAndColumn(text, marker.index).line : undefined;
}

export function newlineOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
