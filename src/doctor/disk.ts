import { readFileSync, type Stats } from 'node:fs';
import type { ConfigFile } from '../clients/types/config.js';
import type { FileReader, HookSource, ParsedFile } from '../clients/types/sources.js';
import { jsonLines } from '../formats/json.js';
import { type LiveData, readLive, readLiveOnce } from '../formats/live-file.js';
import { readBytes } from '../formats/read.js';
import { describeError, isExpected, UserError } from '../support/errors.js';
import { listFolder, realPath, statOf } from '../support/files.js';
import { type Json, tryParseJson, valueAt, withValues } from '../support/json.js';
import { isInside } from '../support/paths.js';

export interface LoadedFile extends ParsedFile {
  /** Empty when the file is missing. */
  text: string;
  error?: UserError;
}

/** Doctor never reads the system's own configuration, managed settings included. */
export const isOffLimits = (path: string) => isInside('/etc', path);

/**
 * All of doctor's file access. Each file is read once, and the disk remembers which files were read and which failed.
 */
export class Disk implements FileReader {
  readonly watched = new Set<string>();
  /** Why each file could not be read, by path. */
  readonly unread = new Map<string, string>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly peeked = new Map<string, Json | undefined>();
  private readonly loaded = new Map<string, LoadedFile>();

  private attempt<T>(path: string, read: () => T, watch = true): T | undefined {
    if (isOffLimits(path) || (statOf(path) && isOffLimits(realPath(path)))) return undefined;
    if (watch) this.watched.add(path);
    try {
      return read();
    } catch (error) {
      if (!isExpected(error)) throw error;
      this.unread.set(path, describeError(error));
      return undefined;
    }
  }

  stat(path: string): Stats | undefined {
    if (isOffLimits(path)) return undefined;
    this.watched.add(path);
    return statOf(path);
  }

  isFile(path: string): boolean {
    return this.stat(path)?.isFile() ?? false;
  }

  /** True also through a link, and on a file system that ignores case. */
  isSameFile(a: string, b: string): boolean {
    const [first, second] = [statOf(a), statOf(b)];
    return first !== undefined && first.ino === second?.ino && first.dev === second.dev;
  }

  list(folder: string): string[] {
    return this.attempt(folder, () => listFolder(folder)) ?? [];
  }

  /** A file as it is, with any byte order mark. Undefined for a binary file, a folder or none. */
  text(path: string): string | undefined {
    if (!this.texts.has(path)) {
      const bytes = this.attempt(path, () => (statOf(path)?.isFile() ? readBytes(path) : undefined));
      this.texts.set(path, bytes?.includes(0) ? undefined : bytes?.toString());
    }
    return this.texts.get(path);
  }

  peek(path: string): Json | undefined {
    if (!this.peeked.has(path)) {
      const text = statOf(path)?.isFile() ? this.attempt(path, () => readFileSync(path, 'utf8'), false) : undefined;
      this.peeked.set(path, text && tryParseJson(text));
    }
    return this.peeked.get(path);
  }

  /**
   * Reads a file that a client may be writing just now, and waits for such a write to end. `load` then returns the
   * cached result.
   */
  async preload(file: ConfigFile): Promise<void> {
    const reading = this.attempt(file.path, () => readLive(file.path, file.format));
    // `load` meets the same error, and notes it.
    const live = await reading?.catch(() => undefined);
    if (live) this.remember(file, live);
  }

  load(file: ConfigFile): LoadedFile {
    const { path, format } = file;
    const known = this.loaded.get(path);
    if (known) return known;
    const live = this.attempt(path, () => readLiveOnce(path, format));
    return this.remember(file, live);
  }

  /** Of a Markdown file's front matter, the value has only the hooks. */
  async loadSource(source: HookSource): Promise<LoadedFile> {
    const { path, format, component } = source;
    if (format !== 'front-matter') return this.asSource(this.load({ path, format }), source);
    // The YAML parser takes longer to load than plain settings take to check.
    const { loadFrontMatter } = await import('./front-matter.js');
    return loadFrontMatter(this.text(path) ?? '', path, component?.requiredKeys);
  }

  /** What the client takes from a file for this source, with the hooks under `hooks`. */
  private asSource(file: LoadedFile, { path, at, replacedOn, refusesBom }: HookSource): LoadedFile {
    const { text, value, line } = file;
    // A file in UTF-16 has the mark too, and no text.
    if (value && refusesBom && this.text(path)?.startsWith('\uFEFF') !== false) {
      const reason = 'it starts with a byte order mark, which the client refuses here. Save it as UTF-8 without one.';
      return { text, line, error: new UserError(reason, { file: path, line: 1 }) };
    }
    if (!value || !(at || replacedOn)) return file;
    const own = at ? { hooks: valueAt(value, at) ?? {} } : value;
    return {
      text,
      value: withValues(
        own,
        (replacedOn ?? [])
          .filter((event) => valueAt(own, ['hooks', event]))
          .map((event) => [['hooks', event], undefined]),
      ),
      line: (keys) => line(at ? [...at, ...keys.slice(1)] : keys),
    };
  }

  private remember({ path, format }: ConfigFile, live: LiveData | undefined): LoadedFile {
    const text = live?.state === 'sound' ? live.text : (live?.bytes?.toString() ?? '');
    let lines: ParsedFile['line'] | undefined;
    const file: LoadedFile = {
      text,
      value: live?.state === 'sound' ? live.value : undefined,
      error: live && 'error' in live ? live.error : undefined,
      line(keys) {
        lines ??= format === 'toml' || !text ? () => undefined : jsonLines(text);
        return lines(keys);
      },
    };
    this.loaded.set(path, file);
    return file;
  }
}
