import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { sleep } from '../support/deadline.js';
import { errorCode } from '../support/errors.js';
import { isLinux } from '../support/system.js';

// Plain descriptors: touching process.stdin or process.stdout would load Node's streams and sockets.

/** A descriptor that the client made non-blocking says EAGAIN until it is ready. */
async function whenReady(work: () => number): Promise<number> {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return 0;
      await sleep(1);
    }
  }
}

export async function readStdin(): Promise<Buffer> {
  let bytes = Buffer.allocUnsafe(64 * 1024);
  let size = 0;
  for (;;) {
    if (size === bytes.length) bytes = Buffer.concat([bytes], size * 4);
    const got = await whenReady(() => readSync(0, bytes, size, bytes.length - size, null));
    if (got === 0) return bytes.subarray(0, size);
    size += got;
  }
}

export async function writeAll(descriptor: 1 | 2, content: string | Buffer): Promise<void> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let offset = 0; offset < bytes.length; ) {
    const written = await whenReady(() => writeSync(descriptor, bytes, offset));
    if (written === 0) return;
    offset += written;
  }
}

const O_TMPFILE = 0o20000000 | constants.O_DIRECTORY;
const MEMORY_FILE_LIMIT = 256 * 1024;

/**
 * A nameless file in memory that holds a hook's input: cheaper than one of Node's pipes.
 * Undefined where there can be none, and for large input, which a pipe need not copy.
 */
export function memoryFile(content: string | Buffer): number | undefined {
  if (!isLinux || content.length > MEMORY_FILE_LIMIT) return undefined;
  const bytes = Buffer.from(content);
  let file: number | undefined;
  try {
    file = openSync('/dev/shm', O_TMPFILE | constants.O_RDWR, 0o600);
    if (writeSync(file, bytes, 0, bytes.length, 0) === bytes.length) return file;
  } catch {
    // A pipe will do.
  }
  if (file !== undefined) closeSync(file);
  return undefined;
}
