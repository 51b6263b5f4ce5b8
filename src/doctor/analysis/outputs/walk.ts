// What the walks through shell code and through programs share. A walk follows the code in the order that it would
// run, which the readers do not: a path depends on the assignments and the `cd` before it, and on who calls a function.

import { isAbsolute, resolve } from 'node:path';
import { isKnown, UNIQUE, UNKNOWN } from '../../../shell/values.js';
import { realPath } from '../../../support/files.js';
import type { Code } from '../scripts/code.js';

export interface Write {
  path: string;
  table?: string;
  code: Code;
  start: number;
}

/** What a hook's code does to files. */
export interface Effects {
  /** Those of every run. */
  writes: Write[];
  /** What any run may delete, move or empty. These paths may have wildcards and unknown parts. */
  removals: string[];
  /** The code that the walk came to. */
  reached: Set<Code>;
}

/** A process as it is started. */
export interface Start {
  effects: Effects;
  /** All the code of the hook. */
  all: readonly Code[];
  folder: string;
  /** Undefined for a variable that the user's shell may set. */
  environment(name: string): string | undefined;
  /** It is started on every run. */
  isCertain: boolean;
}

/** Follows each name of the project's path, so that whatever is made of that path shows it. */
const PROJECT_MARK = '\x02';
const MOST_CALLS = 2000;
const DEEPEST_CALL = 12;

export const marked = (project: string) => project.replace(/[^/]+/g, `$&${PROJECT_MARK}`);
export const unmarked = (path: string) => path.replaceAll(PROJECT_MARK, '');

export function located(folder: string, path: string): string {
  const whole = isAbsolute(path) || path.startsWith(UNKNOWN) ? path : `${folder}/${path}`;
  return isKnown(whole) ? resolve(whole) : whole;
}

/** Where a script takes itself to be. Behind a link, that depends on how it asks. */
export const ownPath = (path: string) => (realPath(unmarked(path)) === unmarked(path) ? path : UNKNOWN);

export class Walk {
  protected folder: string;
  protected mayHaveExited = false;
  protected mayHaveReturned = false;
  private isInBranch = false;
  private calls = 0;
  private depth = 0;

  constructor(protected readonly start: Start) {
    this.folder = start.folder;
  }

  /** Whether the code in hand runs whenever the code that uses its variables does. */
  protected get isDirect(): boolean {
    return !this.isInBranch && !this.mayHaveReturned;
  }

  protected get isCertain(): boolean {
    return this.start.isCertain && this.isDirect && !this.mayHaveExited;
  }

  /** What a variable holds after it is given this value here. */
  protected settled(value: string): string {
    return this.isDirect || value.includes(UNIQUE) ? value : UNKNOWN;
  }

  protected maybe(work: () => void): void {
    const { isInBranch } = this;
    this.isInBranch = true;
    work();
    this.isInBranch = isInBranch;
  }

  /** Walks the body of a function or of another file, which a `return` ends. */
  protected enter(work: () => void): void {
    const { mayHaveReturned } = this;
    this.calls += 1;
    this.depth += 1;
    if (this.calls <= MOST_CALLS && this.depth <= DEEPEST_CALL) work();
    else this.loseTrack();
    this.depth -= 1;
    this.mayHaveReturned = mayHaveReturned;
  }

  /** Code runs that is not known, and may do anything. */
  protected loseTrack(): void {
    this.mayHaveExited = true;
    this.remove(UNKNOWN);
  }

  protected moveTo(folder: string): void {
    this.folder = this.settled(located(this.folder, folder));
  }

  protected write(write: Write): void {
    if (this.isCertain) this.start.effects.writes.push({ ...write, path: located(this.folder, write.path) });
  }

  protected remove(path: string): void {
    if (!path.includes(UNIQUE)) this.start.effects.removals.push(unmarked(located(this.folder, path)));
  }
}
