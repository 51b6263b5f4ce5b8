import { FORMATS, type FormatName } from '../formats/format.js';
import { conflictLine, type Decoded, decode, readBytes } from '../formats/read.js';
import { sleepSync } from '../support/deadline.js';
import { UserError } from '../support/errors.js';
import { stampOf, statOf } from '../support/files.js';
import type { JsonObject } from '../support/json.js';

export type Parsed =
  | { state: 'absent' }
  | ({ state: 'sound'; value: JsonObject } & Decoded)
  | { state: 'blank' }
  /** `conflicted` is a merge in progress, which is the user's to finish. */
  | { state: 'damaged' | 'conflicted'; error: UserError };

export type LiveData = Parsed & { bytes?: Buffer; stamp: string };

const TORN_RETRIES = 5;
const TORN_PAUSE_MS = 60;
/** A file that has not changed for this long is not in the middle of a write. */
const TORN_WITHIN_MS = 2000;

export function conflictError(text: string, file: string): UserError | undefined {
  const line = conflictLine(text);
  return line
    ? new UserError('this is an unresolved merge conflict, so the file is left alone. Resolve it.', { file, line })
    : undefined;
}

export function parseLive(bytes: Buffer | undefined, file: string, format: FormatName): Parsed {
  if (!bytes) return { state: 'absent' };
  try {
    const decoded = decode(bytes, file);
    const conflict = conflictError(decoded.text, file);
    if (conflict) return { state: 'conflicted', error: conflict };
    if (decoded.text.trim() === '') return { state: 'blank' };
    return { state: 'sound', ...decoded, value: FORMATS[format].parse(decoded.text, file) };
  } catch (error) {
    if (error instanceof UserError) return { state: 'damaged', error };
    throw error;
  }
}

/** Reads a config file. Other programs truncate before they write, so a bad read is tried again. */
export function readLive(file: string, format: FormatName): LiveData {
  for (let attempt = 0; ; attempt++) {
    const stamp = stampOf(file);
    const bytes = readBytes(file);
    const parsed = parseLive(bytes, file, format);
    const mayBeTorn =
      (parsed.state === 'damaged' || parsed.state === 'blank') &&
      Date.now() - (statOf(file)?.mtimeMs ?? 0) < TORN_WITHIN_MS;
    if (!mayBeTorn || attempt === TORN_RETRIES) return { ...parsed, bytes, stamp };
    sleepSync(TORN_PAUSE_MS);
  }
}
