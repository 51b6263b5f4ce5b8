import { readInto } from '../support/files.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 10;

/** The bytes and the damaged lines that have been read so far. */
export interface LineTally {
  bytes: number;
  damaged: number;
}

/**
 * Each line is valid only until the next is asked for. A line of more than `limit` bytes comes in pieces, and the last
 * line may lack its end. No file stays open, since a session's subagents are read side by side and may be hundreds.
 */
export function* linesOf(path: string, from = 0, limit = Number.POSITIVE_INFINITY): Generator<Buffer> {
  let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let offset = from; ; ) {
    const chunk = readInto(path, offset, buffer);
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield chunk.subarray(start, end + 1);
      start = end + 1;
    }
    if (start > 0) offset += start;
    else if (chunk.length === 0) return;
    else if (chunk.length === buffer.length && chunk.length < limit) buffer = Buffer.allocUnsafe(2 * buffer.length);
    else {
      yield chunk;
      offset += chunk.length;
    }
  }
}

export const isWholeLine = (bytes: Buffer) => bytes[bytes.length - 1] === NEWLINE;

/** Undefined for a damaged line. */
export function objectIn(bytes: Buffer): JsonObject | undefined {
  const value = tryParseJson(bytes.toString().trim());
  return isObject(value) ? value : undefined;
}

/** The objects of a JSON Lines file of any size, one at a time. A damaged line is counted and skipped. */
export function* readJsonLines(path: string, tally: LineTally = { bytes: 0, damaged: 0 }): Generator<JsonObject> {
  for (const bytes of linesOf(path)) {
    tally.bytes += bytes.length;
    const value = objectIn(bytes);
    if (value) yield value;
    else if (bytes.toString().trim()) tally.damaged += 1;
  }
}
