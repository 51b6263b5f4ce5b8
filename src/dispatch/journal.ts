// A resident can die in the middle of a call, which then goes cold. So it notes each piece of work as it begins and ends,
// and the cold dispatcher goes on from those notes: it takes over the results, and starts no hook a second time.

import { readFileSync, writeSync } from 'node:fs';
import type { ColdCause } from '../model/resident.js';
import { sleep } from '../support/deadline.js';
import { isObject, tryParseJson } from '../support/json.js';
import { signalGroup } from '../support/system.js';

interface Printed {
  stdout: string;
  stderr: string;
}

type Note =
  | { began: string }
  | { ended: string; value?: unknown }
  | { process: number; isRunning: boolean }
  | { cause: ColdCause }
  | { answer: Printed }
  /** A sign of life, for the script. */
  | { beat: true };

/** For the hooks of a dead resident to act on their SIGTERM. */
const GRACE_MS = 100;

export class Journal {
  /** By name, in order. Work that never ended has no `value` key. */
  private readonly earlier = new Map<string, { value?: unknown }[]>();
  private readonly orphans = new Set<number>();
  /** Why the resident did not answer. */
  cause: ColdCause = 'died';
  /** The resident's whole answer, where the script could not take it. */
  answer: Printed | undefined;

  /** With no file to write to, it only runs the work. */
  constructor(private readonly file?: number) {}

  /** What a resident has left in this file. */
  static read(file: number): Journal {
    const journal = new Journal();
    for (const line of readFileSync(file, 'utf8').split('\n')) {
      const note = tryParseJson(line);
      if (isObject(note)) journal.recall(note as Note);
    }
    return journal;
  }

  /**
   * Does work, unless a resident has done it for this call. Its result must be JSON. `ifCutShort` stands in for work
   * that a resident began and did not end. Without it, such work is done again.
   */
  async once<T>(name: string, work: () => T | Promise<T>, ifCutShort?: () => T): Promise<T> {
    const earlier = this.earlier.get(name)?.shift();
    if (earlier && 'value' in earlier) return earlier.value as T;
    if (earlier && ifCutShort) return ifCutShort();
    this.note({ began: name });
    const value = await work();
    this.note({ ended: name, value });
    return value;
  }

  note(note: Note): void {
    try {
      if (this.file !== undefined) writeSync(this.file, `${JSON.stringify(note)}\n`);
    } catch {
      // A full disk must not keep a guard from running. The notes matter only if the resident dies as well.
    }
  }

  /** Nobody is left to enforce the timeouts of a dead resident's hooks, and the rest of the chain must come after them. */
  async endOrphans(): Promise<void> {
    if (this.orphans.size === 0) return;
    for (const leader of this.orphans) signalGroup(leader, 'SIGTERM');
    await sleep(GRACE_MS);
    for (const leader of this.orphans) signalGroup(leader, 'SIGKILL');
  }

  private recall(note: Note): void {
    if ('began' in note) this.earlier.set(note.began, [...(this.earlier.get(note.began) ?? []), {}]);
    else if ('ended' in note) Object.assign(this.earlier.get(note.ended)?.at(-1) ?? {}, { value: note.value });
    else if ('cause' in note) this.cause = note.cause;
    else if ('answer' in note) this.answer = note.answer;
    else if ('process' in note) this.orphans[note.isRunning ? 'add' : 'delete'](note.process);
  }
}
