// PowerShell's words and expressions, as the pieces of a POSIX shell's words.

import {
  ANY_VALUE,
  ARGUMENTS,
  BadSyntax,
  LIST_MARK,
  literal,
  quoted,
  repeated,
  substitution,
  variable,
} from './translation.js';

/** One piece for each item of a list. */
export type Value = string[];

export interface Statement {
  code: string;
  /** What it comes to, if it is only an expression. */
  value?: Value;
}

export const VARIABLE = /\$(?:(?:\w+:(?=\w))?(\w+|[?^$])|\{(?:\w+:)?([^}]+)\})/y;
export const TYPE = /\[[a-z](?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/iy;
export const REDIRECTION = /[\d*]?>(?:&\d|>?)/y;
const SPACE = /(?:[^\S\n]|`\r?\n|<#.*?#>|#[^\n]*)+/sy;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
/** Members that give the path which their object stands for. */
const SAME_PATH = /^(fullname|name|path|pspath|providerpath|source|tostring|trim)$/i;
const SPECIAL_FOLDERS = new Map(
  Object.entries({
    userprofile: '~',
    desktop: '~/Desktop',
    mydocuments: '~/Documents',
    applicationdata: variable('APPDATA'),
    localapplicationdata: variable('LOCALAPPDATA'),
    windows: variable('WINDIR'),
  }),
);
/** .NET's methods, with the command that does the same and how many of the arguments it takes. */
const METHODS: [RegExp, command: string, count: number][] = [
  [/\bscriptblock\]create$/i, 'iex', 1],
  [/\bdirectory\]delete$/i, 'rm -r', 1],
  [/\bfile\]delete$/i, 'rm', 1],
  [/\bfile\]((write|append)all\w+|(create|append)(text)?|openwrite)$/i, 'tee', 1],
  [/\b(file|directory)\]move$/i, 'mv', 2],
  [/\bfile\]copy$/i, 'cp', 2],
  [/\bpath\]combine$/i, 'Join-Path', 9],
];

const isLiteral = (piece: string) => !/[$/]/.test(piece);

/** The operators that make one text from others. Undefined where that text is not known. */
const TEXT_OPERATORS: Record<string, (left: Value, right: Value) => Value | undefined> = {
  f: (left, right) => left.map((text) => text.replace(/\{(\d+)\}/g, (_, at) => right[at] ?? `${ANY_VALUE}""`)),
  join: (left, [separator]) => [left.join(separator)],
  // A backslash in the regex has become a slash, and a group's number a variable.
  replace: (left, [source = '', text = '']) =>
    left.some((each) => each.includes('$')) || !isLiteral(text) || !/^[\w .-]+$/.test(source)
      ? undefined
      : left.map((each) => each.replace(new RegExp(source, 'gi'), text)),
};
const TEXT_OPERATOR = /-(f|join|replace)\b/iy;

const named = (name: string) => (/^args$/i.test(name) ? ARGUMENTS : variable(name));

export const valueFrom = ({ code, value }: Statement): Value => value ?? [substitution(code)];
/** A value that is not followed. The commands in its parts still run. */
const unknown = (parts: Value): Value => [`${parts.filter((part) => part.includes('$( ')).join('')}${ANY_VALUE}""`];

export abstract class ValueReader {
  protected at = 0;

  constructor(protected readonly text: string) {}

  /** The statements up to a closing bracket. */
  protected abstract block(close: string): Statement;

  protected abstract statement(): Statement;

  protected sees(regex: RegExp): RegExpExecArray | null {
    regex.lastIndex = this.at;
    return regex.exec(this.text);
  }

  protected take(regex: RegExp): RegExpExecArray | null {
    const found = this.sees(regex);
    this.at += found?.[0].length ?? 0;
    return found;
  }

  protected skipSpace(): void {
    this.take(SPACE);
  }

  protected skipLines(): void {
    while (this.take(SPACE) ?? this.take(/\n/y));
  }

  /** Whether a command's words, or an expression, end here. */
  protected isAtEnd(): boolean {
    this.skipSpace();
    return this.sees(/[\n;|&)}]|$/y) !== null;
  }

  /** Text with variables, subexpressions and backticks in it, for as long as `plain` takes the rest. */
  private expandable(plain: RegExp, escapes = ESCAPES): string {
    let piece = '';
    for (;;) {
      const name = this.take(VARIABLE);
      const escaped = name ? undefined : this.take(/`([^\r\n])/y)?.[1];
      if (name) piece += named(name[1] ?? name[2] ?? '');
      else if (escaped) piece += literal(escapes[escaped] ?? escaped);
      else if (this.take(/\$\(/y)) piece += valueFrom(this.block(')')).join(' ');
      else {
        const text = this.take(plain)?.[0];
        if (!text) return piece;
        piece += literal(text.replace(/^["“”]{2}$/, '"'));
      }
    }
  }

  private string(): string | undefined {
    const verbatim = this.take(/@'\s*?\n(.*?)\r?(?<=\n)'@/sy) ?? this.take(/['‘’]((?:[^'‘’]|['‘’]{2})*)['‘’]/y);
    if (verbatim) return literal(verbatim[1]?.replaceAll("''", "'").replace(/\r?\n$/, '') ?? '');
    const open = this.take(/@"\s*?(?=\n)|["“”'‘’]/y)?.[0];
    if (!open) return undefined;
    const isHere = open.startsWith('@');
    const piece = this.expandable(isHere ? /[^$`\n]+|(?!\n"@)./sy : /[^$`"“”]+|["“”]{2}|[$`]/y);
    if (/['‘’]/.test(open) || !this.take(isHere ? /\n"@/y : /["“”]/y)) throw new BadSyntax('a quote is not closed');
    return isHere ? piece.trim() : piece;
  }

  /** A table's entries become parameters, which is what they are to a command that it is splatted on. */
  private table(): Value {
    const entries: Value = [];
    for (this.skipLines(); !this.take(/\}/y); this.skipLines()) {
      if (this.take(/;/y)) continue;
      // A value may be a statement with several clauses.
      const key = this.sees(/(else|elseif|catch|finally)\s*[({[]/iy) ? 'else' : this.take(/([^=\n}]+)=\s*/y)?.[1];
      if (!key) throw new BadSyntax('a table is not closed, or has a key without a value');
      entries.push(`-${key.replace(/\W/g, '')}:${valueFrom(this.statement()).join(LIST_MARK)}`);
    }
    return entries;
  }

  private atom(): Value | undefined {
    const text = this.string();
    if (text !== undefined) return [text];
    const name = this.take(VARIABLE) ?? this.take(/@(\w+)(?![^\s;|)}])/y);
    if (name) return [/^null$/i.test(name[1] ?? '') ? '/dev/null' : named(name[1] ?? name[2] ?? '')];
    if (this.take(/[$@]?\(/y)) return valueFrom(this.block(')'));
    if (this.take(/@\{/y)) return this.table();
    // Whoever gets a block may run it any number of times.
    return this.take(/\{/y) ? [substitution(repeated(this.block('}').code))] : undefined;
  }

  /** A value with the members, the calls and the indexes that follow it. */
  private primary(type = ''): Value | undefined {
    let value = type ? [] : this.atom();
    while (value) {
      const member = this.take(/(?:\??\.|::)([a-z_]\w*)|\[[^\]\s(]*\]/iy);
      if (!member) break;
      const name = member[1] ?? '';
      const args = this.sees(/[({]/y) ? (this.atom() ?? []) : [];
      const folder = /^getfolderpath$/i.test(name) && SPECIAL_FOLDERS.get(args[0]?.toLowerCase() ?? '');
      const [, command, count] = METHODS.find(([regex]) => regex.test(type + name)) ?? [];
      const index = value[0] === ARGUMENTS && /^\[([0-8])\]$/.exec(member[0])?.[1];
      if (index) value = [`$${Number(index) + 1}""`];
      else if (folder) value = [folder];
      else if (command) value = [substitution(`${command} ${quoted(args.slice(0, count))}`), ...args.slice(count)];
      else if (!type && /^delete$/i.test(name)) value = [substitution(`rm -r ${quoted(value)}`)];
      else if (!SAME_PATH.test(name)) value = unknown([...value, ...args]);
    }
    return value;
  }

  protected expression(): Value {
    let value = this.operand();
    for (let name = this.take(TEXT_OPERATOR)?.[1]; name; name = this.take(TEXT_OPERATOR)?.[1]) {
      this.skipLines();
      const parts = [value, this.operand()] as const;
      // A result may leave out a part, whose commands run all the same.
      const hasCommands = parts.flat().some((part) => part.includes('$( '));
      value = (!hasCommands && TEXT_OPERATORS[name.toLowerCase()]?.(...parts)) || unknown(parts.flat());
    }
    return value;
  }

  /** Only lists and sums of texts are worked out. */
  private operand(): Value {
    const items: Value = [];
    let [isKnown, isSum] = [true, false];
    while (!this.isAtEnd() && !this.sees(REDIRECTION) && !this.sees(TEXT_OPERATOR)) {
      const type = this.take(TYPE)?.[0];
      if (type && !this.sees(/::/y)) continue;
      const value = this.primary(type) ?? this.take(/\d+\b/y)?.slice(0, 1);
      if (value) {
        isKnown &&= !isSum || (value.length === 1 && items.length === 1);
        items.push(...(isSum && isKnown ? [`${items.pop()}${value[0]}`] : value));
        isSum = false;
        continue;
      }
      const operator = this.take(/-?\w+|\+\+|--|./sy)?.[0] ?? '';
      isSum = operator === '+';
      isKnown &&= isSum || operator === ',';
      if (/^([+,]|-\w+)$/.test(operator)) this.skipLines();
    }
    return isKnown ? items : unknown(items);
  }

  /** One argument of a command, which may be a list with commas. */
  protected argument(): Value {
    const items: Value = [];
    do {
      if (items.length > 0) this.skipLines();
      const value = this.primary() ?? [''];
      let rest = '';
      for (let from = -1; from < this.at; ) {
        from = this.at;
        rest += this.expandable(/[^\s$`'"‘’“”;|&(){}<>,]+|\$/y, {}) + (this.string() ?? '');
      }
      items.push(...value.map((piece) => (piece + rest).replace(/^[–—―]/, '-')));
    } while (this.take(/[^\S\n]*,/y));
    return items;
  }
}
