import { Script } from 'node:vm';
import { environment, withEnvironment } from './environment.js';
import { errorCode, UserError } from './errors.js';

const PATTERN_LIMIT_MS = 2000;
const SLOT = '__hookctlTimedWork';
const OUT_OF_PATIENCE = 'ERR_OUT_OF_PATIENCE';
let call: Script | undefined;

/** Runs synchronous work on what users and models wrote, and returns the result of `ifLate` if the work takes too long. */
export function withinDeadline<T>(work: () => T, ifLate: () => T, limitMs = PATTERN_LIMIT_MS): T {
  const { patienceMs } = environment();
  call ??= new Script(`${SLOT}()`);
  Reflect.set(globalThis, SLOT, work);
  try {
    return call.runInThisContext({ timeout: patienceMs ?? limitMs, displayErrors: false });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    if (patienceMs) throw Object.assign(new Error('The work missed its shorter deadline.'), { code: OUT_OF_PATIENCE });
    return ifLate();
  }
}

export function tooSlow(what: string): never {
  throw new UserError(`${what} took over ${PATTERN_LIMIT_MS / 1000} s to match. Simplify the regex.`);
}

/** For users' regexes, which may backtrack without end. */
export function withDeadline<T>(what: string, work: () => T): T {
  return withinDeadline(work, () => tooSlow(what));
}

/** Runs work with a shorter deadline. Missing that deadline throws, and `ifLate` is not called. */
export function withPatience<T>(patienceMs: number, work: () => T): T {
  return withEnvironment({ ...environment(), patienceMs }, work);
}

export const isOutOfPatience = (error: unknown) => errorCode(error) === OUT_OF_PATIENCE;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
