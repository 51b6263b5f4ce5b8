import type { Scope } from '../model/plan.js';
import { variable } from '../support/environment.js';
import { loadTui } from './load-tui.js';
import { EXIT, say, usesColour } from './output.js';

export const hasTerminal = () => process.stdin.isTTY && process.stdout.isTTY && variable('TERM') !== 'dumb';

/** Runs the terminal UI, and then says what it wrote. It opens on Drift if that is asked for, or has anything to settle. */
export async function openUi(scope: Scope, wantsDrift = false): Promise<number> {
  const { runInterface } = await loadTui();
  (await runInterface(scope, { colour: usesColour(), wantsDrift })).forEach(say);
  return EXIT.fine;
}
