import { readFileSync, rmSync } from 'node:fs';
import { errorCode, UserError } from '../support/errors.js';
import { writePrivate } from '../support/files.js';
import { isObject, type JsonObject, tryParseJson } from '../support/json.js';

/** Turns the fields of one format into those of the next. */
export type Migration = (fields: JsonObject) => JsonObject;

export interface RecordFormat {
  /** Raise it with any change that another release would misread, and add a migration. */
  version: number;
  /** From store/migrations.ts. The last one leads to `version`. */
  migrations?: readonly Migration[];
  /** Whether a record of this version has the fields that its readers rely on. */
  isSound(fields: JsonObject): boolean;
}

export type Stored<T> =
  | { state: 'absent' }
  | { state: 'sound'; value: T }
  | { state: 'damaged' }
  /** A later release wrote it, or it cannot be read to tell. Either way it must stay as it is. */
  | { state: 'newer' | 'unreadable'; error: Error };

/** One of hookctl's own JSON files, which carry their version under `format`. All of them are read and written here. */
export class RecordFile<T extends object> {
  constructor(
    readonly path: string,
    private readonly format: RecordFormat,
  ) {}

  read(): Stored<T> {
    let text: string;
    try {
      text = readFileSync(this.path, 'utf8');
    } catch (error) {
      const code = errorCode(error);
      if (code === 'ENOENT' || code === 'ENOTDIR') return { state: 'absent' };
      return code === 'EISDIR' ? { state: 'damaged' } : { state: 'unreadable', error: error as Error };
    }
    const record = tryParseJson(text);
    if (!isObject(record)) return { state: 'damaged' };
    const { format: version, ...fields } = record;
    if (typeof version === 'number' && version > this.format.version) {
      const reason = `a newer hookctl wrote this file (format ${version}, and this one reads ${this.format.version}), so it is left as it is. Upgrade hookctl.`;
      return { state: 'newer', error: new UserError(reason, { file: this.path }) };
    }
    const { migrations = [], isSound } = this.format;
    const behind = typeof version === 'number' ? this.format.version - version : Number.NaN;
    if (!Number.isInteger(behind) || behind > migrations.length) return { state: 'damaged' };
    const value = migrations.slice(migrations.length - behind).reduce((older, migrate) => migrate(older), fields);
    return isSound(value) ? { state: 'sound', value: value as T } : { state: 'damaged' };
  }

  /** As `read`, but throws for a file that must stay as it is. */
  open(): Exclude<Stored<T>, { error: Error }> {
    const stored = this.read();
    if ('error' in stored) throw stored.error;
    return stored;
  }

  /** The value, or undefined when the file is absent or damaged. Throws for a newer or unreadable one. */
  load(): T | undefined {
    const stored = this.open();
    return stored.state === 'sound' ? stored.value : undefined;
  }

  /** The value if there is a usable one. For records that the reader can do without. */
  peek(): T | undefined {
    const stored = this.read();
    return stored.state === 'sound' ? stored.value : undefined;
  }

  write(value: T): void {
    this.open();
    writePrivate(this.path, JSON.stringify({ format: this.format.version, ...value }));
  }

  remove(): void {
    this.open();
    rmSync(this.path, { force: true, recursive: true });
  }
}
