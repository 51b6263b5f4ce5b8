import type { FormatName } from '../model/desired.js';
import { sleep } from '../support/deadline.js';
import { UserError } from '../support/errors.js';
import { stampOf, statOf } from '../support/files.js';
import type { JsonObject } from '../support/json.js';
import { FORMATS } from './format.js';
import { conflictLine, decode, readBytes } from './read.js';

export type Parsed =
  | { state: 'absent' }
  | { state: 'sound'; value: JsonObject; text: string }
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
    const text = decode(bytes, file);
    const conflict = conflictError(text, file);
    if (conflict) return { state: 'conflicted', error: conflict };
    if (text.trim() === '') return { state: 'blank' };
    return { state: 'sound', text, value: FORMATS[format].parse(text, file) };
  } catch (error) {
    if (error instanceof UserError) return { state: 'damaged', error };
    throw error;
  }
}

export function readLiveOnce(file: string, format: FormatName): LiveData {
  const stamp = stampOf(file);
  const bytes = readBytes(file);
  return { ...parseLive(bytes, file, format), bytes, stamp };
}

/** Reads a config file. Other programs truncate before they write, so a bad read is tried again. */
export async function readLive(file: string, format: FormatName): Promise<LiveData> {
  for (let attempt = 0; ; attempt++) {
    const live = readLiveOnce(file, format);
    const mayBeTorn =
      (live.state === 'damaged' || live.state === 'blank') &&
      Date.now() - (statOf(file)?.mtimeMs ?? 0) < TORN_WITHIN_MS;
    if (!mayBeTorn || attempt === TORN_RETRIES) return live;
    await sleep(TORN_PAUSE_MS);
  }
}
