// A line for cmd.exe, as a POSIX shell's. Only double quotes quote there, and `^` escapes.

import { forEach, literal, NOTHING, quoted, type Translation, variable, variableName } from './translation.js';

const TOKEN = /&&|\|\||\d?>&\d|\d?>>?|[&|()<\n]|(?:"[^"\n]*"?|\^.|%[^%\s]+%|[^\s"&|()<>,;])+/gs;
const ENDS = /^(&&?|\|\|?|[()\n])$/;
const COMPARISON = /^(equ|neq|lss|leq|gtr|geq|==)$/i;

function pieceOf(word: string): string {
  return word
    .replace(/"([^"]*)"?|\^(.)/gs, '$1$2')
    .split(/(%[\w()]+%|%%?(?:~\w*)?[a-z]\b)/i)
    .map((part, at) =>
      at % 2 ? variable(part.replace(/^%+(~\w*(?=\w))?|%$/g, '').replace(/^cd$/i, 'PWD')) : literal(part),
    )
    .join('');
}

/** The words after what only leads up to a command: `call`, `else`, `do`, or an `if` with its condition. */
function withoutLead(words: readonly string[]): readonly string[] {
  const [first = '', ...rest] = words;
  if (/^@?(call|else|do)$/i.test(first)) return withoutLead(rest);
  if (!/^@?if$/i.test(first)) return words;
  const [test = '', next = '', ...others] = rest.slice(rest.findIndex((word) => !/^(not|\/i)$/i.test(word)));
  if (COMPARISON.test(next)) return withoutLead(others.slice(1));
  return withoutLead(test.includes('==') ? [next, ...others] : others);
}

function commandOf([first = '', ...args]: readonly string[]): string {
  const [, name, value = ''] = (/^@?set$/i.test(first) && /^"?(\w+)=(.*?)"?$/s.exec(args.join(' '))) || [];
  if (name) return `${variableName(name)}=${quoted([pieceOf(value)])}`;
  // A switch needs no space before it, as in `rd/s/q`.
  const apart = (word: string) => (/^(rd|rmdir|del|erase)?(\/[a-z])+$/i.test(word) ? word.split(/(?=\/)/) : word);
  const words = first ? [first.replace(/^@/, ''), ...args].flatMap(apart) : [];
  const spelt = words.map((word) => (/^\d?[<>]/.test(word) ? word : quoted([pieceOf(word)])));
  return spelt.join(' ').replace(/> "nul"/gi, '> /dev/null') || NOTHING;
}

export function fromCmd(line: string): Translation {
  const tokens = line.replace(/(?<=^|[\n&])\s*@?(rem\b|::).*/gi, '').match(TOKEN) ?? [];
  const parts: string[] = [];
  let [run, isLoose, mayRepeat]: [string[], boolean, boolean] = [[], false, false];
  let loop: { name: string; values?: string[] } | undefined;
  for (const token of [...tokens, '\n']) {
    if (!ENDS.test(token)) {
      run.push(token);
      continue;
    }
    const words = withoutLead(run);
    isLoose ||= /[()]/.test(token) || /^@?if$/i.test(run[0] ?? '');
    if (/^@?for$/i.test(words[0] ?? '')) {
      mayRepeat = true;
      loop = { name: words.at(-2)?.replaceAll('%', '') || '_' };
    } else if (loop && !loop.values) loop.values = run.map(pieceOf);
    else if (words.length > 0) {
      const command = commandOf(words);
      parts.push(
        loop?.values ? forEach(loop.name, loop.values, command) : command,
        /^(&&|\|+)$/.test(token) ? token : ';',
      );
    }
    run = [];
  }
  return { code: parts.slice(0, -1).join(' '), isLoose, mayRepeat };
}
