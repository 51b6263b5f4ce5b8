import { styleText } from 'node:util';
import { printable } from '../support/text.js';

// Data goes to stdout and messages to stderr. Text from users' files passes through printable() first.

export const EXIT = { fine: 0, found: 1, couldNotRun: 2 } as const;

type PaintStyle = Parameters<typeof styleText>[0];

export function usesColour(stream: NodeJS.WriteStream = process.stdout): boolean {
  return Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** Text for stdout, made printable and then coloured if the terminal takes colour. */
export function paint(style: PaintStyle, text: string): string {
  return usesColour() ? styleText(style, printable(text), { validateStream: false }) : printable(text);
}

/** Writes a line of data as it is. */
export function print(text = ''): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Writes a message for the person at the terminal. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
