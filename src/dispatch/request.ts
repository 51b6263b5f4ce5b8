import type { Environment } from '../support/environment.js';

/** All that a dispatch may know of its caller. */
export interface DispatchRequest extends Environment {
  /** As committed `run` scripts pass it: FOLDER CLIENT EVENT [--anchor | --hook ID | --relay N | --last]. That must keep working. */
  argv: readonly string[];
  stdin: Buffer;
  /** Aborts when the client gives up on the call. */
  signal: Abort;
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
}
