// What a call of a shell function does. The function may be in a file that the script sources.

import type { Call } from '../../../shell/trace.js';
import { UNKNOWN } from '../../../shell/values.js';
import type { Code, Print } from './code.js';
import { looksLikeProse, pathFrom } from './shell.js';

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

/** Whether a call makes its function print prose, and not JSON or a computed value. */
function printsProse({ values: [name, first = ''] }: Call, all: readonly Code[]): boolean {
  const { home, certain = [] } = bodyOf(name, all) ?? {};
  return certain.some(({ start, end, values }) => {
    const print = home?.prints.find((each) => each.start === start && each.stream === 'stdout');
    if (!home || !print || values.includes('-v')) return false;
    return looksLikeProse(PRINTS_ARGUMENT.test(home.text.slice(start, end)) ? first : print.words);
  });
}

/** The calls of functions that put words on the hook's stdout, each as a print. */
export function proseByFunctions({ trace }: Code, all: readonly Code[]): Print[] {
  if (!trace) return [];
  return trace.calls
    .filter((call) => call.output === 'stdout' && !call.inFunction && printsProse(call, all))
    .map((call) => {
      const { conditions, start, end } = call;
      return {
        stream: 'stdout',
        isProse: true,
        words: UNKNOWN,
        conditions,
        start,
        end,
        leadsTo: pathFrom(call, trace),
      };
    });
}
