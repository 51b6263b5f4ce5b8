import type { ColdCause } from '../model/resident.js';
import type { Environment } from '../support/environment.js';
import type { Journal } from './journal.js';

/** All that a dispatch may know of its caller. */
export interface DispatchRequest extends Environment {
  /** As committed `run` scripts pass it: FOLDER CLIENT EVENT [--anchor | --hook ID | --relay N | --notices | --last], or FOLDER --ready CLIENT EVENT ID. */
  argv: readonly string[];
  stdin: Buffer;
  /** Aborts when the client gives up on the call. */
  signal: Abort;
  /** A resident's, to write to, or the one that it left when the call went cold. */
  journal?: Journal;
  /** Set by a resident: when it took the call, by `monotonicMs`. */
  takenAt?: number;
}

/** The part of an AbortSignal that a dispatch uses. */
export interface Abort {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
}

/** What the entry prints, and its exit code. */
export interface Answer {
  stdout?: string | Buffer;
  stderr?: string | Buffer;
  code?: number;
  /** In place of a reply: why there is no plan, so that no hook has run. The `run` script answers then. */
  unable?: string;
  /** The same for a failure of hookctl's own, after which some hooks may have run. */
  failure?: string;
  /** Only for a resident: a new process must answer. */
  declined?: ColdCause;
}
