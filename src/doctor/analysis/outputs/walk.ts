// The code shared by the walks of shell code and of programs. Unlike the readers, a walk follows code in execution
// order, because a path depends on earlier assignments, on `cd`, and on a function's caller.

import { isKnown, UNIQUE, UNKNOWN } from '../../../shell/values.js';
import { realPath } from '../../../support/files.js';
import { isAbsolute, resolve } from '../../../support/path.js';
import type { Code } from '../scripts/code.js';

export interface Write {
  path: string;
  table?: string;
  code: Code;
  start: number;
}

/** What a hook's code does to files. */
export interface Effects {
  /** The writes that every run makes. */
  writes: Write[];
  /** What any run may delete, move or empty. These paths may have wildcards and unknown parts. */
  removals: string[];
  /** The code that the walk reached. */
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
  /** The process is started on every run. */
  isCertain: boolean;
}

/** Appended to each use of the project's path, so that any path built from it can be recognised. */
const PROJECT_MARK = '\x02';
const MOST_CALLS = 2000;
const DEEPEST_CALL = 12;

export const marked = (project: string) => project.replace(/[^/]+/g, `$&${PROJECT_MARK}`);
export const unmarked = (path: string) => path.replaceAll(PROJECT_MARK, '');

export function located(folder: string, path: string): string {
  const whole = isAbsolute(path) || path.startsWith(UNKNOWN) ? path : `${folder}/${path}`;
  return isKnown(whole) ? resolve(whole) : whole;
}

/** A script's own path, as the script sees it. Behind a link, that depends on how the script looks it up. */
export const ownPath = (path: string) => (realPath(unmarked(path)) === unmarked(path) ? path : UNKNOWN);

export class EffectsWalk {
  protected folder: string;
  protected mayHaveExited = false;
  protected mayHaveReturned = false;
  private isInBranch = false;
  private calls = 0;
  private depth = 0;

  constructor(protected readonly start: Start) {
    this.folder = start.folder;
  }

  /** Whether the current code runs whenever the code that uses its variables does. */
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

  /** Notes that unknown code runs here, and may do anything. */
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
