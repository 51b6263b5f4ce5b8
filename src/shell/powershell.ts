// PowerShell's statements, as a POSIX shell's. The reader objects only to an open quote or bracket, so it also serves for
// fish and csh. tree-sitter's grammar would double the time of a decision, and rejects `git checkout -- .`.

import { argumentsOf } from './cmdlet-arguments.js';
import { REDIRECTION, type Statement, TYPE, VARIABLE, ValueReader, valueFrom } from './powershell-values.js';
import {
  ARGUMENTS,
  BadSyntax,
  branch,
  forEach,
  LIST_MARK,
  literal,
  NOTHING,
  quoted,
  repeated,
  type Translation,
  variableName,
} from './translation.js';

const KEYWORD =
  /(?::\w+\s+)?(if|elseif|else|try|catch|finally|trap|begin|process|end|and|or|not|(for|foreach|while|do|until|switch))(?=[\s({[])(?:\s+-\w+)*/iy;
const ASSIGNMENT = new RegExp(
  `(?:${TYPE.source}\\s*)*${VARIABLE.source}((?:\\.[\\w$]+|\\[[^\\]]*\\]|\\s*,\\s*\\$\\w+)*)[ \\t]*([-+*/%?]*)=`,
  'iy',
);
const EXPRESSION = /[$@'"‘’“”([{!,+-]|\d+(?![\w])/y;
/** What stands for `||` in Windows PowerShell, which has no such operator. */
const IF_FAILED = /if\s*\(\s*(?:\$LASTEXITCODE(?:\s+-ne\s+0)?|(?:-not|!)\s*\$\?)\s*\)\s*\{/iy;
const EXIT_WITH_LAST = /exit\s+\$LASTEXITCODE\b/iy;

const PARAMETER = new RegExp(`[(,]\\s*((?:${TYPE.source}\\s*)*)\\$(\\w+)`, 'gi');

class Reader extends ValueReader {
  isLoose = false;
  mayRepeat = false;

  /** `close` is empty for the whole line. `hasFailed` says that the last exit code was not 0. */
  block(close: string, hasFailed = false): Statement {
    const list: Statement[] = [];
    for (this.skipLines(); this.text.charAt(this.at) !== close; this.skipLines()) {
      if (this.sees(/[)}]|$/y)) throw new BadSyntax('its brackets do not match');
      if (this.take(/[;&]+(?=\s*($|[\n;)}]))|;|\|+|&&/y)) continue;
      const last = list.at(-1);
      if (last && this.take(IF_FAILED)) last.code += ` || { ${this.block('}', true).code}; }`;
      else if (hasFailed && this.take(EXIT_WITH_LAST)) list.push({ code: 'exit 1' });
      else if (last && !close && this.take(new RegExp(`${EXIT_WITH_LAST.source}[\\s;]*$`, 'iy'))) continue;
      else list.push(this.statement());
    }
    this.at += close.length;
    const isValue = list.every(({ value, code }) => value && !code.includes(' || { '));
    const code = list.map((each) => each.code).join('; ') || NOTHING;
    return { code, value: isValue ? list.flatMap(valueFrom) : undefined };
  }

  protected statement(): Statement {
    const name = this.take(/(?:function|filter)\s+(?:\w+:)?([\w-]+)/iy)?.[1];
    if (name) return { code: `${name.toLowerCase()}() { ${this.parameters()}; ${this.clause(false)}; }` };
    if (this.take(/(?:\[CmdletBinding\(.*?\)\]\s*)?param(?=\s*\()/iy)) return { code: this.parameters() };
    if (this.take(/(?:set-alias|new-alias|sal|nal)(?=\s)/iy)) return this.alias();
    const item = this.take(/foreach\s*\(\s*\$(\w+)\s+in\b/iy)?.[1];
    if (item) return { code: forEach(item, valueFrom(this.block(')')), this.clause(true)) };
    const keyword = this.take(KEYWORD);
    if (keyword) return { code: (keyword[2] ? repeated : branch)(this.clause(Boolean(keyword[2]))) };
    const leaving = this.take(/(?:exit|return|(throw))(?![\w.-])(?: +(\d+)\b)?/iy);
    if (leaving) return this.exit(leaving[1] ? '1' : (leaving[2] ?? '0'));
    const assignment = this.take(ASSIGNMENT);
    return assignment ? this.assignment(assignment) : this.chain();
  }

  /** A list of parameters sets their defaults, and then binds them with the command `param`. */
  private parameters(): string {
    this.skipLines();
    const from = this.at;
    if (!this.take(/\(/y)) return NOTHING;
    const { code } = this.block(')');
    const names = [...this.text.slice(from, this.at).matchAll(PARAMETER)].map(
      ([, types = '', name = '']) => variableName(name) + (/\[switch\]/i.test(types) ? '' : '='),
    );
    return `${code}; param ${quoted(names)}`;
  }

  /** An alias is a function that passes its arguments on. */
  private alias(): Statement {
    const words: string[] = [];
    for (let from = -1; from < this.at && !this.isAtEnd(); ) {
      from = this.at;
      words.push(...this.argument());
    }
    const { named, paths, rest } = argumentsOf(words, 'Name= Value= Scope= Option= Description= Force', false);
    const operands = [...paths, ...rest];
    const [name = '', value = ''] = ['Name', 'Value'].map((each) => named(each)[0] ?? operands.shift());
    const code = `Set-Alias ${quoted(words)}`;
    if (!/^\w[\w-]*$/.test(name)) return { code };
    return { code: `${code}; ${name.toLowerCase()}() { ${quoted([value, ARGUMENTS])}; }` };
  }

  private exit(code: string): Statement {
    const before = this.isAtEnd() ? '' : `${this.chain().code}; `;
    return { code: `${before}exit ${code}` };
  }

  private assignment([, plain, braced, member, operator]: RegExpExecArray): Statement {
    this.skipLines();
    const value = valueFrom(this.statement());
    const name = member ? 'NOTHING' : variableName(plain ?? braced ?? '');
    if (operator) return { code: `${name}+=(${quoted(value)})` };
    return { code: value.length === 1 ? `${name}=${quoted(value)}` : `${name}=(${quoted(value)})` };
  }

  /** What follows a keyword: conditions or types, and then a block. */
  private clause(isLoop: boolean): string {
    const codes: string[] = [];
    for (this.skipLines(); this.sees(/[([,]/y); this.skipLines()) {
      if (this.take(/\(/y)) codes.push(this.block(')').code);
      else if (!this.take(TYPE)) this.at += 1;
    }
    if (this.take(/\{/y)) return [...codes, this.block('}').code].join('; ');
    // fish and csh end their blocks with a word.
    if (codes.length === 0) this.isLoose = true;
    this.mayRepeat ||= isLoop;
    return [...codes, this.isAtEnd() ? NOTHING : this.statement().code].join('; ');
  }

  private chain(): Statement {
    let chain = this.pipeline();
    for (let join = this.take(/&&|\|\|/y); join; join = this.take(/&&|\|\|/y)) {
      this.skipLines();
      chain = { code: `${chain.code} ${join[0]} ${this.statement().code}` };
    }
    return this.take(/&/y) ? { code: `{ ${chain.code} & }` } : chain;
  }

  private pipeline(): Statement {
    let source = this.element();
    while (this.take(/\s*\|(?!\|)/y)) {
      this.skipLines();
      const isLoop = this.take(/(?:foreach(?:-object)?|%)\s*(?:-p\w+\s*)?\{/iy);
      const loop = isLoop && forEach('_', valueFrom(source), this.block('}').code);
      if (!loop) source = { code: `${source.code} | ${this.element().code}` };
      else source = { code: this.isAtEnd() ? loop : `{ ${loop}; ${this.words([])}; }` };
    }
    return source;
  }

  private element(): Statement {
    const isCalled = this.take(/&(?!&)\s*|\.\s+|\.(?=[{('"$])/y);
    if (isCalled && this.take(/\{/y)) {
      const code = branch(this.block('}').code);
      return { code: this.isAtEnd() ? code : `{ script_block() { ${code}; }; ${this.words(['script_block'])}; }` };
    }
    if (isCalled || !this.sees(EXPRESSION)) return { code: this.words([]) };
    const value = this.expression();
    const isPlain = this.isAtEnd();
    return { code: this.words(['echo', quoted(value)]), value: isPlain ? value : undefined };
  }

  /** The rest of a command, with its redirections. */
  private words(words: string[]): string {
    while (!this.isAtEnd()) {
      const from = this.at;
      const redirection = this.take(REDIRECTION)?.[0].replace('*', '');
      // After `--%`, PowerShell hands the rest on as it is.
      const verbatim = redirection ? undefined : this.take(/--%([^\n|]*)/y)?.[1];
      this.skipSpace();
      if (redirection?.includes('&')) words.push(redirection);
      else if (redirection) words.push(redirection, quoted(this.argument()));
      else if (verbatim !== undefined)
        words.push(quoted(verbatim.match(/(?:"[^"]*"|\S)+/g)?.map((word) => literal(word.replaceAll('"', ''))) ?? []));
      else if (!this.take(/<+/y)) words.push(quoted([this.argument().join(LIST_MARK)]));
      if (this.at === from) this.at += 1;
    }
    return words.join(' ') || NOTHING;
  }
}

export function fromPowerShell(line: string): Translation {
  const reader = new Reader(line);
  const { code } = reader.block('');
  return { code, isLoose: reader.isLoose, mayRepeat: reader.mayRepeat };
}
