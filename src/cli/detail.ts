import { maskText } from '../support/secrets.js';
import { printable } from '../support/text.js';
import { paint } from './output.js';

const LINES_SHOWN = 20;
const LABEL_WIDTH = 10;

/** A labelled text under a hook's line, with secrets masked. No lines when there is no text. */
export function detail(label: string, text: string | undefined): string[] {
  const lines = text?.trim() ? printable(maskText(text.trim())).split('\n') : [];
  const shown =
    lines.length > LINES_SHOWN ? [...lines.slice(0, LINES_SHOWN), `… ${lines.length - LINES_SHOWN} more lines`] : lines;
  return shown.map(
    (line, index) =>
      `    ${paint('dim', (index === 0 ? label : '').padEnd(LABEL_WIDTH))}${line.length > 500 ? `${line.slice(0, 500)}…` : line}`,
  );
}
