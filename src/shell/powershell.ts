// hookctl has no parser for PowerShell. It finds the runs of words between separators and brackets, and reads each as a
// command. That also serves for cmd, fish and csh.

import { LIST_MARK } from './cmdlets.js';

const TOKEN =
  /<#.*?#>|(?<!\S)#[^\n]*|@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|'(?:[^']|'')*'|"(?:[^"`]|`.|"")*"|`\r?\n|`.|[\d*]?>&\d|(?:(?<!\S)[\d*])?>>?|&&|\|\||\$\{[^}]*\}|[$@]\(|@\{|[^\s'"`;|&(){}<>,=]+|./gs;
const SUBEXPRESSION = /\$(\((?:[^()]|\([^()]*\))*\))/g;
const JOINS = /^(;|\n|&&|\|\||\|)$/;
const LEADING_KEYWORD = /^(return|throw|if|else|while|and|or|not|begin|call|\.|\[.*\])$/i;
const REPEATS = /^(for|foreach(-object)?|%|where-object|\?|while|do|switch|function|filter)$/i;

/** A line in a POSIX shell's syntax. */
export interface Translation {
  code: string;
  /** Only its commands are the same, and not whether they run or what becomes of their exit codes. */
  isLoose: boolean;
  /** It has a loop, a function or a block in a variable. */
  mayRepeat: boolean;
}

interface Word {
  text: string;
  isRedirection?: boolean;
  /** It is quoted, and no `&` asks for it to be run. */
  isString?: boolean;
}

function textOf(token: string): string {
  const quoted = /^@['"]\r?\n(.*)\n['"]@$/s.exec(token) ?? /^['"](.*)['"]$/s.exec(token);
  const text = quoted?.[1]?.replaceAll(token.charAt(0).repeat(2), token.charAt(0)) ?? token;
  return /^@?'/.test(token) ? text : text.replace(/`(.)/gs, '$1').replace(SUBEXPRESSION, '$_');
}

function spelt({ text, isRedirection }: Word): string {
  if (isRedirection) return text.replace('*', '');
  const path = text.replaceAll('\\', '/').replace(/^\$null$/i, '/dev/null');
  const named = path
    .replace(/\$env:/gi, '$')
    .replace(/\$(home|pwd|userprofile|temp)\b/gi, (name) => name.toUpperCase());
  return `"${named.replace(/["`]|\$(?!\w|\{\w+\})/g, '\\$&')}"`;
}

/** `variable` gets what the run of words comes to. */
function commandOf(run: readonly Word[], variable: string | undefined): string {
  const start = run[1]?.text === 'in' && run[0]?.text.startsWith('$') ? 2 : 0;
  const first = run.findIndex(({ text, isString }, at) => at >= start && (isString || !LEADING_KEYWORD.test(text)));
  const words = first < 0 ? [':'] : run.slice(first).map(spelt);
  const isValue = run[first]?.isString;
  if (variable && isValue && words.length === 1) return `${variable}=${words[0]}`;
  const command = [...(isValue ? ['echo'] : []), ...words].join(' ');
  return variable ? `{ unset ${variable}; ${command}; }` : command;
}

/** Whether an `=` after these words assigns, as in `$a =` and `$a +=`, and is no part of an argument. */
const isAssigned = ([, operator, other]: readonly Word[]) => !other && /^[-+*/%?]*$/.test(operator?.text ?? '');

export function fromPowerShell(line: string): Translation {
  const commands: { text: string; join: string }[] = [];
  /** The runs that parentheses have interrupted. */
  const outer: Word[][] = [];
  let run: Word[] = [];
  let word: Word | undefined;
  let variable: string | undefined;
  let [isLoose, mayRepeat, isCalled, isListed] = [false, false, false, false];
  const end = (join = ';') => {
    if (run.length > 0) commands.push({ text: commandOf(run, variable), join });
    [run, variable, isCalled] = [[], undefined, false];
  };
  for (const token of line.match(TOKEN) ?? []) {
    // The shell's parser reports the open quote.
    if (token === '"' || token === "'") return { code: token, isLoose, mayRepeat };
    isListed ||= token === ',';
    const last = word;
    word = undefined;
    const isFirst = run.length === 0 && !last;
    mayRepeat ||=
      (isFirst && REPEATS.test(token)) || /\.foreach$/i.test(token) || (token === '{' && isFirst && !!variable);
    isLoose ||= mayRepeat || /^([$@]?[({]|&|@?".*\$\(.*)$/s.test(token) || (isFirst && LEADING_KEYWORD.test(token));
    if (JOINS.test(token)) end(token === '\n' ? ';' : token);
    else if (/^(\s|,|<|<#.*|#.*|`\r?\n)$/s.test(token) && !(last && token.startsWith('#'))) continue;
    else if (/^(@?\{|\}|&)$/.test(token)) {
      end();
      isCalled = token === '&';
    } else if (token === '=' && isAssigned(run)) {
      variable = /\$(?:env:)?([a-z_]\w*)$/i.exec(run[0]?.text ?? '')?.[1];
      run = [];
    } else if (/^[$@]?\($/.test(token)) {
      outer.push(run);
      run = [];
    } else if (token === ')') {
      end();
      run = outer.pop() ?? [];
      run.push({ text: '$_' });
    } else if (/^[\d*]?>/.test(token)) run.push({ text: token, isRedirection: true });
    else {
      for (const [, inner = ''] of /^@?"/.test(token) ? token.matchAll(SUBEXPRESSION) : [])
        commands.push({ text: fromPowerShell(inner).code || ':', join: ';' });
      const list = isListed ? run.at(-1) : undefined;
      const isString = /^@?['"]/.test(token) && !isCalled && run[0]?.text !== '.';
      word = list ?? last ?? { text: '', isString };
      if (!list && !last) run.push(word);
      word.text += (list ? LIST_MARK : '') + textOf(token);
      isListed = false;
    }
  }
  for (run of [run, ...outer]) end();
  const code = commands.map(({ text, join }, at) => (at < commands.length - 1 ? `${text} ${join} ` : text)).join('');
  return { code, isLoose, mayRepeat };
}
