import { matches, OLD_TOOL_NAMES, parseMatcher, withAliases } from '../../model/matcher.js';
import type { Step } from '../../model/plan.js';

export const EVERY_TOOL = '.';

/** A matcher as a POSIX extended regex, for `grep -E`. One that cannot be put that way takes every tool. */
export function toExtendedRegex(match: string | undefined): string {
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') return `^(${matcher.names.join('|')})$`;
  if (matcher.kind !== 'regex') return EVERY_TOOL;
  const source = matcher.regex.source.replaceAll('(?:', '(');
  return /\(\?|\\\w|[*+}]\?/.test(source) ? EVERY_TOOL : source;
}

const SHORTHANDS: Record<string, string> = {
  w: '[A-Za-z0-9_]',
  d: '[0-9]',
  s: ' ',
  S: '.',
  W: '.',
  D: '.',
  b: '',
  B: '',
};
const LOOKAROUND = /\(\?<?[=!](?:[^()]|\([^()]*\))*\)/g;

/** A regex without the parts that grep lacks. It takes all that the given one takes, and little more. */
function widen(source: string): string {
  return source
    .replace(/\[(?:\\.|[^\]\\])*\]|\\(.)/g, (token, letter?: string) =>
      letter ? (SHORTHANDS[letter] ?? token) : token.includes('\\') ? '.' : token,
    )
    .replace(LOOKAROUND, '')
    .replace(/(?<!\\)([*+}])\?/g, '$1');
}

/** A step for the `run` script, which sees only a tool's present name and tries it with grep. */
export function forGrep(step: Step): Step {
  const matcher = parseMatcher(step.match);
  if (matcher.kind === 'regex') {
    const { regex } = matcher;
    const renamed = Object.keys(OLD_TOOL_NAMES).filter((name) => matches(step.match, name) && !regex.test(name));
    return { ...step, match: [`(${widen(regex.source)})`, ...renamed.map((name) => `^${name}$`)].join('|') };
  }
  if (matcher.kind !== 'names' || step.usesDialect) return step;
  return { ...step, match: matcher.names.map((name) => withAliases(name)[0]).join('|') };
}
