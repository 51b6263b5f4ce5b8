import { basename } from 'node:path';
import type { Trace } from '../../../shell/trace.js';

export type Language = 'shell' | 'python' | 'javascript' | 'other';

export interface Exit {
  /** Undefined when it is computed. */
  code: number | undefined;
  start: number;
}

export interface Print {
  stream: 'stdout' | 'stderr';
  /** It prints words, and not JSON or something computed. */
  isProse: boolean;
  start: number;
  end: number;
  /** Whether a later place is in the same block or one inside it, so that one run can pass both. */
  leadsTo(offset: number): boolean;
}

export interface FileUse {
  action: 'reads' | 'appends to' | 'overwrites' | 'deletes';
  /** As much of the path as is known. The file's name always is. */
  path: string;
  start: number;
}

export interface Import {
  name: string;
  start: number;
  /** The local file that it loads. */
  path?: string;
  /** Why it will fail. */
  problem?: { text: string; certain: boolean };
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
  exits: Exit[];
  prints: Print[];
  /** Environment variables that it reads. */
  variables: Trace['inherited'];
  uses: FileUse[];
  imports: Import[];
}

/** A sign that code reads its stdin, in any of the languages. */
export const READS_STDIN = /stdin|STDIN|Stdin|\bjq\b|\bcat\b|\bread\b|readFileSync\(0|\binput\(|open\(0|ARGF|<>/;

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
  if (/\.[cm]?[jt]s$/.test(path)) return 'javascript';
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
