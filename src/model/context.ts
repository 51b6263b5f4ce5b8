// A client cuts a long context short, so hookctl divides it among several replies.

export const CONTEXT_SEPARATOR = '\n\n';

/** Each piece ends at a line break, or else between words, provided that the piece is then at least `fullness` full. */
function split(text: string, size: number, fullness: number): string[] {
  if (text.length <= size) return [text];
  const breaks = ['\n', ' '].map((mark) => text.lastIndexOf(mark, size));
  const end =
    breaks.find((at) => at > size * fullness) ?? (/[\ud800-\udbff]/.test(text.charAt(size - 1)) ? size - 1 : size);
  return [text.slice(0, end), ...split(text.slice(end).replace(/^[\n ]/, ''), size, fullness)];
}

/** Splits a text into pieces of at most `size`. Pieces end at line breaks, unless that would take more pieces. */
export function inPieces(text: string, size: number): string[] {
  const [byLines, full] = [split(text, size, 0.5), split(text, size, 0.98)];
  return byLines.length > full.length ? full : byLines;
}

/** Splits context into as few replies as hold whole pieces, in order. */
export function packContext(pieces: readonly string[], limit: number): string[][] {
  const replies: string[][] = [];
  for (const piece of pieces) {
    const last = replies.at(-1);
    if (last && [...last, piece].join(CONTEXT_SEPARATOR).length <= limit) last.push(piece);
    else replies.push([piece]);
  }
  return replies;
}
