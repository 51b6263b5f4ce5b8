import type { Scope } from '../model/plan.js';
import { Controller } from './controller.js';
import { Display } from './display.js';
import { initialState } from './state.js';
import { guardedTerminal } from './terminal.js';
import { readBaseline, type ViewData } from './view-data.js';

/** Runs the UI until the user quits. Returns what to tell them afterwards. The terminal is restored however the UI ends. */
export async function runInterface(
  scope: Scope,
  { colour, wantsDrift }: { colour: boolean; wantsDrift: boolean },
): Promise<string[]> {
  const data: ViewData = { scope, ...(await readBaseline(scope)), explained: new Map() };
  const display = new Display(guardedTerminal(colour), {
    onKey: (key) => controller.press(key),
    onResize: () => controller.draw(),
    onError: (error) => controller.fail(error),
  });
  const controller: Controller = new Controller(initialState(data, wantsDrift), display);
  try {
    display.open();
    return await controller.run();
  } finally {
    display.close();
  }
}
