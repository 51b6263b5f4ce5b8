import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';
import { safeName } from '../support/paths.js';

/** One file of a built-in in a session's folder. Change it only under `withSessionLock`. */
export class StateFile<T extends object> {
  readonly path: string;

  constructor(
    folder: string,
    name: string,
    private readonly isSound: (stored: JsonObject) => boolean,
  ) {
    this.path = join(folder, `${safeName(name)}.json`);
  }

  /** Undefined when there is none. A file that is there but cannot be used is `damaged`, never taken for none. */
  read(): T | undefined | 'damaged' {
    try {
      const stored = tryParseJson(readFileSync(this.path, 'utf8'));
      return isObject(stored) && stored.format === 1 && this.isSound(stored) ? (stored as T) : 'damaged';
    } catch (error) {
      return errorCode(error) === 'ENOENT' ? undefined : 'damaged';
    }
  }

  /** For state whose loss is harmless. */
  readOr(fallback: T): T {
    const stored = this.read();
    return typeof stored === 'object' ? stored : fallback;
  }

  write(state: T): void {
    writePrivate(this.path, JSON.stringify({ format: 1, ...state }));
  }

  remove(): void {
    rmSync(this.path, { force: true, recursive: true });
  }
}
