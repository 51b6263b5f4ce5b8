// What the models of programs share.

import { resolve } from '../../../support/path.js';
import { isKnown, type Place, type Process, UNKNOWN, Unsupported, type World } from '../world.js';

export interface Invocation {
  process: Process;
  world: World;
  place: Place;
}

/** What a program prints, and its exit status, which is 0 for a plain text and undefined where it cannot be known. */
export type Result = string | { text: string; status: number | undefined };

export type Tool = (args: string[], invocation: Invocation) => Result;

export const UNKNOWN_RESULT = { text: `${UNKNOWN}\n`, status: undefined };

/** Reads the short options in `letters`, where a colon follows each that takes a value. Any other is not followed. */
export function readOptions(args: readonly string[], letters: string) {
  const options = new Map<string, string[]>();
  const operands: string[] = [];
  const rest = [...args];
  for (let arg = rest.shift(); arg !== undefined; arg = rest.shift()) {
    if (arg === '--') operands.push(...rest.splice(0));
    else if (!/^-./.test(arg)) operands.push(arg);
    else
      for (let at = 1; at < arg.length; at++) {
        const letter = arg.charAt(at);
        if (!letters.includes(letter)) throw new Unsupported(`the option ${arg}`);
        const takesValue = letters.includes(`${letter}:`);
        options.set(letter, [
          ...(options.get(letter) ?? []),
          takesValue ? arg.slice(at + 1) || (rest.shift() ?? '') : '',
        ]);
        if (takesValue) break;
      }
  }
  return { options, operands };
}

export function drained({ stdin }: Process): string {
  const { text } = stdin;
  stdin.text = '';
  return text;
}

/** The text of these files, or of stdin. */
export function inputOf(files: readonly string[], { process, world }: Invocation): string {
  const read = (file: string) => {
    if (file === '-' || file === '/dev/stdin') return drained(process);
    if (file === '/dev/null') return '';
    return (isKnown(file) ? world.file(resolve(process.cwd, file)) : undefined) ?? UNKNOWN;
  };
  return (files.length > 0 ? files : ['-']).map(read).join('');
}

export const linesOf = (text: string) => (text ? text.replace(/\n$/, '').split('\n') : []);

export const asLines = (lines: readonly string[]) => lines.map((line) => `${line}\n`).join('');

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v', e: '\x1b' };

export function unescaped(text: string): string {
  return text.replace(/\\(0?[0-7]{1,3}|x[\da-fA-F]{1,2}|[ntrabfve\\])/g, (_, code: string) => {
    if (!/^[\dx]/.test(code)) return ESCAPES[code] ?? code;
    return String.fromCharCode(code.startsWith('x') ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8));
  });
}
