import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../support/errors.js';
import { listFolder, writePrivate } from '../support/files.js';

// A folder of texts that one process leaves and a later one takes, each exactly once.

export function leaveText(mailbox: string, text: string): void {
  writePrivate(join(mailbox, `${Date.now()}-${process.pid}.txt`), text);
}

/** Oldest first. */
export function takeTexts(mailbox: string): string[] {
  if (!existsSync(mailbox)) return [];
  return listFolder(mailbox)
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => {
      try {
        const text = readFileSync(join(mailbox, name), 'utf8');
        rmSync(join(mailbox, name));
        return [text];
      } catch (error) {
        if (errorCode(error) === 'ENOENT') return [];
        throw error;
      }
    });
}
