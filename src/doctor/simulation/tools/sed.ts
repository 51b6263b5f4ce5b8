import { compiled, matchesIn, type Syntax, sourceOf } from '../patterns.js';
import { isKnown, Unsupported } from '../world.js';
import { asLines, inputOf, linesOf, readOptions, type Tool, UNKNOWN_RESULT } from './tool.js';

/** One or two addresses, and `!`. */
const SELECTION = /^[\s;]*(?<from>\d+|\$|\/(?:\\.|[^/\\])*\/)?(?:,(?<to>\d+|\$|\/(?:\\.|[^/\\])+\/))?\s*(?<not>!)?\s*/;
/** `s///`, `d`, `p`, `q` or a brace. */
const COMMAND =
  /^(?<brace>[{}])[\s;]*|^(?:(?<action>[dpq])|s(?<mark>[^\\\n])(?<pattern>(?:\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|(?!\k<mark>)[^\\[])+)\k<mark>(?<replacement>(?:\\.|(?!\k<mark>)[^\\])*)\k<mark>(?<flags>[gpiI]*))[ \t]*(?:[;\n]\s*|(?=\})|$)/s;
/** Joins all lines, so that later commands see the line ends. */
const JOINS_LINES = /^:a;\s*N;\s*\$!ba;/;

type Command = Partial<Record<string, string>>;

function commandsOf(script: string): Command[] {
  if (!script) return [];
  const selection = SELECTION.exec(script);
  const rest = script.slice(selection?.[0].length);
  const match = COMMAND.exec(rest);
  if (!match?.groups) throw new Unsupported(`sed ${script}`);
  return [{ ...selection?.groups, ...match.groups }, ...commandsOf(rest.slice(match[0].length))];
}

const control = (letter: string) => ({ n: '\n', t: '\t', r: '\r' })[letter];

function regexOf(pattern: string, syntax: Syntax, flags = ''): RegExp {
  const text = pattern.replace(/\\(x[\da-fA-F]{2}|.)/gs, (token, code: string) =>
    code.length > 1 ? String.fromCharCode(Number(`0${code}`)) : (control(code) ?? token),
  );
  return compiled(sourceOf(text, syntax), /i/i.test(flags) ? 'i' : '');
}

/** Undefined where nothing matches. */
function substituted(line: string, { pattern = '', replacement = '', flags = '', mark = '' }: Command, syntax: Syntax) {
  if (/\\[ULEul]/.test(replacement) || (mark !== '/' && pattern.includes(`\\${mark}`)))
    throw new Unsupported(`sed's ${pattern}`);
  let [text, end]: [string | undefined, number] = [undefined, 0];
  for (const match of matchesIn(line, regexOf(pattern, syntax, flags), syntax)) {
    const filled = replacement.replace(/&|\\(.)/gs, (_, sign = '0') =>
      /\d/.test(sign) ? (match[Number(sign)] ?? '') : (control(sign) ?? sign),
    );
    text = (text ?? '') + line.slice(end, match.index) + filled;
    end = match.index + match[0].length;
    if (!flags.includes('g')) break;
  }
  return text === undefined ? undefined : text + line.slice(end);
}

/** Tells whether a command is for a line. It must be asked about the lines in their order. */
function selector(amount: number, syntax: Syntax) {
  const open = new Set<Command>();
  let last = '';
  return (command: Command, line: string, number: number): boolean => {
    const isAt = (address: string) => {
      if (!address.startsWith('/')) return number === (address === '$' ? amount : Number(address));
      // An empty regex stands for the last one that was tried.
      last = address.slice(1, -1) || last;
      return regexOf(last, syntax).test(line);
    };
    const { from, to, not } = command;
    const isOpen = open.has(command);
    const isSelected = isOpen || !from || isAt(from);
    if (isOpen && to && isAt(to)) open.delete(command);
    else if (isSelected && to && !(Number(to) <= number)) open.add(command);
    return isSelected !== Boolean(not);
  };
}

export const sed: Tool = (args, invocation) => {
  if (args.some((arg) => arg.startsWith('-i'))) return { text: '', status: undefined };
  const { options, operands } = readOptions(args, 'nEre:');
  const script = (options.get('e') ?? operands.splice(0, 1)).join(';');
  const input = inputOf(operands, invocation);
  if (!isKnown(input + script)) return UNKNOWN_RESULT;
  const syntax = options.has('E') || options.has('r') ? 'extended' : 'basic';
  const lines = linesOf(input);
  const joins = JOINS_LINES.test(script);
  // N ends the script on the last line.
  const commands = joins && lines.length < 2 ? [] : commandsOf(script.replace(JOINS_LINES, ''));
  const texts = joins ? [lines.join('\n')] : lines;
  const selects = selector(texts.length, syntax);
  let hasQuit = false;
  const printed = texts.flatMap((line, at) => {
    if (hasQuit) return [];
    const early: string[] = [];
    let skippedBlocks = 0;
    for (const command of commands) {
      if (skippedBlocks > 0 || !selects(command, line, at + 1)) {
        if (command.brace) skippedBlocks += command.brace === '{' ? 1 : -1;
        continue;
      }
      if (command.brace) continue;
      if (command.action === 'd') return early;
      hasQuit = command.action === 'q';
      if (hasQuit) break;
      const changed = command.action ? line : substituted(line, command, syntax);
      line = changed ?? line;
      if (changed !== undefined && (command.action ?? command.flags)?.includes('p')) early.push(line);
    }
    return options.has('n') ? early : [...early, line];
  });
  return input.endsWith('\n') ? asLines(printed) : printed.join('\n');
};
