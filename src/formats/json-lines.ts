import { readRange } from '../support/files.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 10;

/** What a reading has come to. */
export interface LineTally {
  bytes: number;
  damaged: number;
}

/**
 * Holds no file open between lines, since a session's subagents are read side by side and may be hundreds. A line of
 * more than `limit` bytes comes in pieces, and the last one may lack its end.
 */
export function* linesOf(path: string, from = 0, limit = Number.POSITIVE_INFINITY): Generator<Buffer> {
  let parts: Buffer[] = [];
  for (let offset = from; ; ) {
    const chunk = readRange(path, offset, offset + CHUNK_BYTES);
    if (chunk.length === 0) break;
    offset += chunk.length;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end + 1);
      yield parts.length > 0 ? Buffer.concat([...parts, piece]) : piece;
      parts = [];
      start = end + 1;
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
    if ((parts.length - 1) * CHUNK_BYTES >= limit) yield Buffer.concat(parts.splice(0));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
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
