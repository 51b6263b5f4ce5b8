// The YAML at the top of a Markdown file. Clients forgive much in it, such as a description with a colon, so each key
// is read apart from the others.

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n(?:.*\r?\n)*?(?=---)/;
/** A line that is not indented, and is neither a list item nor a comment. */
const TOP_LEVEL = /^[^\s#-]/;

/** The lines of one top-level key, with empty lines for those before it. Undefined when the file has no such key. */
export function frontMatterKey(markdown: string, key: string): string | undefined {
  const lines = FRONT_MATTER.exec(markdown)?.[0].split('\n') ?? [];
  const start = lines.findIndex((line) => line.startsWith(`${key}:`));
  if (start < 0) return undefined;
  const end = lines.findIndex((line, index) => index > start && TOP_LEVEL.test(line));
  const own = lines.slice(start, end < 0 ? undefined : end);
  // YAML forbids indenting with tabs. Claude Code reads each that starts a line as two spaces.
  return '\n'.repeat(start) + own.map((line) => line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length))).join('\n');
}

/** The `name` key, where it is one word. */
export function frontMatterName(markdown: string): string | undefined {
  return frontMatterKey(markdown, 'name')?.match(/name:\s*["']?([\w.:-]+)/)?.[1];
}
