import type { ReactNode } from 'react';
import { Display } from './display.js';
import type { KeyName } from './keyboard.js';
import type { BoxSize } from './size.js';
import { guardedTerminal } from './terminal.js';

/** One question that takes the whole screen. */
export interface Prompt<Answer> {
  view(size: BoxSize): ReactNode;
  /** Returns the answer once a key has chosen one. */
  press(key: KeyName, size: BoxSize): Answer | undefined;
}

/** Undefined when the user leaves with Esc or Ctrl-C. The terminal is restored however it ends. */
export async function ask<Answer>(prompt: Prompt<Answer>, colour: boolean): Promise<Answer | undefined> {
  let display: Display | undefined;
  let isAnswered = false;
  const draw = () => display?.show(prompt.view(display.size));
  try {
    return await new Promise((resolve, onError) => {
      const terminal = guardedTerminal(colour);
      function onKey(key: KeyName): void {
        if (isAnswered) return;
        if (key === 'suspend') terminal.suspend();
        const answer = prompt.press(key, terminal.size);
        isAnswered = answer !== undefined || key === 'escape' || key === 'interrupt';
        if (isAnswered) resolve(answer);
        // Ink cannot render from within its own handler of keys.
        else setImmediate(draw);
      }
      display = new Display(terminal, { onKey, onResize: draw, onError });
      display.open();
      draw();
    });
  } finally {
    display?.close();
    display = undefined;
  }
}
