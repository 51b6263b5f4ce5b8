// The YAML at the top of a Markdown file, found as Claude Code finds it.

/** Front matter ends at the next three dashes, even in the middle of a line. */
const FRONT_MATTER = /^\uFEFF?---[ \t]*(\r?\n[\s\S]*?)---/;
/** Text that was meant as front matter: after up to five empty lines, headings or comments, and perhaps without end. */
const INTENDED =
  /^(\uFEFF?(?:[ \t]*(?:#.*|<!--.*)?\r?\n){0,5}[ \t]*)-{3,}[ \t]*(\r?\n(?=\s*["#\w])[\s\S]*?)(?:\n---|$)/;

export interface FrontMatter {
  /** The YAML, whose line numbers match the file's. Undefined when the client finds no front matter. */
  yaml: string | undefined;
  /** The text that was meant as front matter, and what comes before its opening dashes. */
  intended: string;
  before: string;
}

export function frontMatterOf(markdown: string): FrontMatter | undefined {
  const [, before = '', intended] = INTENDED.exec(markdown.replace(/\r(?!\n)/g, '\n')) ?? [];
  const yaml = FRONT_MATTER.exec(markdown)?.[1];
  return intended === undefined ? undefined : { yaml, intended, before: before.replace('\uFEFF', '') };
}

export const declaresHooks = (markdown: string) =>
  /^ *["']?hooks?["']? *[:：]/im.test(frontMatterOf(markdown)?.intended ?? '');

/** The `name` key, where it is one word. */
export function frontMatterName(markdown: string): string | undefined {
  return frontMatterOf(markdown)?.intended.match(/^name:\s*["']?([\w.:-]+)/m)?.[1];
}
