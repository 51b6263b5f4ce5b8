// The code that a command is given as text: by `bash -c`, `eval`, `trap` or `su -c`, or on a shell's stdin.

import { among, hasOption, skipOptions, valuesOf } from './options.js';
import type { Language } from './translation.js';
import { programOf } from './wrappers.js';

type Words = readonly string[];

const SHELL = /^(ba|da|z|k|mk|a|fi|t?c)?sh$/;
const USERS_SHELL = /^\$\{?(SHELL|BASH)\b/;
const FOREIGN_SHELL = /^(fish|t?csh|pwsh|powershell|iex|invoke-expression)$/i;
/** PowerShell's options that take a value. */
const VALUED = /^-(ex\w*|ep|w\w*|v\w*|in\w*|o\w*)$/i;

/** The language in which the code that a command runs is read. */
export function languageOf(words: Words): Language {
  if (/^cmd$/i.test(programOf(words))) return 'cmd';
  return FOREIGN_SHELL.test(programOf(words)) ? 'powershell' : 'posix';
}

/** Git Bash needs `//c`. One word is the whole line, and of several, those with a space were in quotes. */
function givenToCmd(words: Words, stdin: string | undefined): string | undefined {
  const at = words.findIndex((word, index) => index > 0 && /^(\/\w)*\/\/?[ckr]/i.test(word));
  if (at < 0) return stdin;
  const code = [words[at]?.replace(/^.*?\/[ckr]/i, '') ?? '', ...words.slice(at + 1)].filter(Boolean);
  if (code.length === 1)
    return code[0]?.replace(/^"(.*".*)"$/s, (all, inner) => (/^[^"]*\.\w+" /.test(inner) ? all : inner));
  return code.map((word) => (/^[^"&|]*\s[^"&|]*$/.test(word) ? `"${word}"` : word)).join(' ');
}

function givenToPowerShell(words: Words, stdin: string | undefined): string | undefined {
  const at = words.findIndex((word) => /^[-/]{1,2}(c|cwa|co(m|mm|mma|mman|mmand|mmandwithargs)?)$/i.test(word));
  const encoded = words.find((_, index) => /^[-/]{1,2}(e|ec|en|enc\w*)$/i.test(words[index - 1] ?? ''));
  if (at < 0 && encoded) return Buffer.from(encoded, 'base64').toString('utf16le');
  // Windows PowerShell takes its operands for a command, where pwsh takes them for a file.
  const operand = words.findIndex(
    (word, index) => index > 0 && !word.startsWith('-') && !VALUED.test(words[index - 1] ?? ''),
  );
  if (at < 0) return operand > 0 && /^powershell$/i.test(programOf(words)) ? words.slice(operand).join(' ') : stdin;
  return words[at + 1] === '-' ? stdin : words.slice(at + 1).join(' ');
}

/** Where a shell's operands begin, and whether a letter is among its options. */
function readOptions(words: Words) {
  // A shell takes no assignments before its operands, so `A=1; b` is its code.
  const operand = skipOptions(
    words.map((word) => word.replace(/^\w+=/, 'operand')),
    1,
    '-o -O --rcfile --init-file',
  );
  const has = (letter: string) => words.slice(1, operand).some((word) => /^-\w+$/.test(word) && word.includes(letter));
  return { operand, has };
}

/** What a shell's code gets as `$0`, `$1` and so on. Code on stdin keeps the shell's name as `$0`. */
export function argumentsOfCode(words: Words): Words {
  if (!SHELL.test(programOf(words))) return [];
  const { operand, has } = readOptions(words);
  return has('c') ? words.slice(operand + 1) : [programOf(words), ...words.slice(operand)];
}

function givenToShell(words: Words, stdin: string | undefined): string | undefined {
  const { operand, has } = readOptions(words);
  // With -n, a shell only checks the syntax.
  if (has('n')) return undefined;
  if (has('c')) return words[operand];
  return operand >= words.length || has('s') || /^(<\(|\/dev\/stdin$)/.test(words[operand] ?? '') ? stdin : undefined;
}

/** `words` have no wrapper left that runs a command. */
export function inlineCode(words: Words, stdin: string | undefined): string | undefined {
  const program = programOf(words);
  const args = words.slice(1);
  if (program === 'eval') return args.join(' ');
  if (/^(iex|invoke-expression)$/i.test(program)) return args.filter((word) => !/^-c\w*$/i.test(word))[0] ?? stdin;
  if (program === 'trap') return args.filter((word) => !word.startsWith('-')).slice(0, -1)[0];
  if (among('source .', program)) return args[0] === '/dev/stdin' || args[0]?.startsWith('<(') ? stdin : undefined;
  if (among('su runuser script', program)) return valuesOf(words, '-c --command')[0] ?? stdin;
  if (among('flock npx', program)) return valuesOf(words, '-c --command --call')[0];
  if (among('sudo doas', program)) return hasOption(args, '-s -i --shell --login') ? stdin : undefined;
  if (/^cmd$/i.test(program)) return givenToCmd(words, stdin);
  if (/^(pwsh|powershell)$/i.test(program)) return givenToPowerShell(words, stdin);
  return SHELL.test(program) || USERS_SHELL.test(words[0] ?? '') ? givenToShell(words, stdin) : undefined;
}
