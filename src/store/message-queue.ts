import { existsSync, readFileSync, rmSync } from 'node:fs';
import { errorCode } from '../support/errors.js';
import { listFolder, writePrivate } from '../support/files.js';
import { join } from '../support/path.js';
import { uniqueName } from '../support/system.js';

// A folder of texts that one process leaves and a later one takes, each exactly once.

/** The name for a new text. It must appear there whole. */
export const nextInQueue = (queue: string) => join(queue, `${Date.now()}-${uniqueName()}.txt`);

export function enqueue(queue: string, text: string): void {
  writePrivate(nextInQueue(queue), text);
}

/** Oldest first. */
export function drainQueue(queue: string): string[] {
  if (!existsSync(queue)) return [];
  return listFolder(queue)
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => {
      try {
        const text = readFileSync(join(queue, name), 'utf8');
        rmSync(join(queue, name));
        return [text];
      } catch (error) {
        if (errorCode(error) === 'ENOENT') return [];
        throw error;
      }
    });
}
