import type { Call, Trace } from '../../../shell/trace.js';
import { basename } from '../../../support/path.js';
import { isWindows } from '../../../support/system.js';
import type { Disk } from '../../disk.js';
import type { Flow } from '../program/flow.js';
import type { Module } from '../program/values.js';

export type Language = 'shell' | 'python' | 'javascript' | 'other';

export interface Span {
  start: number;
  end: number;
}

export const contains = ({ start, end }: Span, offset: number) => start <= offset && offset < end;

/** Where in the code something is. */
interface Position {
  start: number;
  /** The innermost block around it. Undefined at the top level. */
  branch?: Span;
  /** Names the function that holds it. */
  inFunction?: string;
}

export interface Exit extends Position {
  /** Undefined when the exit code is computed. */
  code: number | undefined;
  /** The exit is reached only after an error in the hook itself. */
  inHandler?: boolean;
  /** The exit code is not written here: it is one of several, or comes from an exception. */
  isIndirect?: boolean;
  /** A handler catches the exit, and does not pass its code on. */
  isCaught?: boolean;
}

export interface Print extends Position {
  stream: 'stdout' | 'stderr';
  /** The output is prose, and not JSON or a computed value. */
  isProse: boolean;
  /** The known part of the printed text. */
  words: string;
  /** The text of the tests that decide whether the print runs. */
  conditions: string;
  inHandler?: boolean;
  /** It is in a function whose caller captures the output, or that nothing here calls. */
  isCaptured?: boolean;
  /** It prints what its function is given, so each call of that function counts as a print too. */
  isInLogger?: boolean;
  end: number;
  /** Whether a later place is in the same block or one inside it, so that one run can pass both. */
  leadsTo(offset: number): boolean;
}

export interface ReplyField {
  start: number;
  /** Set when the value is one word, a boolean or null. */
  value?: string | boolean | null;
  /** The known part of a text value. */
  words: string;
  /** The field is added later, and so perhaps not on every run. */
  isOptional?: boolean;
}

/** An object that is printed as JSON, or the `hookSpecificOutput` of one. */
export interface Reply {
  start: number;
  fields: Map<string, ReplyField>;
  /** The key under which `parent` holds this object. */
  under?: string;
  parent?: Reply;
  /** Undefined when it is unknown whether the object is printed. */
  print?: Print;
  /** The object may have other fields too. */
  isOpen?: boolean;
  /** The object is printed in the language's own notation, or with keys that lack their double quotes. */
  isNotJson?: boolean;
}

/** A read of a field of the JSON on stdin. */
export interface FieldRead {
  path: string[];
  start: number;
  /** The other fields that the code takes in this one's place. */
  alternatives: string[][];
  /** Without the field, the code computes the value in another way. */
  hasFallback?: boolean;
  /** The code searches the text of the input for the key, which may so be at any depth. */
  isSearch?: boolean;
}

export interface VariableRead {
  name: string;
  start: number;
  fallback?: 'constant' | 'computed';
  /** The code tests whether the variable is set. */
  isTested: boolean;
}

/** A program that the code starts. */
export interface ProgramRun {
  words: string[];
  start: number;
  /** The program is started in a temporary folder. */
  isElsewhere?: boolean;
}

/** A pause that is in no branch, and that the hook waits for. */
export interface Sleep {
  seconds: number;
  start: number;
}

export interface FileUse {
  action: 'reads' | 'appends to' | 'overwrites' | 'deletes';
  /** The known part of the path, which always includes the file's name. */
  path: string;
  /** The whole path, where a program spells it out. */
  written?: string;
  start: number;
  /** The environment variables that decide whether the file is used. */
  needs?: string[];
  /** The use is inside a test or a `try`. */
  isTried?: boolean;
}

export interface Import {
  name: string;
  start: number;
  /** The local file that the import loads. */
  path?: string;
  /**
   * Why the import will fail. The problem is not `certain` when that depends on what is installed. `path` is a file
   * that is missing.
   */
  problem?: { text: string; certain: boolean; path?: string; fix?: string };
}

/** Code as a module, and the program that it is a part of. */
export interface Program {
  module: Module;
  flow: Flow;
}

/** The facts read from a script or an inline command, in the same shape for every language. */
export interface Code {
  /** Undefined for a hook's own command. */
  file: string | undefined;
  language: Language;
  text: string;
  /** The text with its comments turned into spaces. */
  bare: string;
  trace?: Trace;
  /** Set for Python, JavaScript and TypeScript. */
  program?: Program;
  /** Set for Python, JavaScript or TypeScript that does not parse. The other facts may then be incomplete. */
  parseError?: { message: string; start: number };
  exits: Exit[];
  prints: Print[];
  replies: Reply[];
  reads: FieldRead[];
  /** Every key that the code may look up, in its input or elsewhere. */
  keys: ReadonlySet<string>;
  variables: VariableRead[];
  uses: FileUse[];
  runs: ProgramRun[];
  sleeps: Sleep[];
  imports: Import[];
}

export const callsOf = ({ trace }: Code) => trace?.calls ?? [];

/** A larger script is probably a bundle, which the heuristics cannot analyse. */
export const SOURCE_LIMIT = 200_000;

export const isOversized = (file: string, disk: Disk) => (disk.stat(file)?.size ?? 0) > SOURCE_LIMIT;

/** Git for Windows checks scripts out with CRLF, and its bash runs them. */
export function sourceText(file: string, disk: Disk): string | undefined {
  const text = isOversized(file, disk) ? undefined : disk.text(file);
  return isWindows ? text?.replaceAll('\r\n', '\n') : text;
}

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
  const name = basename(program).replace(/\.exe$/i, '');
  if (/^(sh|bash|dash|source|\.)$/.test(name)) return 'shell';
  if (/^(py|pythonw?[\d.]*)$/.test(name)) return 'python';
  return /^(node|nodejs|bun|deno|tsx|ts-node)$/.test(name) ? 'javascript' : undefined;
}

/** A script may look for its interpreter, and keep it in a variable such as $PYTHON. */
export function languageOfCall({ values: [program = ''], words: [first] }: Call): Language | undefined {
  const name = /^"?\$\{?_?(py|python3?|node)(_?(bin|cmd|exe|path))?\}?"?$/i.exec(first?.text ?? '')?.[1];
  return languageOfProgram(program) ?? (name ? (/^py/i.test(name) ? 'python' : 'javascript') : undefined);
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
