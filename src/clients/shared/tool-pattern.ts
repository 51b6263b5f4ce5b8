import { OLD_TOOL_NAMES, parseMatcher } from '../../model/matcher.js';

export const EVERY_TOOL = '.';

/** A matcher as a POSIX extended regex, for `grep -E`. One that cannot be put that way takes every tool. */
export function toExtendedRegex(match: string | undefined): string {
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') {
    // Version 1's `run` script knows only these two. Version 2's adds the others before it gets here.
    const current = ['Agent', 'TaskStop'].filter((name) =>
      OLD_TOOL_NAMES[name]?.some((old) => matcher.names.includes(old)),
    );
    return `^(${[...matcher.names, ...current].join('|')})$`;
  }
  if (matcher.kind !== 'regex') return EVERY_TOOL;
  const source = matcher.regex.source.replaceAll('(?:', '(');
  return /\(\?|\\\w|[*+}]\?/.test(source) ? EVERY_TOOL : source;
}
