import { readSync, writeSync } from 'node:fs';
import { sleep } from '../support/deadline.js';
import { errorCode } from '../support/errors.js';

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
