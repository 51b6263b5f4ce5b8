import { basename } from 'node:path';
import type { Trace } from '../../../shell/trace.js';
import type { Disk } from '../../disk.js';
import type { Flow } from '../program/flow.js';
import type { Module } from '../program/values.js';

export type Language = 'shell' | 'python' | 'javascript' | 'other';

export interface Exit {
  /** Undefined when it is computed. */
  code: number | undefined;
  start: number;
  /** It is reached only after an error of the hook's own. */
  inHandler?: boolean;
  /** The code is not written here: it was chosen among several, or is that of an exception. */
  isIndirect?: boolean;
  /** A handler catches it, and does not pass its code on. */
  isCaught?: boolean;
}

export interface Print {
  stream: 'stdout' | 'stderr';
  /** It prints words, and not JSON or something computed. */
  isProse: boolean;
  /** As much as is known of what it prints. */
  words: string;
  /** The text of the tests that decide whether it runs. */
  conditions: string;
  inHandler?: boolean;
  start: number;
  end: number;
  /** Whether a later place is in the same block or one inside it, so that one run can pass both. */
  leadsTo(offset: number): boolean;
}

export interface ReplyField {
  start: number;
  /** Where it is one word, a boolean or null. */
  value?: string | boolean | null;
  /** As much as is known of a text. */
  words: string;
  /** It is added afterwards, so perhaps not always. */
  isOptional?: boolean;
}

/** An object that is printed as JSON, or the `hookSpecificOutput` of one. */
export interface Reply {
  start: number;
  fields: Map<string, ReplyField>;
  /** The key that it is the value of, in `parent`. */
  under?: string;
  parent?: Reply;
  /** Undefined when it cannot be told whether it is printed. */
  print?: Print;
  /** It may have other fields too. */
  isOpen?: boolean;
  /** It is printed in the language's own notation, or with keys that lack their double quotes. */
  isNotJson?: boolean;
}

/** A read of a field of the JSON on stdin. */
export interface FieldRead {
  path: string[];
  start: number;
  /** Something else is tried in its place. */
  hasAlternative: boolean;
}

export interface VariableRead {
  name: string;
  start: number;
  fallback?: 'constant' | 'computed';
  /** The code asks whether it is set. */
  isTested: boolean;
}

/** A program that the code starts. */
export interface Run {
  words: string[];
  start: number;
  /** It is started in a temporary folder. */
  isElsewhere?: boolean;
}

/** A pause that is in no branch, and that the hook waits for. */
export interface Sleep {
  seconds: number;
  start: number;
}

export interface FileUse {
  action: 'reads' | 'appends to' | 'overwrites' | 'deletes';
  /** As much of the path as is known. The file's name always is. */
  path: string;
  start: number;
  /** The environment variables that decide whether it happens. */
  needs?: string[];
  /** It is inside a test or a `try`. */
  isTried?: boolean;
}

export interface Import {
  name: string;
  start: number;
  /** The local file that it loads. */
  path?: string;
  /** Why it will fail. It is not `certain` when that depends on what is installed. `path` is a file that is missing. */
  problem?: { text: string; certain: boolean; path?: string; fix?: string };
}

/** Code as a module, and the program that it is a part of. */
export interface Program {
  module: Module;
  flow: Flow;
}

/** What reading a script or an inline command tells, in the same terms for every language. */
export interface Code {
  /** Undefined for a hook's own command. */
  file: string | undefined;
  language: Language;
  text: string;
  /** The text with its comments turned into spaces. */
  bare: string;
  trace?: Trace;
  /** Of Python, JavaScript and TypeScript. */
  program?: Program;
  /** Of Python, JavaScript and TypeScript. What is known of such code may then be a part only. */
  parseError?: { message: string; start: number };
  exits: Exit[];
  prints: Print[];
  replies: Reply[];
  reads: FieldRead[];
  /** Every key that it may look up, in its input or elsewhere. */
  keys: ReadonlySet<string>;
  variables: VariableRead[];
  uses: FileUse[];
  runs: Run[];
  sleeps: Sleep[];
  imports: Import[];
}

/** Beyond this a script is a bundle, of which the heuristics would make nothing. */
export const SOURCE_LIMIT = 200_000;

export const isOversized = (file: string, disk: Disk) => (disk.stat(file)?.size ?? 0) > SOURCE_LIMIT;
export const sourceText = (file: string, disk: Disk) => (isOversized(file, disk) ? undefined : disk.text(file));

/** The words that code has after a dot or a quote, for the languages in which a lookup cannot be told from the rest. */
export const keysInText = (bare: string) => new Set(bare.match(/(?<=[."'])\w+/g));

/** A sign that code reads its stdin, in any of the languages. */
export const READS_STDIN =
  /stdin|STDIN|Stdin|\bjq\b|\bcat\b|\bread\b|readFileSync\(0|\binput\(|open\(0|ARGF|<>|Console\]::In|\$input\b/;

export const TEMPORARY_FOLDER = /^\/(private\/|var\/)?tmp\b|\b(tmpdir|gettempdir|mkdtemp|mktemp|TMPDIR)/;

export const TERMINAL = '/dev/tty';

export const blanked = (text: string) => text.replace(/[^\n]/g, ' ');

/** The program and arguments on a script's first line. */
export function shebangOf(text: string): string[] | undefined {
  return /^#![ \t]*(\S.*)/.exec(text)?.[1]?.trim().split(/\s+/);
}

/** The program that a shebang runs, looking through `env`. */
export function shebangProgram([first = '', ...rest]: readonly string[]): string {
  return basename(first) === 'env' ? (rest.find((word) => !/^-|=/.test(word)) ?? first) : first;
}

export function languageOfProgram(program: string): Language | undefined {
  const name = basename(program);
  if (/^(sh|bash|dash|source|\.)$/.test(name)) return 'shell';
  if (/^python[\d.]*$/.test(name)) return 'python';
  return /^(node|nodejs|bun|deno|tsx|ts-node)$/.test(name) ? 'javascript' : undefined;
}

/** A script's own language: by its shebang, or else by its name. */
export function languageOf(path: string, text: string): Language {
  const shebang = shebangOf(text);
  const declared = shebang && languageOfProgram(shebangProgram(shebang));
  if (/\.py$/.test(path)) return declared === 'shell' && /\bexec\b/.test(text.slice(0, 200)) ? 'other' : 'python';
  if (/\.[cm]?[jt]sx?$/.test(path)) return 'javascript';
  if (shebang) return declared ?? (shebang.includes('uv') ? 'python' : 'other');
  return /\.(sh|bash)$/.test(path) ? 'shell' : 'other';
}

/** The lines that end at the one holding this offset. */
export function linesUpTo(text: string, offset: number, amount: number): string {
  const end = text.indexOf('\n', offset);
  const from = Math.max(0, offset - 2000);
  return text
    .slice(from, end < 0 ? undefined : end)
    .split('\n')
    .slice(-amount)
    .join('\n');
}
