import { constants } from 'node:os';
import type { Instance } from 'ink';
import type { Comparison } from '../sync/compare/comparison.js';
import { Controller } from './controller.js';
import { Terminal } from './terminal.js';
import { hasGuessedWidths, loadWidths, paintLine } from './text.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** Runs the UI until the user quits. Returns what to tell them afterwards. The terminal is restored however it ends. */
export async function runInterface(comparison: Comparison, colour: boolean): Promise<string[]> {
  const terminal = new Terminal();
  let finish: (error?: unknown) => void = () => {};
  const finished = new Promise<unknown>((resolve) => {
    finish = resolve;
  });
  const controller = new Controller(comparison, terminal.size, finish);
  const draw = () => terminal.draw(controller.frame.lines.map((line) => paintLine(line, colour)));
  const redraw = () => {
    terminal.forget();
    controller.resize(terminal.size);
    draw();
  };
  const suspend = () => {
    terminal.close();
    process.kill(0, 'SIGTSTP');
    terminal.open();
    redraw();
  };

  process.on('exit', terminal.close);
  for (const signal of SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
  process.stdout.on('resize', redraw);
  let app: Instance | undefined;
  terminal.open();
  try {
    // Loading Ink takes as long as all that came before, so the first frame does not wait for it.
    if (!hasGuessedWidths()) draw();
    await loadWidths();
    redraw();
    const { mountApp } = await import('./app.js');
    const onKey = (key: string) => (key === 'suspend' ? suspend() : controller.press(key));
    app = mountApp(terminal, { controller, colour, onKey });
    app.waitUntilExit().then(() => finish(), finish);
    await controller.start();
    const error = await finished;
    if (error) throw error;
    return controller.summary();
  } finally {
    terminal.close();
    app?.unmount();
    await controller.stop();
  }
}
