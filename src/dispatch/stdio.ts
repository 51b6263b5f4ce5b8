import { readSync, writeSync } from 'node:fs';
import { sleepSync } from '../support/deadline.js';
import { errorCode } from '../support/errors.js';

// Plain descriptors: touching process.stdin or process.stdout would load Node's streams and sockets.

/** A descriptor that the client made non-blocking says EAGAIN until it is ready. */
function whenReady(work: () => number): number {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return 0;
      sleepSync(1);
    }
  }
}

export function readStdin(): Buffer {
  let bytes = Buffer.allocUnsafe(64 * 1024);
  let size = 0;
  for (;;) {
    if (size === bytes.length) bytes = Buffer.concat([bytes], size * 4);
    const got = whenReady(() => readSync(0, bytes, size, bytes.length - size, null));
    if (got === 0) return bytes.subarray(0, size);
    size += got;
  }
}

export function writeAll(descriptor: 1 | 2, content: string | Buffer): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let offset = 0; offset < bytes.length; ) {
    const written = whenReady(() => writeSync(descriptor, bytes, offset));
    if (written === 0) return;
    offset += written;
  }
}
