// What a call of a shell function does. The function may be in a file that the script sources.

import type { Call } from '../../../shell/trace.js';
import type { Code, Print } from './code.js';
import { looksLikeProse, printAt, streamOf } from './shell.js';

export interface Body {
  /** The code that defines the function. */
  home: Code;
  calls: Call[];
  /** The calls that are in no branch, and that come before any conditional `return` or `exit`. */
  certain: Call[];
}

const leaves = ({ values: [name] }: Call) => name === 'return' || name === 'exit';

/** Undefined unless just one piece of the hook's code defines a function of this name. */
export function bodyOf(name: string | undefined, all: readonly Code[]): Body | undefined {
  const [home, ...others] = all.filter(({ trace }) => name && trace?.functions.has(name));
  if (!home?.trace || others.length > 0) return undefined;
  const calls = home.trace.calls.filter(({ inFunction }) => inFunction === name);
  const last = calls.findIndex(leaves);
  // The function's name is the one condition of all its calls.
  const certain = calls
    .slice(0, last < 0 ? undefined : last + 1)
    .filter(({ conditions }) => conditions.trim() === name);
  return { home, calls, certain };
}

const PRINTS_ARGUMENT = /^(echo( -\w+)?|printf +["']?%s\S*) +"?\$\{?[1*@]/;

/** The prose that a call makes its function print, as a logger does. */
function proseOf({ values: [name, ...args] }: Call, all: readonly Code[]): Pick<Print, 'stream' | 'words'>[] {
  const { home, certain = [], calls = [] } = bodyOf(name, all) ?? {};
  if (calls.some(({ values: [program] }) => program === 'exit')) return [];
  return certain.flatMap(({ start, end, values }) => {
    const print = home?.prints.find((each) => each.start === start);
    if (!home || !print || values.includes('-v')) return [];
    const source = home.text.slice(start, end);
    const isProse =
      print.stream === 'stderr' ||
      looksLikeProse(PRINTS_ARGUMENT.test(source) ? (args[0] ?? '') : print.words) ||
      /^echo -e "\$\{/.test(source);
    return isProse ? { stream: print.stream, words: [print.words, ...args].join(' ') } : [];
  });
}

/** The calls of functions that print words, each as a print. */
export function proseByFunctions({ trace }: Code, all: readonly Code[]): Print[] {
  if (!trace) return [];
  return trace.calls
    .filter((call) => streamOf(call, trace) === 'stdout')
    .flatMap((call) =>
      proseOf(call, all)
        .slice(0, 1)
        .map((prose) => ({ ...prose, isProse: true, ...printAt(call, trace) })),
    );
}
