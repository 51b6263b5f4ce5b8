import { Script } from 'node:vm';
import { errorCode, UserError } from './errors.js';

const PATTERN_LIMIT_MS = 2000;
const SLOT = '__hookctlTimedWork';
let call: Script | undefined;

/** Runs synchronous work on users' regexes, and interrupts it if they backtrack without end. */
export function withDeadline<T>(what: string, work: () => T): T {
  call ??= new Script(`${SLOT}()`);
  Reflect.set(globalThis, SLOT, work);
  try {
    return call.runInThisContext({ timeout: PATTERN_LIMIT_MS, displayErrors: false });
  } catch (error) {
    if (errorCode(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new UserError(`${what} took over ${PATTERN_LIMIT_MS / 1000} s to match. Simplify the regex.`);
  }
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
