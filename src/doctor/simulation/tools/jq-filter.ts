// Reads the everyday part of jq's language.

import { type Json, type JsonObject, tryParseJson } from '../../../support/json.js';
import { Unsupported } from '../world.js';
import { asText, type Filter, functionCall, indexed, isTruthy, itemsOf, JqError, operate } from './jq-functions.js';

const identity: Filter = (input) => [input];
const constant =
  (value: Json): Filter =>
  () => [value];
const piped =
  (left: Filter, right: Filter): Filter =>
  (input, names) =>
    left(input, names).flatMap((value) => right(value, names));
const paired =
  (left: Filter, right: Filter, join: (a: Json, b: Json) => Json): Filter =>
  (input, names) =>
    left(input, names).flatMap((a) => right(input, names).map((b) => join(a, b)));
const chosen =
  (test: Filter, then: Filter, otherwise: Filter): Filter =>
  (input, names) =>
    test(input, names).flatMap((value) => (isTruthy(value) ? then : otherwise)(input, names));

function tried(filter: Filter): Filter {
  return (input, names) => {
    try {
      return filter(input, names);
    } catch (error) {
      if (error instanceof JqError) return [];
      throw error;
    }
  };
}

function binary(operator: string, left: Filter, right: Filter): Filter {
  const truth = piped(right, (value) => [isTruthy(value)]);
  if (operator === '|') return piped(left, right);
  if (operator === ',') return (input, names) => [...left(input, names), ...right(input, names)];
  if (operator === 'or') return chosen(left, constant(true), truth);
  if (operator === 'and') return chosen(left, truth, constant(false));
  if (operator !== '//') return paired(left, right, (a, b) => operate(operator, a, b));
  return (input, names) => {
    const values = left(input, names).filter(isTruthy);
    return values.length > 0 ? values : right(input, names);
  };
}

/** From the loosest to the tightest. */
const OPERATORS = [/^\|(?!=)/, /^,/, /^\/\/(?!=)/, /^or\b/, /^and\b/, /^([=!<>]=|[<>])/, /^\+(?!=)/];
const WITHOUT_COMMA = 2;

class Parser {
  constructor(private rest: string) {}

  private take(token: RegExp): string | undefined {
    this.rest = this.rest.replace(/^(\s|#.*)+/, '');
    const text = token.exec(this.rest)?.[0];
    this.rest = this.rest.slice(text?.length ?? 0);
    return text;
  }

  private need(token: RegExp): string {
    const text = this.take(token);
    if (text === undefined) throw new Unsupported(`jq's ${this.rest}`);
    return text;
  }

  until(end: RegExp): Filter {
    const filter = this.expression(0);
    this.need(end);
    return filter;
  }

  private expression(level: number): Filter {
    const operators = OPERATORS[level];
    if (!operators) return this.suffixed(this.term());
    let left = this.expression(level + 1);
    for (let sign = this.take(operators); sign; sign = this.take(operators))
      left = binary(sign, left, this.expression(level + 1));
    return left;
  }

  private suffixed(term: Filter): Filter {
    const sign = this.take(/^(\.[a-zA-Z_]\w*|\.?\[\]|\.?\[|\."|\?|as \$\w+)/);
    if (!sign) return term;
    if (sign === '?') return this.suffixed(tried(term));
    if (sign.endsWith('[]')) return this.suffixed(piped(term, itemsOf));
    if (sign.startsWith('as')) {
      this.need(/^\|/);
      const body = this.expression(0);
      return (input, names) => term(input, names).flatMap((value) => body(input, { ...names, [sign.slice(4)]: value }));
    }
    const key = sign.endsWith('[') ? this.until(/^\]/) : sign === '."' ? this.string() : constant(sign.slice(1));
    return this.suffixed(paired(term, key, indexed));
  }

  /** What follows an opening quote. */
  private string(format: Filter = identity): Filter {
    const [whole, text = '', end] = /^((?:\\[^(]|[^"\\])*)("|\\\()/s.exec(this.rest) ?? [];
    const value = tryParseJson(`"${text.replaceAll('\n', '\\n').replaceAll('\t', '\\t')}"`);
    if (!whole || value === undefined) throw new Unsupported(`jq's ${this.rest}`);
    this.rest = this.rest.slice(whole.length);
    if (end === '"') return constant(value);
    return paired(piped(this.until(/^\)/), format), this.string(format), (a, b) => value + asText(a) + b);
  }

  private object(before: Filter): Filter {
    if (this.take(/^\}/)) return before;
    const name = this.need(/^("|\$?\w+)/);
    const key = name === '"' ? this.string() : constant(name.replace('$', ''));
    const implied = name.startsWith('$') ? variable(name) : paired(identity, key, indexed);
    let value = this.take(/^:/) ? this.expression(WITHOUT_COMMA) : implied;
    while (this.take(/^\|/)) value = piped(value, this.expression(WITHOUT_COMMA));
    this.need(/^(,|(?=\}))/);
    const field = paired(key, value, (a, b): JsonObject => ({ [asText(a)]: b }));
    return this.object(binary('+', before, field));
  }

  private conditional(): Filter {
    const [test, then] = [this.until(/^then\b/), this.expression(0)];
    const word = this.need(/^(elif|else|end)\b/);
    return chosen(test, then, word === 'elif' ? this.conditional() : word === 'else' ? this.until(/^end\b/) : identity);
  }

  private term(): Filter {
    const token = this.need(/^((?=\.[a-zA-Z_"])|\[\]|\.\.|[.("[{]|-?\d+(\.\d+)?|[$@]?\w+)/);
    if (token === '' || token === '.') return identity;
    if (token === '..') return descendants;
    if (token === '(') return this.until(/^\)/);
    if (token === '"') return this.string();
    if (token === '{') return this.object(constant({}));
    if (token === 'if') return this.conditional();
    if (token === '[') {
      const items = this.until(/^\]/);
      return (input, names) => [items(input, names)];
    }
    if (/^[-\d[]/.test(token)) return constant(tryParseJson(token) ?? null);
    if (token.startsWith('$')) return variable(token);
    if (token.startsWith('@') && this.take(/^"/)) return this.string(functionCall(token, []));
    return functionCall(token, this.take(/^\(/) ? [this.until(/^\)/)] : []);
  }
}

const descendants = (value: Json): Json[] => [
  value,
  ...(value && typeof value === 'object' ? itemsOf(value).flatMap(descendants) : []),
];

function variable(name: string): Filter {
  return (_, names) => {
    const value = names[name.slice(1)];
    if (value === undefined) throw new Unsupported(`jq's ${name}`);
    return [value];
  };
}

export const parseFilter = (text: string) => new Parser(text).until(/^$/);
