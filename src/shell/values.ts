import type { Command, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { basename, dirname, join } from '../support/path.js';

/** Stands for a part of a word that only running the command would tell. */
export const UNKNOWN = '\0';

/** Such a part that no other process has, as the name that `mktemp` makes up. */
export const UNIQUE = `${UNKNOWN}\x01`;

const UNIQUE_VARIABLES = ['$', 'BASHPID', 'RANDOM'];

export interface Variables {
  /** Undefined when nothing is known of it. */
  get(name: string): string | undefined;
  /** What `git rev-parse --show-toplevel` prints. */
  repository: string;
  /** What `pwd` prints. Defaults to `.`. */
  folder?: string;
  /** Matches the variables that are replaced before the shell starts, so in single quotes too. */
  filled?: RegExp;
}

export const isKnown = (text: string) => !text.includes(UNKNOWN);

function commandsOf(script: ParsedScript | undefined): Command[] {
  const only = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  const parts = only?.type === 'AndOr' ? only.commands : [only];
  return parts.every((part) => part?.type === 'Command') ? [...parts] : [];
}

/** The few substitutions by which scripts find their own folder or the project's. */
function substitute(script: ParsedScript | undefined, variables: Variables): string {
  const [first, second] = commandsOf(script);
  const words = (first?.args ?? []).map((word) => (word.type === 'Word' ? evaluate(word, variables) : UNKNOWN));
  const operand = words.at(-1) ?? UNKNOWN;
  switch (first?.name?.value) {
    case 'git':
      return words.includes('--show-toplevel') ? variables.repository : UNKNOWN;
    case 'mktemp':
    case 'uuidgen':
      return UNIQUE;
    case 'pwd':
      return variables.folder ?? '.';
    case 'dirname':
      return isKnown(operand) ? dirname(operand) : UNKNOWN;
    case 'basename':
      return words.length === 1 && isKnown(operand) ? basename(operand) : UNKNOWN;
    case 'realpath':
    case 'readlink':
    case 'cygpath':
      return operand;
    case 'cd':
      return second?.name?.value === 'pwd' && isKnown(operand) ? join(operand) : UNKNOWN;
    default:
      return UNKNOWN;
  }
}

const variableValue = (name: string, variables: Variables) =>
  UNIQUE_VARIABLES.includes(name) ? UNIQUE : variables.get(name);

function expand({ parameter, prefix, operation }: ParameterExpansionPart, variables: Variables): string {
  const value = prefix ? undefined : variableValue(parameter, variables);
  if (value === undefined) return UNKNOWN;
  if (!operation || (operation.type === 'Default' && !operation.operator.endsWith('+'))) return value;
  const isFolder = operation.type === 'Remove' && operation.operator === '%' && operation.operand.text === '/*';
  return isFolder && isKnown(value) ? dirname(value) : UNKNOWN;
}

export function evaluatePart(part: WordPart, variables: Variables): string {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.map((child) => evaluatePart(child, variables)).join('');
    case 'SimpleExpansion':
      return variableValue(part.text.slice(1), variables) ?? UNKNOWN;
    case 'ParameterExpansion':
      return expand(part, variables);
    case 'CommandExpansion':
      return substitute(part.script, variables);
    case 'SingleQuoted':
      return variables.filled
        ? part.value.replace(variables.filled, (text) => variables.get(text.replace(/\W/g, '')) ?? UNKNOWN)
        : part.value;
    case 'Literal':
    case 'AnsiCQuoted':
      return part.value;
    default:
      return UNKNOWN;
  }
}

/** What a word comes to, without running anything. */
export function evaluate(word: Word, variables: Variables): string {
  const text = word.parts?.map((part) => evaluatePart(part, variables)).join('') ?? word.value;
  return /^~(\/|$)/.test(word.text) ? (variables.get('HOME') ?? UNKNOWN) + text.slice(1) : text;
}

/** The expansions of a word that the shell splits at spaces. */
export function unquotedParts(word: Word): WordPart[] {
  return (word.parts ?? []).filter(({ type }) => /^(Simple|Parameter|Command)Expansion$/.test(type));
}
