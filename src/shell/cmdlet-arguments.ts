// How PowerShell binds a cmdlet's arguments. It takes the start of a parameter's name, in any case.

import { among } from './options.js';
import { LIST_MARK } from './translation.js';

/** The parameters of every cmdlet. One that ends in `=` takes a value. */
const COMMON =
  'WhatIf Confirm Verbose PassThru Path= LiteralPath= Filter= Include= Exclude= Encoding= Credential= ErrorAction= ErrorVariable= WarningAction= OutVariable=';
const SHORT = new Map(
  Object.entries({
    ea: 'erroraction',
    ev: 'errorvariable',
    wa: 'warningaction',
    ov: 'outvariable',
    wi: 'whatif',
    lp: 'literalpath',
    pspath: 'literalpath',
    args: 'argumentlist',
    type: 'itemtype',
  }),
);

export interface Arguments {
  /** The words, with each parameter's name in full. */
  spelt: string[];
  /** The values of these parameters. */
  named(parameters: string): string[];
  /** Whether one of these switches is on. cmd's are written as `/s`. */
  has(switches: string): boolean;
  paths: string[];
  /** The operands, less the first if that is the path. */
  rest: string[];
  /** As a POSIX program would take them. */
  options: string[];
}

/** `own` lists the cmdlet's own parameters. With `takesSlashes`, a word such as `/s` is a switch. */
export function argumentsOf(args: readonly string[], own: string, takesSlashes: boolean): Arguments {
  const parameters = `${own} ${COMMON}`.split(' ');
  const values: [parameter: string, value: string][] = [];
  const [spelt, operands, options, switches]: [string[], string[], string[], string[]] = [[], [], [], []];
  let taker: string | undefined;
  for (const word of args) {
    const [, given = '', joined] = (!taker && /^-(-?[\w-]+)(?::(.*))?$/s.exec(word)) || [];
    const start = SHORT.get(given.toLowerCase()) ?? given.toLowerCase();
    // One letter before a path is more likely a POSIX option than the start of `-Include`.
    const fits = (each: string) => each.toLowerCase().startsWith(start) && (start.length > 1 || !each.endsWith('='));
    const parameter = given ? parameters.find(fits) : undefined;
    const name = parameter?.replace('=', '');
    const value = taker ? word : parameter?.endsWith('=') && joined;
    const isOff = /^\$false$/i.test(joined ?? '');
    if (parameter?.endsWith('=')) taker = name;
    if (!isOff) spelt.push(...(name ? [`-${name}`, ...(value ? [value] : [])] : [word]));
    if (taker && value) {
      for (const each of value.split(LIST_MARK)) values.push([taker, each]);
      taker = undefined;
    } else if (name) switches.push(isOff ? '' : name);
    else if (takesSlashes && /^\/\/?([a-z]|-y|a:\S+)$/i.test(word))
      switches.push(word.toLowerCase().replace('//', '/'));
    else if (/^-(-.+|[a-zA-Z]{1,4})$/.test(word)) options.push(word);
    else if (!given && word) operands.push(word);
  }
  const named = (names: string) => values.flatMap(([name, value]) => (among(names, name) ? value : []));
  const has = (names: string) => switches.some((name) => among(names, name));
  const byName = named('Path LiteralPath FilePath');
  const paths = byName.length > 0 ? byName : (operands.shift()?.split(LIST_MARK) ?? []);
  return {
    spelt: spelt.flatMap((each) => each.split(LIST_MARK)),
    named,
    has,
    paths,
    rest: operands.flatMap((each) => each.split(LIST_MARK)),
    options: has('Recurse /s') ? ['-r', ...options] : options,
  };
}
