import { fit, type Line, type Span, span, widthOf } from './text.js';

export interface Size {
  width: number;
  height: number;
}

export interface Pane {
  title: Line;
  lines: readonly Line[];
  /** At the right of the lower border. */
  note?: string;
  focused?: boolean;
}

/** The room inside a pane's border and padding. */
export const inner = ({ width, height }: Size): Size => ({ width: width - 4, height: height - 2 });

export function box({ title, lines, note, focused }: Pane, size: Size): Line[] {
  const { width, height } = inner(size);
  const border = (text: string): Span => span(text, focused ? 'cyan' : 'dim');
  const label = fit(title, Math.min(widthOf(title), width - 2));
  const foot = note && note.length < width - 2 ? ` ${note} ` : '';
  return [
    [border('╭─ '), ...label, border(` ${'─'.repeat(width - 1 - widthOf(label))}╮`)],
    ...Array.from({ length: height }, (_, row) => [border('│ '), ...fit(lines[row] ?? [], width), border(' │')]),
    [border(`╰${'─'.repeat(width + 1 - foot.length)}`), span(foot, 'dim'), border('─╯')],
  ];
}

/** A pane that shows as much of its lines as fits, from line `offset`. `limit` is the furthest it can scroll. */
export function scrollBox(pane: Pane, size: Size, offset: number, keys: string): { lines: Line[]; limit: number } {
  const { height } = inner(size);
  const total = pane.lines.length;
  const limit = Math.max(0, total - height);
  const top = Math.min(offset, limit);
  const note = limit > 0 ? `lines ${top + 1}-${top + height} of ${total} · ${keys} scroll` : pane.note;
  return { lines: box({ ...pane, lines: pane.lines.slice(top, top + height), note }, size), limit };
}

export function beside(left: readonly Line[], right: readonly Line[]): Line[] {
  return left.map((line, row) => [...line, ...(right[row] ?? [])]);
}
