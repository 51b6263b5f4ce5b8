// toml-patch counts the comments between two tables as part of the first. Most are about the second, or about neither.

import { newlineOf } from './read.js';

/** toml-patch adds a table's new keys below the comment that introduces the next table. This moves them above it. */
export function keepHeadings(before: string, patched: string): string {
  const headings = [...before.matchAll(/(?<=\n)((?:[ \t]*#.*\r?\n)+)([ \t]*\[.*)/g)];
  return headings.reduce((text, [whole, comment = '', header = '']) => {
    const start = text.indexOf(`\n${comment}`) + 1;
    const end = text.indexOf(`\n${header}`, start) + 1;
    if (text.includes(whole) || start === 0 || end === 0) return text;
    const above = text.slice(0, start).replace(/(?<=\n)(\r?\n)+$/, '');
    const added = text.slice(start + comment.length, end).replace(/^(\r?\n)+|(?<=\n)(\r?\n)+$/g, '');
    const gap = /^[ \t]*[[#]/.test(added) ? text.slice(above.length, start) : '';
    return above + gap + added + text.slice(above.length, start) + comment + text.slice(end);
  }, patched);
}

const isHeader = (line: string) => /^\s*\[/.test(line);
const isComment = (line: string) => /^\s*#/.test(line);
const isBlank = (line: string) => line.trim() === '';
const placesOf = (line: string, lines: readonly string[]) => lines.flatMap((each, at) => (each === line ? at : []));

/** Where the run of lines starts that pass `test` and end just above `end`. */
const startOfRun = (lines: readonly string[], end: number, test: (line: string) => boolean) =>
  lines.slice(0, end).findLastIndex((line) => !test(line)) + 1;

/** The blocks of comments between the last value of one table and `end`. */
function commentsAbove(lines: readonly string[], end: number): string[] {
  const start = startOfRun(lines, end, (line) => isComment(line) || isBlank(line));
  return (
    lines
      .slice(start, end)
      .join('\n')
      .match(/^[ \t]*#.*(\n[ \t]*#.*)*/gm) ?? []
  );
}

/**
 * When toml-patch removes a table, it removes the comments below it too. This puts them back above the next table that
 * stays. Only a comment that is directly above a removed header goes with that table.
 */
export function restoreComments(before: string, patched: string): string {
  const lineEnd = newlineOf(before);
  const [old, lines] = [before.split(lineEnd), patched.split(lineEnd)];
  const isLost = (block: string) => !patched.includes(block.replaceAll('\n', lineEnd));
  let waiting: string[] = [];
  for (const [at, header] of old.entries()) {
    if (!isHeader(header)) continue;
    const [were, are] = [placesOf(header, old), placesOf(header, lines)];
    const place = were.length === are.length ? are[were.indexOf(at)] : undefined;
    const blocks = commentsAbove(old, at);
    const heading = isComment(old[at - 1] ?? '') ? blocks.splice(-1) : [];
    waiting.push(...blocks.filter(isLost));
    if (place === undefined) continue;
    const restored = [
      ...waiting.flatMap((block) => [...block.split('\n'), '']),
      ...heading.filter(isLost).flatMap((block) => block.split('\n')),
    ];
    const start = startOfRun(lines, place, isComment);
    if (restored.length > 0) lines.splice(start, 0, ...(isBlank(lines[start - 1] ?? '') ? [] : ['']), ...restored);
    waiting = [];
  }
  const last = [...waiting, ...commentsAbove(old, old.length).filter(isLost)];
  if (last.length === 0) return lines.join(lineEnd);
  const parts = [lines.join('\n').trimEnd(), ...last].filter((part) => part !== '');
  return `${parts.join('\n\n')}\n`.replaceAll('\n', lineEnd);
}
