// A client starts several entries for one event, each in a process of its own. A rendezvous is where those processes agree
// on who does the work, and pass each other messages. It is a set of small files whose names start with the same key.

import { readFileSync, rmSync } from 'node:fs';
import { sleep } from '../support/deadline.js';
import { errorCode } from '../support/errors.js';
import { createOnce, listFolder, rename, statOf, writePrivate } from '../support/files.js';
import { join } from '../support/path.js';
import { shortHash } from '../support/paths.js';
import { monotonicMs, uniqueName } from '../support/system.js';
import { stateHome } from './scope.js';

/** The processes of one event start within milliseconds. This allows for a machine under load. */
export const SAME_EVENT_MS = 30_000;
/** Files that nobody took are pruned after this time. */
export const RENDEZVOUS_KEPT_MS = 3_600_000;

export const rendezvousFolder = () => join(stateHome(), 'claims');

/** Waits until `isDone` holds. Returns false if `limitMs` passes first. */
export async function waitUntil(isDone: () => unknown, limitMs = Number.POSITIVE_INFINITY): Promise<boolean> {
  const began = monotonicMs();
  while (!isDone()) {
    const waited = monotonicMs() - began;
    if (waited > limitMs) return false;
    await sleep(waited < 1000 ? 4 : 25);
  }
  return true;
}

export class Rendezvous {
  private readonly folder = rendezvousFolder();

  constructor(private readonly key: string) {}

  /** The rendezvous of all processes that give the same parts. */
  static of(...parts: readonly (string | undefined)[]): Rendezvous {
    return new Rendezvous(shortHash(parts.join('\n')));
  }

  /** Writes a topic unless it exists. Of several processes, exactly one gets true. */
  claim(topic: string, text: string): boolean {
    return createOnce(this.path(topic), text);
  }

  /** Of two different callers, the first gets true. The second clears the claim, so that the same event can come again. */
  lead(caller: string): boolean {
    try {
      if (this.claim('lead', caller)) return true;
      const isSecond = this.read('lead', SAME_EVENT_MS) !== undefined && this.read('lead') !== caller;
      this.remove('lead');
      return !isSecond && this.claim('lead', caller);
    } catch {
      // With no place for a claim, doing the work twice is better than not doing it.
      return true;
    }
  }

  /** Writes or replaces a topic. Readers see the whole text or none of it. */
  publish(topic: string, text: string): void {
    writePrivate(this.path(topic), text);
  }

  read(topic: string, maxAgeMs = Number.POSITIVE_INFINITY): string | undefined {
    const stat = statOf(this.path(topic));
    try {
      return stat && Date.now() - stat.mtimeMs < maxAgeMs ? readFileSync(this.path(topic), 'utf8') : undefined;
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
  }

  /** Reads a topic and removes it. Of several processes, exactly one gets the text. */
  take(topic: string): string | undefined {
    const own = `taken-${uniqueName()}`;
    try {
      rename(this.path(topic), this.path(own));
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
    const text = this.read(own);
    this.remove(own);
    return text;
  }

  /** The topics whose names start with this word. */
  topics(word: string): string[] {
    return listFolder(this.folder)
      .filter((name) => name.startsWith(`${this.key}.${word}`) && !name.endsWith('.tmp'))
      .map((name) => name.slice(this.key.length + 1));
  }

  remove(...topics: readonly string[]): void {
    for (const topic of topics) rmSync(this.path(topic), { force: true });
  }

  private path(topic: string): string {
    return join(this.folder, `${this.key}.${topic}`);
  }
}
