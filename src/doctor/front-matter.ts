// Reads the front matter of a skill or an agent as Claude Code does. One error makes the client discard all of the
// front matter.

import { type BaselineSource, parseSource } from '../baseline/source.js';
import { type FrontMatter, frontMatterOf } from '../formats/front-matter.js';
import { UserError } from '../support/errors.js';
import type { LoadedFile } from './disk.js';

const SHAPE = 'front matter is a map of keys. Write a space after each colon, as in "name: review".';
const TOP_LEVEL_VALUE = /^([A-Za-z_-]+):[ \t]+(.*[^\s])/gm;
const NEEDS_QUOTES = /[{}[\]*&#!|>%@`]|: /;
const QUOTED = /^(["']).*\1$/;

/** The client's second try: it quotes the values of top-level keys, and takes a tab for two spaces. */
function forgiven(yaml: string): string {
  return yaml
    .replace(TOP_LEVEL_VALUE, (line, key, value) =>
      NEEDS_QUOTES.test(value) && !QUOTED.test(value) ? `${key}: ${JSON.stringify(value)}` : line,
    )
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));
}

function parse(yaml: string, file: string): BaselineSource {
  try {
    return parseSource(yaml, file, { shape: SHAPE, isForeign: true });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // The second try also quotes the | of a block, which breaks it. The first fault is then the one to fix.
    if (/^[\w-]+:[ \t]+[|>][+-]?\s*\n[ \t]/m.test(yaml)) throw error;
    return parseSource(forgiven(yaml), file, { shape: SHAPE, isForeign: true });
  }
}

function yamlIn({ yaml, intended, before }: FrontMatter, text: string, file: string): string {
  const fail = (reason: string, line: number) => new UserError(reason, { file, line });
  if (/^\uFEFF?---\r(?!\n)/.test(text)) throw fail('the lines end in a lone CR. Save the file with LF or CRLF.', 1);
  if (before || /^\uFEFF?----/.test(text))
    throw fail('front matter must open with exactly --- on the first line. Remove what comes before that.', 1);
  if (yaml === undefined) throw fail('the front matter never ends. Add a line of --- after its last key.', 1);
  if (/\n[\w-]+:/.test(intended.slice(yaml.length)))
    throw fail('three dashes end the front matter, even inside a line. Remove them.', yaml.split('\n').length);
  return yaml;
}

/** The value has only the hooks. Without one of the `required` keys, the client does not load the file. */
export function loadFrontMatter(text: string, file: string, required: readonly string[] = []): LoadedFile {
  const found = frontMatterOf(text);
  if (!found) return { text, line: () => undefined };
  try {
    const { value, locate } = parse(yamlIn(found, text, file), file);
    const lacking = required.find((key) => !value[key]);
    if (lacking) throw new UserError(`the front matter needs a "${lacking}". Add one.`, { file, line: 1 });
    // A near miss is kept for the rule on misplaced hooks.
    const hooks = Object.entries(value).filter(([key]) => /^hooks?$/i.test(key));
    return { text, value: Object.fromEntries(hooks), line: (keys) => locate(keys).line };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { text, error, line: () => undefined };
  }
}
