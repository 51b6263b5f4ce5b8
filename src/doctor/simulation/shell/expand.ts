// Turns words into texts, patterns and arguments.

import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { expandBraces } from '../../../shell/braces.js';
import { escapeRegex } from '../../../support/text.js';
import { compiled, sourceOf, wholeGlob } from '../patterns.js';
import { bounded, isKnown, UNKNOWN, Unsupported } from '../world.js';
import { calculate, numberOf } from './arithmetic.js';
import { Jump, type Shell, until } from './state.js';

/** Only an `expanded` piece is split, and a `gap` stands between two elements of an array. */
interface Piece {
  text: string;
  kind: 'quoted' | 'literal' | 'expanded' | 'gap';
}

type Parameter = Pick<ParameterExpansionPart, 'parameter'> & Partial<ParameterExpansionPart>;

const quoted = (text: string): Piece => ({ text, kind: 'quoted' });

function literal(text: string): Piece[] {
  return (text.match(/\\.|[^\\]+|\\/gs) ?? []).flatMap((each): Piece | [] => {
    if (each === '\\\n') return [];
    return each.startsWith('\\') ? quoted(each.slice(-1)) : { text: each, kind: 'literal' };
  });
}

export function captured(script: ParsedScript | undefined, shell: Shell): string {
  if (!script) throw new Unsupported('a substitution that does not parse');
  let text = '';
  const inner = shell.subshell({ stdout: (printed) => (text += printed.text) });
  inner.options.delete('errexit');
  inner.isPlaceFixed ||= script.source !== undefined;
  shell.substituted = until('exit', () => shell.run(script, inner));
  return text;
}

function withoutAffix(text: string, operator: string, pattern: string): string {
  const regex = wholeGlob(pattern);
  for (let step = 0; step <= text.length; step++) {
    const length = operator.length === 1 ? step : text.length - step;
    const at = operator.startsWith('#') ? length : text.length - length;
    const [start, end] = [text.slice(0, at), text.slice(at)];
    if (regex.test(operator.startsWith('#') ? start : end)) return operator.startsWith('#') ? end : start;
  }
  return text;
}

function slice<T extends string | string[]>(whole: T, offset: Word, length: Word | undefined, shell: Shell) {
  const [from, amount] = [offset, length].map((word) => word && numberOf(textOf(word, shell), shell));
  if (Number.isNaN(from) || Number.isNaN(amount)) throw new Unsupported('an unknown offset');
  return whole.slice(from).slice(0, amount) as T;
}

function edited(text: string, operation: Parameter['operation'], shell: Shell): string {
  if (!operation || operation.type === 'Default') return text;
  if (operation.type === 'Replace') {
    const { operator } = operation;
    const source = sourceOf(patternOf(operation.pattern, shell), 'glob');
    if (!isKnown(source)) return UNKNOWN;
    const regex = compiled(
      `${operator === '/#' ? '^' : ''}${source}${operator === '/%' ? '$' : ''}`,
      operator === '//' ? 'g' : '',
    );
    return source || /[#%]/.test(operator) ? text.replace(regex, () => textOf(operation.replacement, shell)) : text;
  }
  if (!isKnown(text)) return UNKNOWN;
  if (operation.type === 'Slice') return slice(text, operation.offset, operation.length, shell);
  if (operation.type === 'Remove') {
    const pattern = patternOf(operation.operand, shell);
    return isKnown(pattern) ? withoutAffix(text, operation.operator, pattern) : UNKNOWN;
  }
  if (operation.type !== 'CaseModification') throw new Unsupported(`the expansion ${operation.operator}`);
  const recased = (part: string) => (operation.operator.startsWith(',') ? part.toLowerCase() : part.toUpperCase());
  return text.replace(operation.operator.length === 1 ? /^./ : /.+/s, recased);
}

export function keyOf(name: string, index: Word | undefined, shell: Shell): string {
  if (!index) return '0';
  const text = textOf(index, shell);
  const key = shell.associative.has(name) ? text : numberOf(text, shell);
  if (!isKnown(text) || Number.isNaN(key)) throw new Unsupported('an unknown index');
  return String(typeof key === 'number' && key < 0 ? shell.elements(name).size + key : key);
}

function parameter({ parameter: name, index, prefix, operation }: Parameter, shell: Shell, inQuotes: boolean): Piece[] {
  const all = /^[@*]$/.exec(index?.text ?? name)?.[0];
  const elements = shell.elements(prefix === '!' && !all ? (shell.get(name) ?? '') : name);
  let values = all
    ? [...(prefix === '!' ? elements.keys() : elements.values())]
    : [elements.get(keyOf(name, index, shell)) ?? []].flat();
  const kind = inQuotes ? 'quoted' : 'expanded';
  if (operation?.type === 'Default') {
    const { operator, operand } = operation;
    const isSet = operator.startsWith(':') ? values.join('') !== '' : values.length > 0;
    if (!isSet && operator.endsWith('?')) throw new Jump('exit', 1);
    if (!isSet && operator.endsWith('=')) shell.set(name, textOf(operand, shell));
    if (isSet === operator.endsWith('+'))
      return piecesOf(operand, shell).map((each) =>
        each.kind === 'gap' || each.kind === 'quoted' ? each : { ...each, kind },
      );
  } else if (!all && values.length === 0 && shell.options.has('nounset')) throw new Jump('exit', 1);
  if (prefix === '#')
    return [quoted(values.every(isKnown) ? String(all ? values.length : (values[0] ?? '').length) : UNKNOWN)];
  if (all && operation?.type === 'Slice')
    values = slice(index ? values : [shell.name, ...values], operation.offset, operation.length, shell);
  else values = (all ? values : [values[0] ?? '']).map((value) => edited(value, operation, shell));
  if (all === '*' && inQuotes) return [quoted(values.join(shell.get('IFS')?.charAt(0)))];
  return values
    .flatMap((text): Piece[] => [
      { text: ' ', kind: 'gap' },
      { text, kind },
    ])
    .slice(1);
}

function partPieces(part: WordPart, shell: Shell, inQuotes: boolean): Piece[] {
  switch (part.type) {
    case 'Literal':
      return inQuotes ? [quoted(part.value)] : literal(part.text);
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      if (/[$"'`]/.test(part.text) && part.parts)
        return part.type === 'Glob'
          ? [...literal('['), ...part.parts.flatMap((each) => partPieces(each, shell, false)), ...literal(']')]
          : unsupported(part);
      return literal(part.text);
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [quoted(part.value)];
    case 'DoubleQuoted': {
      const pieces = part.parts.flatMap((each) => partPieces(each, shell, true));
      return pieces.length > 0 || part.text.includes('@') ? pieces : [quoted('')];
    }
    case 'SimpleExpansion':
      return parameter({ parameter: part.text.slice(1) }, shell, inQuotes);
    case 'ParameterExpansion':
      return parameter(part, shell, inQuotes);
    case 'CommandExpansion':
      return [{ text: captured(part.script, shell).replace(/\n+$/, ''), kind: inQuotes ? 'quoted' : 'expanded' }];
    case 'ArithmeticExpansion':
      return [quoted(String(calculate(part.expression, shell, (word) => textOf(word, shell))).replace('NaN', UNKNOWN))];
    default:
      return unsupported(part);
  }
}

function unsupported({ text }: WordPart): never {
  throw new Unsupported(text);
}

type Text = Pick<Word, 'text' | 'parts'>;

function piecesOf({ text, parts }: Text, shell: Shell): Piece[] {
  const pieces = parts ? parts.flatMap((part) => partPieces(part, shell, false)) : literal(text);
  bounded(joined(pieces));
  return pieces;
}

function withHome(pieces: Piece[], shell: Shell): Piece[] {
  const [first, ...rest] = pieces;
  if (first?.kind !== 'literal' || !/^~(\/|$)/.test(first.text)) return pieces;
  return [quoted(shell.get('HOME') ?? UNKNOWN), { ...first, text: first.text.slice(1) }, ...rest];
}

const joined = (pieces: Piece[]) => pieces.map(({ text }) => text).join('');

export const textOf = (word: Text, shell: Shell) => joined(withHome(piecesOf(word, shell), shell));

export const documentOf = ({ text, parts }: Text, shell: Shell) =>
  parts
    ? joined(parts.flatMap((part) => partPieces(part, shell, true)))
    : text.replace(/\\([$`\\])|\\\n/g, (_, sign = '') => sign);

/** A glob or a regex, in which what was quoted stands for itself. */
export function patternOf(word: Text, shell: Shell): string {
  return piecesOf(word, shell)
    .map(({ text, kind }) => (kind === 'quoted' ? text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : text))
    .join('');
}

/** Matches what stands between two fields. */
export function separatorOf(shell: Shell): RegExp {
  const signs = shell.get('IFS') ?? ' \t\n';
  const [blank, other] = [/\S/g, /\s/g].map((dropped) => `[${escapeRegex(signs.replace(dropped, ''))}]`);
  return new RegExp(`${blank}*${other}${blank}*|${blank}+`, 'g');
}

export function fieldsOf(word: Word, shell: Shell): string[] {
  if (word.parts?.some(({ type }) => type === 'BraceExpansion')) {
    if (/[$"'`*?\\]/.test(word.text)) throw new Unsupported(word.text);
    return expandBraces(word.text);
  }
  const fields: string[] = [];
  let field: string | undefined;
  const add = (text: string, isGlob: boolean) => {
    // Which files a wildcard names is not known.
    field = (field ?? '') + (isGlob && !shell.options.has('noglob') ? text.replace(/[*?]/g, UNKNOWN) : text);
  };
  const end = () => {
    if (field !== undefined) fields.push(field);
    field = undefined;
  };
  for (const { text, kind } of withHome(piecesOf(word, shell), shell)) {
    if (kind === 'gap') end();
    else if (kind !== 'expanded') add(text, kind === 'literal');
    else
      for (const [at, each] of text.split(new RegExp(`(${separatorOf(shell).source})`)).entries()) {
        const isSeparator = at % 2 === 1;
        if (isSeparator ? each.trim() : each) add(isSeparator ? '' : each, true);
        if (isSeparator) end();
      }
  }
  end();
  return fields;
}
