import { UserError } from '../support/errors.js';
import { extname } from '../support/path.js';
import { lineAndColumn } from '../support/text.js';
import { newlineOf } from './read.js';

// The marked block that hookctl keeps in a text file. Users commit the markers, so their form must not change.

const MARKER = /^[ \t]*(?:<!--|#|\/\/|\/\*|--)[ \t]*hookctl:(begin|end)\b[^\n]*\n?/gm;

const COMMENTS: [extensions: RegExp, open: string, close: string][] = [
  [/^\.(mdc?|markdown|html?|xml|svg)$/, '<!-- ', ' -->'],
  [/^\.([cm]?[jt]sx?|json[c5]|c|cc|cpp|h|cs|go|java|kt|rs|swift)$/, '// ', ''],
  [/^\.s?css$/, '/* ', ' */'],
  [/^\.(sql|lua)$/, '-- ', ''],
];

/** A text as blocks are compared: with LF, and ending in a line break. */
export function plainText(text: string): string {
  const plain = text.replace(/\r+\n/g, '\n');
  return plain === '' || plain.endsWith('\n') ? plain : `${plain.replace(/\r+$/, '')}\n`;
}

export function markerLine(text: string): number | undefined {
  const [marker] = text.matchAll(MARKER);
  return marker && lineAndColumn(text, marker.index).line;
}

/** A file in five parts. `begin` and `end` are the markers' lines. */
function split(text: string, file: string) {
  const markers = [...text.matchAll(MARKER)];
  const [begin, end] = markers;
  if (!begin) return undefined;
  const misplaced = markers.find((marker, index) => marker[1] !== ['begin', 'end'][index]) ?? (end ? undefined : begin);
  if (misplaced || !end) {
    const { line } = lineAndColumn(text, (misplaced ?? begin).index);
    throw new UserError(
      'the file needs one hookctl:begin and then one hookctl:end, so it is left alone. Fix the markers.',
      {
        file,
        line,
      },
    );
  }
  return {
    head: text.slice(0, begin.index),
    begin: begin[0],
    body: text.slice(begin.index + begin[0].length, end.index),
    end: end[0],
    tail: text.slice(end.index + end[0].length),
  };
}

/** Undefined when the file has no block. Throws when its markers do not pair up. */
export function readBlock(text: string, file: string): string | undefined {
  const parts = split(text, file);
  return parts && plainText(parts.body);
}

/** Sets the block, which is added at the end if there is none, or with `body` undefined removes it. */
export function withBlock(text: string, body: string | undefined, file: string): string {
  const parts = split(text, file);
  const newline = newlineOf(text);
  if (body === undefined) {
    if (!parts) return text;
    return parts.tail === '' ? parts.head.replace(/(?<=\n)\r?\n$/, '') : parts.head + parts.tail;
  }
  const lines = plainText(body).replaceAll('\n', newline);
  if (parts) return parts.head + parts.begin + lines + parts.end + parts.tail;
  const [, open = '# ', close = ''] = COMMENTS.find(([names]) => names.test(extname(file).toLowerCase())) ?? [];
  const gap = text === '' ? '' : newline.repeat(text.endsWith('\n') ? 1 : 2);
  const begin = `${open}hookctl:begin (generated; to keep an edit, run hookctl promote)${close}${newline}`;
  return `${text}${gap}${begin}${lines}${open}hookctl:end${close}${newline}`;
}
