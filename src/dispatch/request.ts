import type { ColdCause } from '../model/resident.js';
import { END_MARK, FAILED_MARK, UNABLE_MARK } from '../model/run-marks.js';
import type { Environment } from '../support/environment.js';

/** All that a dispatch may know of its caller. */
export interface DispatchRequest extends Environment {
  /** As committed `run` scripts pass it: FOLDER CLIENT EVENT [--anchor | --hook ID | --notices | --last], or FOLDER --ready CLIENT EVENT ID. */
  argv: readonly string[];
  stdin: Buffer;
  /** Aborts when the client gives up on the call. */
  signal: Abort;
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
  /** Only for a resident: no hook has run, and a new process must answer. */
  declined?: ColdCause;
}

/** What the `run` script reads after the mark of the start. */
export function markedOutput({ stdout = '', unable, failure }: Answer): string | Buffer {
  const cause = unable ?? failure;
  if (cause !== undefined) return (unable ? UNABLE_MARK : FAILED_MARK) + JSON.stringify(cause).slice(1, -1);
  return typeof stdout === 'string' ? stdout + END_MARK : Buffer.concat([stdout, Buffer.from(END_MARK)]);
}
