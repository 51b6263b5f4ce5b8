// The small programs that read lines and print lines.

import { compiled, sourceOf } from '../patterns.js';
import { isKnown, Unsupported } from '../world.js';
import { asLines, inputOf, linesOf, readOptions, type Tool, UNKNOWN_RESULT, unescaped } from './tool.js';

type Options = Map<string, string[]>;

/** The first `own` operands are no files. */
function filter(letters: string, work: (input: string, options: Options, own: string[]) => string, own = 0): Tool {
  return (args, invocation) => {
    const { options, operands } = readOptions(
      args.map((arg) => (letters.includes('n:') ? arg.replace(/^-(?=\d+$)/, '-n') : arg)),
      letters,
    );
    const input = inputOf(operands.slice(own), invocation);
    return isKnown(input + args.join('')) ? work(input, options, operands) : UNKNOWN_RESULT;
  };
}

const ASCII = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));

function characters(set: string): string[] {
  return (unescaped(set).match(/\[:\w+:\]|.-.|./gs) ?? []).flatMap((token) => {
    if (token.length === 1) return token;
    if (token.length === 3) return ASCII.slice(token.charCodeAt(0), token.charCodeAt(2) + 1);
    const regex = compiled(sourceOf(`[${token}]`, 'basic'));
    return ASCII.filter((each) => regex.test(each));
  });
}

function translate(input: string, options: Options, [first = '', second = '']: string[]): string {
  const [listed, to] = [characters(first), characters(second)];
  const from = options.has('c') ? ASCII.filter((each) => !listed.includes(each)) : listed;
  const mapped = [...input].flatMap((each) => {
    const at = from.lastIndexOf(each);
    if (at < 0) return each;
    return options.has('d') ? [] : (to[at] ?? to.at(-1) ?? each);
  });
  const squeezed = options.has('s') ? (second ? to : from) : [];
  return mapped.filter((each, at) => each !== mapped[at - 1] || !squeezed.includes(each)).join('');
}

function cut(input: string, options: Options): string {
  const ranges = (options.get('f') ?? options.get('c'))?.[0]?.split(',').map((range) => range.split('-')) ?? [];
  const isChosen = (_: string, at: number) =>
    ranges.some(([from, to = from]) => at + 1 >= Number(from) && (!to || at < Number(to)));
  const mark = options.has('c') ? '' : (options.get('d')?.[0] ?? '\t');
  return asLines(
    linesOf(input).map((line) => (line.includes(mark) ? line.split(mark).filter(isChosen).join(mark) : line)),
  );
}

function part(isHead: boolean): Tool {
  return filter('n:c:', (input, options) => {
    const units = options.has('c') ? [...input] : (input.match(/[^\n]*\n|[^\n]+/g) ?? []);
    const [amount = '10'] = options.get('c') ?? options.get('n') ?? [];
    if (!/^\+?\d+$/.test(amount)) throw new Unsupported(`the amount ${amount}`);
    if (isHead) return units.slice(0, Number(amount)).join('');
    return units
      .slice(Math.max(0, amount.startsWith('+') ? Number(amount) - 1 : units.length - Number(amount)))
      .join('');
  });
}

function awk(input: string, options: Options, [program = '']: string[]): string {
  const recase = /^\s*\{\s*print to(lower|upper)\(\$0\)\s*;?\s*\}\s*$/.exec(program)?.[1];
  if (recase) return asLines(linesOf(recase === 'lower' ? input.toLowerCase() : input.toUpperCase()));
  const field = /^\s*\{\s*print \$(\d|NF)\s*;?\s*\}\s*$/.exec(program)?.[1];
  const [mark] = options.get('F') ?? [];
  if (!field || (mark && !/^\S$/.test(mark))) throw new Unsupported(`awk ${program}`);
  const fields = (line: string) => [line, ...(mark ? line.split(mark) : (line.match(/\S+/g) ?? []))];
  return asLines(linesOf(input).map((line) => fields(line).at(field === 'NF' ? -1 : Number(field)) ?? ''));
}

function count(input: string, options: Options): string {
  if (options.size !== 1) throw new Unsupported('wc with several counts');
  return `${input.match(options.has('l') ? /\n/g : options.has('w') ? /\S+/g : /./gs)?.length ?? 0}\n`;
}

const xargs: Tool = (args, invocation) => {
  const input = inputOf([], invocation);
  if (!isKnown(input)) return UNKNOWN_RESULT;
  if (args.length === 0 && !/["'\\]/.test(input)) return `${input.trim().replace(/\s+/g, ' ')}\n`;
  throw new Unsupported('xargs');
};

export const FILTERS: Record<string, Tool> = {
  awk: filter('F:', awk, 1),
  cat: (args, invocation) => {
    const text = inputOf(readOptions(args, '').operands, invocation);
    return { text, status: isKnown(text) || args.length === 0 ? 0 : undefined };
  },
  cut: filter('d:f:c:', cut),
  head: part(true),
  sort: filter('u', (input, options) =>
    asLines([...(options.has('u') ? new Set(linesOf(input)) : linesOf(input))].sort()),
  ),
  tail: part(false),
  tee: (_, invocation) => inputOf([], invocation),
  tr: filter('dsc', translate, 2),
  wc: filter('lwcm', count),
  xargs,
};
