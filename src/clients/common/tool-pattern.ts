import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp';
import { matches, OLD_TOOL_NAMES, parseMatcher, withAliases } from '../../model/matcher.js';
import type { Step } from '../../model/plan.js';

export const EVERY_TOOL = '.';

/** A matcher as a POSIX extended regex, for `grep -E`. A matcher that cannot be converted matches every tool. */
export function toExtendedRegex(match: string | undefined): string {
  const matcher = parseMatcher(match);
  if (matcher.kind === 'names') return `^(${matcher.names.join('|')})$`;
  if (matcher.kind !== 'regex') return EVERY_TOOL;
  const source = matcher.regex.source.replaceAll('(?:', '(');
  return /\(\?|\\\w|[*+}]\?|(^|[(|])([|)]|$)/.test(source) ? EVERY_TOOL : source;
}

const SHORTHANDS: Record<string, string> = { '\\w': '[A-Za-z0-9_]', '\\d': '[0-9]', '\\s': ' ' };

/** Prints a regex without the syntax that grep lacks. The result matches all that the original does, and little more. */
function widen(node: AST.Pattern | AST.Element): string {
  switch (node.type) {
    case 'Pattern':
    case 'Group':
    case 'CapturingGroup': {
      const opening = node.raw.slice(0, (node.alternatives[0]?.start ?? 0) - node.start);
      const all = node.alternatives.map(({ elements }) => elements.map(widen).join(''));
      // Apple's grep refuses an empty alternative.
      const body = all.includes('') ? `(${all.filter(Boolean).join('|') || '.'})?` : all.join('|');
      return opening ? `${opening}${body})` : body;
    }
    case 'Quantifier':
      return widen(node.element) + node.raw.slice(node.element.raw.length, node.greedy ? undefined : -1);
    case 'Assertion':
      return node.kind === 'start' || node.kind === 'end' ? node.raw : '';
    case 'CharacterSet':
      return SHORTHANDS[node.raw] ?? '.';
    case 'CharacterClass':
      return node.raw.includes('\\') ? '.' : node.raw;
    default:
      return node.raw;
  }
}

/** A step for the `run` script, which sees only a tool's present name and tries it with grep. */
export function forGrep(step: Step): Step {
  const matcher = parseMatcher(step.match);
  if (matcher.kind === 'regex') {
    const { regex } = matcher;
    const renamed = Object.keys(OLD_TOOL_NAMES).filter((name) => matches(step.match, name) && !regex.test(name));
    return {
      ...step,
      match: [`(${widen(parseRegExpLiteral(regex).pattern)})`, ...renamed.map((name) => `^${name}$`)].join('|'),
    };
  }
  if (matcher.kind !== 'names' || step.usesDialect) return step;
  return { ...step, match: matcher.names.map((name) => withAliases(name)[0]).join('|') };
}
