import type { Scope } from '../model/plan.js';
import { compareScope } from '../sync/compare/comparison.js';
import { Controller } from './controller.js';
import { Display } from './display.js';
import { guardedTerminal } from './terminal.js';

/** Runs the UI until the user quits. Returns what to tell them afterwards. The terminal is restored however the UI ends. */
export async function runInterface(scope: Scope, colour: boolean): Promise<string[]> {
  const comparison = await compareScope(scope);
  const display = new Display(guardedTerminal(colour), {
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
