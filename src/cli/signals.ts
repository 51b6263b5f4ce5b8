import { constants } from 'node:os';

/** Aborts, and then ends the process, on the terminal's signals. */
export function exitOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      controller.abort();
      process.exit(128 + constants.signals[signal]);
    });
  }
  return controller.signal;
}
