// hookctl has no parser for PowerShell. It finds the runs of words between separators and brackets, and reads each as a
// command. That also serves for cmd, fish and csh.

const TOKEN =
  /<#.*?#>|(?<!\S)#[^\n]*|@'\r?\n.*?\n'@|@"\r?\n.*?\n"@|'(?:[^']|'')*'|"(?:[^"`]|`.|"")*"|`\r?\n|`.|[\d*]?>&\d|(?:(?<!\S)[\d*])?>>?|&&|\|\||\$\{[^}]*\}|[$@]\(|@\{|[^\s'"`;|&(){}<>,=]+|./gs;
const SUBEXPRESSION = /\$(\((?:[^()]|\([^()]*\))*\))/g;
const JOINS = /^(;|\n|&&|\|\||\|)$/;
const LEADING_KEYWORD = /^(return|throw|if|else|while|and|or|not|begin|call|\.|\[.*\])$/i;
const ALIASES = new Map([
  ...['set-location', 'sl', 'chdir'].map((name) => [name, 'cd'] as const),
  ['push-location', 'pushd'],
  ['pop-location', 'popd'],
]);

/** A line in a POSIX shell's syntax. */
export interface Translation {
  code: string;
  /** Only its commands are the same, and not whether they run or what becomes of their exit codes. */
  isLoose: boolean;
  /** It has a block, which may be a loop's or a function's. */
  mayRepeat: boolean;
}

interface Word {
  text: string;
  isRedirection?: boolean;
}

function textOf(token: string): string {
  const quoted = /^@['"]\r?\n(.*)\n['"]@$/s.exec(token) ?? /^['"](.*)['"]$/s.exec(token);
  const text = quoted?.[1]?.replaceAll(token.charAt(0).repeat(2), token.charAt(0)) ?? token;
  return /^@?'/.test(token) ? text : text.replace(/`(.)/gs, '$1').replace(SUBEXPRESSION, '$_');
}

function spelt({ text, isRedirection }: Word, at: number): string {
  if (isRedirection) return text.replace('*', '');
  const path = text.replaceAll('\\', '/').replace(/^\$null$/i, '/dev/null');
  const name = at === 0 && /^\S+$/.test(path) ? (ALIASES.get(path.toLowerCase()) ?? path.toLowerCase()) : path;
  return `"${name.replace(/\$env:/gi, '$').replace(/["`]|\$(?!\w|\{\w+\})/g, '\\$&')}"`;
}

function commandOf(run: readonly Word[]): string {
  const start = run[1]?.text === 'in' && run[0]?.text.startsWith('$') ? 2 : 0;
  const first = run.findIndex(({ text }, at) => at >= start && !LEADING_KEYWORD.test(text));
  return first < 0 ? ':' : run.slice(first).map(spelt).join(' ');
}

export function fromPowerShell(line: string): Translation {
  const commands: { text: string; join: string }[] = [];
  /** The runs that parentheses have interrupted. */
  const outer: Word[][] = [];
  let run: Word[] = [];
  let word: Word | undefined;
  let [isLoose, mayRepeat] = [false, false];
  const end = (join = ';') => {
    if (run.length > 0) commands.push({ text: commandOf(run), join });
    run = [];
  };
  for (const token of line.match(TOKEN) ?? []) {
    // The shell's parser reports the open quote.
    if (token === '"' || token === "'") return { code: token, isLoose, mayRepeat };
    const last = word;
    word = undefined;
    isLoose ||= /^([$@(){}&]|@?".*\$)/s.test(token) && !/^(&&|\$null|@[\w'"][^$]*)$/.test(token);
    mayRepeat ||= token === '{';
    if (JOINS.test(token)) end(token === '\n' ? ';' : token);
    else if (/^(\s|,|<|<#.*|#.*|`\r?\n)$/s.test(token) && !(last && token.startsWith('#'))) continue;
    else if (/^(@?\{|\}|&)$/.test(token)) end();
    else if (token === '=' && run.length <= 2 && (run[1]?.text ?? '+').length === 1) run = [];
    else if (/^[$@]?\($/.test(token)) {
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
      word = last ?? { text: '' };
      if (!last) run.push(word);
      word.text += textOf(token);
    }
  }
  for (run of [run, ...outer]) end();
  const code = commands.map(({ text, join }, at) => (at < commands.length - 1 ? `${text} ${join} ` : text)).join('');
  return { code, isLoose, mayRepeat };
}
