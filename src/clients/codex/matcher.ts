import { matches, parseMatcher } from '../../model/matcher.js';
import { withDeadline } from '../../support/deadline.js';
import { PATCH_TOOL, PLAIN_SPAWN_TOOL } from './tools.js';

/** The other names by which a matcher matches a tool. */
const CODEX_ALIASES: Readonly<Record<string, readonly string[]>> = {
  [PATCH_TOOL]: ['Edit', 'Write'],
  [PLAIN_SPAWN_TOOL]: ['Agent'],
};

const IGNORE_CASE = '(?i)';
/** Regex syntax that Codex and JavaScript read differently, or that only one of them supports. */
const INCOMPATIBLE = /\(\?(?!:)|\\[1-9AzZpPkQ<>]|\[\[|\[[^\]]*(&&|--|~~)/;

/** A matcher as Codex reads it, or why hookctl cannot read it the same way. */
export function codexMatcher(match: string | undefined): ((name: string) => boolean) | string {
  if (!match || match === '*') return () => true;
  if (/^[\w|]+$/.test(match)) return (name) => match.split('|').includes(name);
  const ignoresCase = match.startsWith(IGNORE_CASE);
  const source = ignoresCase ? match.slice(IGNORE_CASE.length) : match;
  if (INCOMPATIBLE.test(source)) return 'has regex syntax that hookctl would not read as Codex does';
  try {
    const regex = new RegExp(source, ignoresCase ? 'i' : '');
    return (name) => withDeadline(`The matcher ${match}`, () => regex.test(name));
  } catch {
    return 'is not a valid regex';
  }
}

export function codexMatches(match: string | undefined, subject: string): boolean {
  const takes = codexMatcher(match);
  const aliases = Object.hasOwn(CODEX_ALIASES, subject) ? CODEX_ALIASES[subject] : undefined;
  const names = [subject, ...(aliases ?? [])];
  // A baseline may hold a matcher that Codex itself would not accept, such as a list with commas.
  const isOwn = typeof takes === 'function' && !(parseMatcher(match).kind === 'names' && /[,\s]/.test(match ?? ''));
  return names.some((name) => (isOwn ? takes(name) : matches(match, name)));
}
