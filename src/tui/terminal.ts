import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import type { BoxSize } from './size.js';

const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours are escape sequences
const COLOURS = /\x1b\[3\dm/g;
/** By default these end the process without an `exit` event. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGALRM', 'SIGUSR2'] as const;

/**
 * The whole screen. Ink's own output wipes the user's scrollback whenever a frame is as tall as the
 * window, and draws nothing when CI is set, so Ink hands its frames to this instead.
 */
export class Terminal {
  private shown: string[] = [];
  private isOpen = false;
  /** Another program has the terminal, and Ctrl-C is meant for that. */
  isLent = false;

  /** Without colour, bold and inverse still carry every meaning that the words do not. */
  constructor(private readonly colour: boolean) {}

  get size(): BoxSize {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  open(): void {
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
    this.isOpen = true;
    this.forget();
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  }

  /** Gives the shell its terminal, and returns after `fg`. */
  suspend(): void {
    this.close();
    process.kill(0, 'SIGTSTP');
    this.open();
    // Only the job in the foreground is told of a resize, and this signal makes Node read the size again.
    process.kill(process.pid, 'SIGWINCH');
  }

  async lend(work: () => Promise<void>): Promise<void> {
    this.close();
    this.isLent = true;
    try {
      await work();
    } finally {
      this.open();
      // A signal that ended the other program may reach its handler here only after that program's exit.
      await setImmediate();
      this.isLent = false;
    }
  }

  /** After a resize, the terminal has rearranged what it showed. */
  forget(): void {
    this.shown = [];
  }

  /** Rewrites the rows that differ, in one step where the terminal can do that, and parks the cursor in the corner. */
  draw(frame: string): void {
    if (!this.isOpen) return;
    const { width, height } = this.size;
    const lines = (this.colour ? frame : frame.replace(COLOURS, '')).split('\n');
    const rows = Array.from({ length: height }, (_, row) => lines[row] ?? '');
    const changes = rows
      .map((line, row) => (line === this.shown[row] ? '' : `\x1b[${row + 1};1H\x1b[2K${line}`))
      .join('');
    this.shown = rows;
    if (changes) process.stdout.write(`\x1b[?2026h${changes}\x1b[${height};${width}H\x1b[?2026l`);
  }
}

/** A terminal that is restored however the process ends. */
export function guardedTerminal(colour: boolean): Terminal {
  const terminal = new Terminal(colour);
  process.on('exit', () => terminal.close());
  // A write never yields between its first file and its last, so exiting cannot cut one short.
  for (const signal of SIGNALS)
    process.on(signal, () => {
      const isTyped = signal === 'SIGINT' || signal === 'SIGQUIT';
      if (!(isTyped && terminal.isLent)) process.exit(128 + constants.signals[signal]);
    });
  return terminal;
}
