import { Writable } from 'node:stream';
import type { Size } from './boxes.js';

const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';

/**
 * The whole screen. Ink's own output wipes the user's scrollback whenever a frame is as tall as the
 * window, and draws nothing when CI is set, so Ink hands its frames to this instead.
 */
export class Terminal {
  private shown: string[] = [];
  private isOpen = false;

  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  open(): void {
    process.stdin.setRawMode(true);
    process.stdout.write(ENTER);
    this.isOpen = true;
    this.shown = [];
  }

  close = (): void => {
    if (!this.isOpen) return;
    this.isOpen = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false);
  };

  /** After a resize, the terminal has rearranged what it showed. */
  forget(): void {
    this.shown = [];
  }

  /** Rewrites the rows that differ, in one step where the terminal can do that, and parks the cursor in the corner. */
  draw(lines: readonly string[]): void {
    if (!this.isOpen) return;
    const rows = Array.from({ length: this.size.height }, (_, row) => lines[row] ?? '');
    const changes = rows
      .map((line, row) => (line === this.shown[row] ? '' : `\x1b[${row + 1};1H\x1b[2K${line}`))
      .join('');
    this.shown = rows;
    if (changes) process.stdout.write(`\x1b[?2026h${changes}\x1b[${rows.length};${this.size.width}H\x1b[?2026l`);
  }

  /** A stream for Ink in its debug mode, in which each write is one whole frame. */
  frames(): NodeJS.WriteStream {
    const stream = new Writable({
      decodeStrings: false,
      write: (frame: string, _encoding, done) => {
        if (frame.trim()) this.draw(frame.split('\n'));
        done();
      },
    });
    return Object.defineProperty(stream, 'columns', { get: () => this.size.width }) as NodeJS.WriteStream;
  }
}
