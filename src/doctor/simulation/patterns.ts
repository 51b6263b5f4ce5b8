// The regexes of grep, sed and bash, and the shell's globs, as JavaScript's.

import { escapeRegex } from '../../support/text.js';
import { Unsupported } from './world.js';

export type Syntax = 'basic' | 'extended' | 'perl' | 'fixed' | 'glob';

const CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  xdigit: '0-9a-fA-F',
};
const ESCAPES: Record<string, string> = { '<': '\\b(?=\\w)', '>': '\\b(?<=\\w)', '`': '^', "'": '$' };
const POSIX_TOKEN = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?\{\d*,?\d*\\?\}|\\.|./gs;

function named(name: string): string {
  if (!CLASSES[name]) throw new Unsupported(`the class ${name}`);
  return CLASSES[name];
}

/** In POSIX, a backslash between brackets stands for itself. */
function bracket(token: string): string {
  if (/^\[(:\w+:|\^?)\]$/.test(token)) throw new Unsupported(`the brackets ${token}`);
  return `[${token.slice(1, -1).replace(/\[:(\w+):\]|[\\\][]/g, (text, name) => (name ? named(name) : `\\${text}`))}]`;
}

/** A basic regex's token, as an extended regex writes it. */
function extendedToken(token: string, at: number, tokens: string[]): string {
  const isFirst = at === 0 || /^\\[(|]$/.test(tokens[at - 1] ?? '');
  if (token === '^') return isFirst ? token : '\\^';
  if (token === '$') return /^(\\[)|])?$/.test(tokens[at + 1] ?? '') ? token : '\\$';
  if (token === '*') return isFirst || (at === 1 && tokens[0] === '^') ? '\\*' : token;
  if (/^\\[(){}|+?]/.test(token)) return token.replaceAll('\\', '');
  return /^[(){}|+?]/.test(token) ? `\\${token}` : token;
}

function posix(pattern: string, isBasic: boolean): string {
  const tokens: string[] = pattern.match(POSIX_TOKEN) ?? [];
  return (isBasic ? tokens.map(extendedToken) : tokens)
    .map((token, at, all) => {
      // Programs differ in what they make of `(?:` and `.*?`.
      if (/^[*+?]$/.test(token) && /^[(*+?]$/.test(all[at - 1] ?? '')) throw new Unsupported(`the regex ${pattern}`);
      if (/^\[./s.test(token)) return bracket(token);
      if (!/^\\.$/s.test(token)) return token.replace(/^\{,/, '{0,');
      return /[sSwWbB1-9]/.test(token) ? token : (ESCAPES[token.slice(1)] ?? escapeRegex(token.slice(1)));
    })
    .join('');
}

function perl(pattern: string): string {
  if (/\\[QEAZzhHRpPGXe]/.test(pattern.replaceAll('\\\\', ''))) throw new Unsupported(`the regex ${pattern}`);
  return pattern.replace(/\[:(\w+):\]/g, (_, name) => named(name)).replace(/^(.*)\\K/s, '(?<=$1)');
}

function glob(pattern: string): string {
  return pattern.replace(/\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])+\]|[?*+@!]\(|\\.|./gs, (token) => {
    if (/^[^\\]\($/.test(token)) throw new Unsupported('an extended glob');
    if (/^\[./s.test(token)) return bracket(token.replace(/^\[!/, '[^').replace(/\\(.)/gs, '$1'));
    return token === '*' ? '.*' : token === '?' ? '.' : escapeRegex(token.slice(-1));
  });
}

export function sourceOf(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return escapeRegex(pattern);
  if (syntax === 'glob') return glob(pattern);
  return syntax === 'perl' ? perl(pattern) : posix(pattern, syntax === 'basic');
}

export function compiled(source: string, flags = ''): RegExp {
  const ignoresCase = source.startsWith('(?i)');
  try {
    return new RegExp(ignoresCase ? source.slice(4) : source, `s${ignoresCase ? 'i' : flags}`);
  } catch {
    throw new Unsupported(`the regex ${source}`);
  }
}

export const wholeGlob = (pattern: string, flags = '') => compiled(`^(?:${glob(pattern)})$`, flags);

/** Each match in a text. Of the alternatives that match at one place, POSIX takes the longest, and Perl the first. */
export function* matchesIn(text: string, { source, flags }: RegExp, syntax: Syntax): Generator<RegExpExecArray> {
  const regex = new RegExp(source, `${flags}g`);
  const longer = ({ index, 0: found }: RegExpExecArray) => {
    const sticky = new RegExp(`(?:${source})(?<=.{${index + found.length + 1}})`, `${flags}y`);
    sticky.lastIndex = index;
    return sticky.exec(text);
  };
  let end = -1;
  for (let match = regex.exec(text); match; match = regex.exec(text)) {
    if (syntax !== 'perl' && source.includes('|'))
      for (let next = longer(match); next; next = longer(next)) match = next;
    if (match[0] || match.index !== end) yield match;
    end = match.index + match[0].length;
    regex.lastIndex = match[0] ? end : end + 1;
  }
}
