// The text that a command prints, where its own words show it.

import type { Redirection } from 'unbash';
import { among, operandsOf } from './options.js';
import { programOf } from './wrappers.js';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', '0': '\n', '\\': '\\' };
const CONVERSION = /%%|%[-\d.]*[a-z]/g;

const unescaped = (text: string) => text.replace(/\\([nt0\\])/g, (_, letter: string) => ESCAPES[letter] ?? '');

/** A command's here-document or here-string. */
export function givenText(redirects: readonly Redirection[]): string | undefined {
  const given = redirects.findLast(({ type }) => type !== 'Redirect');
  if (given?.type !== 'HereDoc') return given?.target?.value;
  // The outer shell takes these backslashes out of a heredoc whose delimiter is not quoted.
  return given.delimiter?.quoted ? given.body.text : given.body.text.replace(/\\([$`\\])/g, '$1');
}

/** `printf` uses its format again for as long as it has values. */
function formatted([format = '', ...values]: readonly string[]): string {
  let [text, at] = ['', 0];
  do text += unescaped(format).replace(CONVERSION, (mark) => (mark === '%%' ? '%' : (values[at++] ?? '')));
  while (at > 0 && at < values.length);
  return text;
}

export function printedBy(words: readonly string[], stdin: string | undefined): string | undefined {
  const [program, args] = [programOf(words), words.slice(1)];
  if (program === 'printf') return formatted(args[0] === '--' ? args.slice(1) : args);
  if (program === 'tee' || (program === 'cat' && operandsOf(args).length === 0)) return stdin;
  if (program !== 'echo') return undefined;
  const first = args.findIndex((word) => !/^-[neE]+$/.test(word));
  // Some shells read escapes without being asked to.
  return `${unescaped(first < 0 ? '' : args.slice(first).join(' '))}\n`;
}

const FILTERS = 'cat sort uniq tac shuf head tail grep egrep fgrep rg sed awk cut tr envsubst';

/** The same, but a filter may let all of its input through. */
export function mayPrint(words: readonly string[], stdin: string | undefined): string | undefined {
  return among(FILTERS, programOf(words)) ? stdin : printedBy(words, stdin);
}
