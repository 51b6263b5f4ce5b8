import { constants } from 'node:os';
import type { Comparison } from '../sync/compare/comparison.js';
import { Controller } from './controller.js';
import { Display } from './display.js';
import { Terminal } from './terminal.js';

/** By default these end the process without an `exit` event. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGALRM', 'SIGUSR2'] as const;

/** Runs the UI until the user quits. Returns what to tell them afterwards. The terminal is restored however it ends. */
export async function runInterface(comparison: Comparison, colour: boolean): Promise<string[]> {
  const terminal = new Terminal(colour);
  process.on('exit', () => terminal.close());
  // A write never yields between its first file and its last, so exiting cannot cut one short.
  for (const signal of SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));

  const display = new Display(terminal, {
    onKey: (key) => controller.press(key),
    onResize: () => controller.draw(),
    onError: (error) => controller.fail(error),
  });
  const controller: Controller = new Controller(comparison, display);
  try {
    display.open();
    return await controller.run();
  } finally {
    display.close();
  }
}
