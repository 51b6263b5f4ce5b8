// The variables and the working folder of whoever hookctl is working for: the user's shell, or the client that sent
// a hook call. Both belong to the call and not to the process, so that one process can serve several calls at once.
import { AsyncLocalStorage } from 'node:async_hooks';
import { ownForm } from './path.js';
import { isWindows } from './system.js';

export interface Environment {
  env: NodeJS.ProcessEnv;
  /** Undefined when the folder has been deleted. */
  cwd: string | undefined;
  /** See `withPatience`. */
  patienceMs?: number;
}

// Each bundle has a copy of this module, and a call passes through several.
const KEY = Symbol.for('hookctl.environment');
const shared = globalThis as { [KEY]?: AsyncLocalStorage<Environment> };
shared[KEY] ??= new AsyncLocalStorage();
const current = shared[KEY];

/** For an entry point: the environment that this process was started with. */
export function processEnvironment(): Environment {
  try {
    return { env: process.env, cwd: ownForm(process.cwd()) };
  } catch {
    return { env: process.env, cwd: undefined };
  }
}

/** Runs work, and everything that it awaits, in an environment. */
export function withEnvironment<T>(wanted: Environment, work: () => T): T {
  const { env, cwd } = environment();
  // Tracking promises costs a cold dispatch 2 ms, and its environment is the process's own already.
  return wanted.env === env && wanted.cwd === cwd && !wanted.patienceMs ? work() : current.run(wanted, work);
}

/** A command has one caller, so outside `withEnvironment` this is the process's own. */
export function environment(): Environment {
  return current.getStore() ?? processEnvironment();
}

export function variable(name: string | undefined): string | undefined {
  if (name === undefined) return undefined;
  const { env } = environment();
  // Windows ignores the case of a variable's name, but a copy of the variables does not.
  return (
    env[name] ??
    (isWindows ? env[Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name] : undefined)
  );
}
