// The fingerprint by which GitHub's code scanning follows an alert from commit to commit.

const SPAN = 100;
const END_OF_FILE = '\uffff';

function hashOf(span: string): string {
  let hash = 0n;
  for (let at = 0; at < SPAN; at++) hash = BigInt.asUintN(64, hash * 37n + BigInt(span.charCodeAt(at) || 0));
  return hash.toString(16);
}

/**
 * A line's `primaryLocationLineHash`: a hash of the 100 characters from its start, without blanks, and which of the lines
 * with that hash it is. GitHub's upload action works it out too, and warns of every result that has another.
 */
export function lineHash(lines: readonly string[], line: number): string {
  const bare = lines.map((text) => text.replace(/[ \t]/g, ''));
  const whole = bare.join('\n') + END_OF_FILE;
  const spans: string[] = [];
  let start = 0;
  for (const { length } of bare.slice(0, line)) {
    spans.push(whole.slice(start, start + SPAN));
    start += length + 1;
  }
  const own = spans.at(-1) ?? '';
  return `${hashOf(own)}:${spans.filter((span) => span === own).length}`;
}
