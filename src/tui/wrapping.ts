import wrapAnsi from 'wrap-ansi';
import { literal } from './literal.js';

// The height of a text without laying it out. package.json gives Ink this same wrap-ansi, and these are Ink's options.

export function wrappedHeight(text: string, width: number): number {
  return wrapAnsi(literal(text), width, { trim: false, hard: true }).split('\n').length;
}

export function paragraphHeight(text: string, width: number): number {
  return text.split('\n').reduce((rows, line) => rows + wrappedHeight(line, width), 0);
}
