import { readFileSync, statSync } from 'node:fs';
import { errorCode, UserError } from '../support/errors.js';
import { lineAndColumn } from '../support/text.js';

export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be';

export interface Decoded {
  /** Without a byte order mark. Line ends are as in the file. */
  text: string;
  encoding: Encoding;
}

const FILE_LIMIT = 4 * 1024 * 1024;
const BOM = '\ufeff';

/** A user's file as bytes, or undefined when it is not there. */
export function readBytes(file: string): Buffer | undefined {
  try {
    const stat = statSync(file);
    if (!stat.isFile()) throw new UserError('this is not a plain file. Move it out of the way.', { file });
    if (stat.size > FILE_LIMIT)
      throw new UserError(`this file is over ${FILE_LIMIT / 1024 / 1024} MB, the limit.`, { file });
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

function encodingOf([first, second, third]: Buffer): Encoding {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/** Decodes UTF-8 and UTF-16. Any other encoding is refused, since a guess would garble the text. */
export function decode(bytes: Buffer, file: string): Decoded {
  const encoding = encodingOf(bytes);
  const label = encoding === 'utf-8-bom' ? 'utf-8' : encoding;
  try {
    return { text: new TextDecoder(label, { fatal: true }).decode(bytes), encoding };
  } catch {
    const lossy = new TextDecoder(label).decode(bytes);
    const place = { file, ...lineAndColumn(lossy, lossy.indexOf('\ufffd')) };
    throw new UserError('this is not UTF-8 text. Save the file as UTF-8.', place);
  }
}

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === 'utf-8') return Buffer.from(text);
  if (encoding === 'utf-8-bom') return Buffer.from(BOM + text);
  const bytes = Buffer.from(BOM + text, 'utf16le');
  return encoding === 'utf-16le' ? bytes : bytes.swap16();
}

export function readText(file: string): Decoded | undefined {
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
