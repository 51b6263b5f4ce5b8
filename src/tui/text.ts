import { styleText } from 'node:util';
import { printable } from '../support/text.js';

// Styled text, measured in terminal cells. All text enters through `span`, which disarms control characters.

const ATTRIBUTES = ['bold', 'dim', 'inverse', 'underline'] as const;
export type Style = (typeof ATTRIBUTES)[number] | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';

export interface Span {
  text: string;
  styles: readonly Style[];
}

export type Line = readonly Span[];

/** ASCII, and the UI's own symbols: one cell each, with no need to look them up. */
const NARROW = /^[ -~\u2190-\u21ff\u2500-\u257f·…›●○•]*$/;
let stringWidth: ((text: string) => number) | undefined;
let hasGuessed = false;
let segmenter: Intl.Segmenter | undefined;

export function span(text: string, ...styles: Style[]): Span {
  return { text: printable(text).replaceAll('\t', '\\t').replaceAll('\n', '\\n'), styles };
}

/** Compiling string-width's table of emoji takes twice as long as starting Node, and most first frames have no use for it. */
export async function loadWidths(): Promise<void> {
  stringWidth = (await import('string-width')).default;
}

/** Whether a text was measured that needs `loadWidths`, so that it must be laid out again. */
export const hasGuessedWidths = () => hasGuessed;

function cells(text: string): number {
  if (NARROW.test(text)) return text.length;
  hasGuessed ||= !stringWidth;
  return stringWidth?.(text) ?? text.length;
}

export const widthOf = (line: Line) => line.reduce((sum, { text }) => sum + cells(text), 0);

/** The longest start of a text that fits. */
function head(text: string, width: number): string {
  if (NARROW.test(text.slice(0, width + 1))) return text.slice(0, width);
  segmenter ??= new Intl.Segmenter();
  let [taken, used] = ['', 0];
  // No sane character is longer than this, and segmenting a long text costs time.
  for (const { segment } of segmenter.segment(text.slice(0, (width + 1) * 16))) {
    used += cells(segment);
    if (used > width) break;
    taken += segment;
  }
  return taken;
}

/** Splits a line after this many characters. */
function splitAt(line: Line, offset: number): [Line, Line] {
  const [first, rest]: [Span[], Span[]] = [[], []];
  let left = offset;
  for (const part of line) {
    if (left > 0) first.push({ ...part, text: part.text.slice(0, left) });
    if (left < part.text.length) rest.push({ ...part, text: part.text.slice(Math.max(0, left)) });
    left -= part.text.length;
  }
  return [first, rest];
}

const textOf = (line: Line) => line.map(({ text }) => text).join('');

/** A line of exactly this width: padded, or cut short with an ellipsis. */
export function fit(line: Line, width: number): Line {
  if (width <= 0) return [];
  const text = textOf(line);
  const kept =
    head(text, width) === text ? line : [...splitAt(line, head(text, width - 1).length)[0], span('…', 'dim')];
  return [...kept, span(' '.repeat(Math.max(0, width - widthOf(kept))))];
}

/** `left`, cut short if need be, with `right` at the far end. */
export function spread(left: Line, right: Line, width: number): Line {
  const room = width - widthOf(right) - 1;
  return room < Math.min(12, widthOf(left)) ? fit(left, width) : [...fit(left, room), span(' '), ...right];
}

/** Breaks a line at spaces, or anywhere in a long word. Later lines start with `hang`. */
export function wrap(line: Line, width: number, hang = ''): Line[] {
  const lines: Line[] = [];
  for (let rest = line; ; ) {
    const indent = lines.length > 0 && hang.length < width / 2 ? hang : '';
    const text = textOf(rest);
    const fitting = head(text, width - indent.length);
    if (fitting === text) return [...lines, [span(indent), ...rest]];
    const space = text.lastIndexOf(' ', fitting.length);
    const [first, next] = splitAt(rest, space > fitting.length / 3 ? space + 1 : fitting.length || 1);
    lines.push([span(indent), ...splitAt(first, fitting.length || 1)[0]]);
    rest = next;
    if (rest.length === 0) return lines;
  }
}

export function paragraph(text: string, width: number, ...styles: Style[]): Line[] {
  return text.split('\n').flatMap((line) => wrap([span(line, ...styles)], width));
}

export const restyle = (line: Line, change: (styles: readonly Style[]) => Style[]): Line =>
  line.map(({ text, styles }) => ({ text, styles: change(styles) }));

/** The line as a terminal takes it. Without colour, bold and inverse still carry every meaning that the words do not. */
export function paintLine(line: Line, colour: boolean): string {
  const isAllowed = (style: Style) => colour || (ATTRIBUTES as readonly Style[]).includes(style);
  return line
    .map(({ text, styles }) =>
      styles
        .filter(isAllowed)
        .reduce((inner, style) => inner && styleText(style, inner, { validateStream: false }), text),
    )
    .join('');
}
