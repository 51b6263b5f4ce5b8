import { compiled, matchesIn, type Syntax, sourceOf } from '../patterns.js';
import { isKnown, UNKNOWN } from '../world.js';
import { asLines, inputOf, linesOf, readOptions, type Tool } from './tool.js';

const SYNTAXES: Record<string, Syntax> = { F: 'fixed', E: 'extended', P: 'perl' };
const LONG_OPTIONS: Record<string, string> = {
  '--count': '-c',
  '--extended-regexp': '-E',
  '--fixed-strings': '-F',
  '--ignore-case': '-i',
  '--invert-match': '-v',
  '--only-matching': '-o',
  '--perl-regexp': '-P',
  '--quiet': '-q',
  '--silent': '-q',
  '--word-regexp': '-w',
};
/** These choose files or colours, and change nothing for stdin. */
const IDLE = /^--(include=|exclude(-dir)?=|colou?r=(never|auto)$)/;

export const grep: Tool = (args, invocation) => {
  const short = args.map((arg, at) => (/^(-e|--)$/.test(args[at - 1] ?? '') ? arg : (LONG_OPTIONS[arg] ?? arg)));
  const { options, operands } = readOptions(
    short.filter((arg) => !IDLE.test(arg)),
    'EPFqivoxwcnsahrRlIe:m:',
  );
  const has = (letter: string) => options.has(letter);
  const patterns = (options.get('e') ?? operands.splice(0, 1)).flatMap((each) => each.split('\n'));
  const input = inputOf(operands, invocation);
  if (!isKnown(input + patterns.join('')) || operands.length > 1 || ['r', 'R', 'l'].some(has))
    return { text: has('q') ? '' : `${UNKNOWN}\n`, status: undefined };
  const syntax = SYNTAXES[Object.keys(SYNTAXES).find(has) ?? ''] ?? 'basic';
  const source = patterns.map((pattern) => sourceOf(pattern, syntax)).join('|');
  const bounded = has('x') ? `^(?:${source})$` : has('w') ? `(?<!\\w)(?:${source})(?!\\w)` : source;
  const regex = compiled(bounded, has('i') ? 'i' : '');
  const lines = linesOf(input);
  const selected = lines
    .map((line, at) => ({ line, prefix: has('n') ? `${at + 1}:` : '' }))
    .filter(({ line }) => regex.test(line) !== has('v'))
    .slice(0, Number(options.get('m')?.[0] ?? lines.length));
  const status = selected.length > 0 ? 0 : 1;
  const { world, place } = invocation;
  world.tested({
    subject: lines.join('\n'),
    pattern: patterns.join('\n'),
    isMatch: (status === 0) !== has('v'),
    place,
  });
  if (has('q')) return { text: '', status };
  if (has('c')) return { text: `${selected.length}\n`, status };
  const shown = (line: string) =>
    has('o') ? [...matchesIn(line, regex, syntax)].flatMap(([text]) => text || []) : [line];
  return { text: asLines(selected.flatMap(({ line, prefix }) => shown(line).map((text) => prefix + text))), status };
};
