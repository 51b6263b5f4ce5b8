// What some code does about a variable that is not set.

import type { Code, VariableRead } from './scripts/code.js';

/** A value that no two runs of a hook share, or that all of a day's sessions do. */
const OF_THE_RUN =
  /\$\$|\$\(date\b|\$RANDOM|\buuid|getpid\(|process\.pid\b|Date\.now\(|\bnow\(\)|\btime\.time\(|randomUUID/;
const PROGRAM_READ = /(process\.env\.|os\.(environ\.get|getenv)\(["']|os\.environ\[["'])\w+(["'])?/g;

/** The value that is assigned or returned on the line of a read. */
function expressionAt({ bare }: Code, start: number): string {
  const [line = ''] = bare.slice(bare.lastIndexOf('\n', start) + 1).split('\n', 1);
  return line.replace(/^\s*(return\b|[\w :.]+=)/, '');
}

/** The fallback for a read is only other variables that are not set, and then a constant. */
export function fallsToNothing({ start }: VariableRead, code: Code, isUnset: (name: string) => boolean): boolean {
  const expression = expressionAt(code, start);
  if (code.trace) {
    const names = expression.match(/(?<=\$\{?)[\w$@*]+/g) ?? [];
    return names.length > 1 && !/\$\(|`/.test(expression) && names.every(isUnset);
  }
  const names = expression.match(PROGRAM_READ)?.map((read) => /\w+(?=["']?$)/.exec(read)?.[0] ?? '') ?? [];
  const rest = expression.replace(PROGRAM_READ, '').replace(/"[^"]*"|'[^']*'|\b(or|str|String|None|null)\b/g, '');
  // A shell keeps PPID to itself.
  return names.length > 1 && !/\w|[(|,]\s*$/.test(rest) && names.every((name) => name === 'PPID' || isUnset(name));
}

/** A session's id falls back on something that does not tell one session from another. */
export function fallsToRunId({ name, start }: VariableRead, code: Code): boolean {
  const expression = expressionAt(code, start);
  return (
    /SESSION_ID$/.test(name) && OF_THE_RUN.test(expression) && !/session_?[iI]d|PPID|ppid|CODE_SESSION/.test(expression)
  );
}

/** The code ends at once without the variable. */
export function leavesWithout(name: string, { bare }: Code): boolean {
  const inShell = `\\[ +-z "\\$\\{?${name}(:-)?\\}?" +\\]+ *(&&|; *then)\\s+exit 0`;
  const inProgram = `\\bif (not os\\.[\\w.]+\\(["']${name}["']\\):|\\(!process\\.env\\.${name}\\) *\\{?)\\s*\\w+\\.exit\\(0?\\)`;
  return new RegExp(`${inShell}|${inProgram}`).test(bare);
}

const SEARCHES = /\bgrep\b|=~|\bre\.|\.(includes|test|match|search|starts[wW]ith)\(|["'] (not )?in \w|\*["']?[A-Z]\w*=/;

/** The code says to put a variable in front of a command, and never looks for it there. */
export function advisesPrefix(name: string, { bare, text }: Code): boolean {
  if (!text.includes(`${name}=`)) return false;
  const lines = bare.split('\n').filter((line) => line.includes(name));
  if (lines.some((line) => SEARCHES.test(line) || new RegExp(`= *r?["'/](\\\\b|\\^)?${name}\\S*$`).test(line)))
    return false;
  const command = `(<\\w*command>|(git|gh|npm|pnpm|yarn|rm|make|docker|kubectl|terraform)\\b)`;
  const advice = `\\b([pP]refix|[pP]repend)\\b.{0,40}\\b${name}=\\w|(\\w:|\\b(with|run|use)) +\\W{0,2}${name}=\\w+ +${command}|${name}=\\w+ (for this (call|command)|(before|in front of) (the|your) command)`;
  return new RegExp(advice).test(text);
}
