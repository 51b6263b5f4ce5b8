// Text that a shell script pastes into a JSON reply without escaping it.

import type { Call } from '../../shell/trace.js';
import type { CodeFlaw } from '../code-findings.js';
import { isCheck } from './checks.js';
import { type Code, contains, type Reply } from './scripts/code.js';

/** Commands whose output has quotes or several lines, in everyday use. */
const FREE_TEXT =
  /^((cat|head|tail) .*\.(md|log|txt)\b|git (log(?!.*%[hH]\b)|status|diff)|e?grep -\w*n|(npx|npm|pnpm|yarn|cargo|ruff|mypy|pytest|tsc|eslint)( |$)(?!.*-(-version|v)\b))/;
/** What may stand before such a command, and only starts it. */
const RUNNER =
  /^(docker|uvx?|poetry|python3? -m|timeout|bunx)\b.*? (?=(npx|npm|pnpm|yarn|cargo|ruff|mypy|pytest|tsc|eslint)( |$))/;
const FREE_FIELD = /^(command|prompt|content|new_string|stdout|stderr|error|last_assistant_message)$/;
const ESCAPES =
  /\b(sed|tr|awk|wc|cut|python3?(?! -m)|node|perl|base64)\b|\bgrep +-\w*[co]|\bjq\b.*(-\w*[Rs]|@json|tojson)|\$\{\w+\/\/|[eE]scape|ESCAPE|json|JSON/;
/** A one-line program that prints a field of its input as it is. */
const ONLY_EXTRACTS = /^(?!.*(dumps|stringify|replace|\| *(sed|tr)\b)).*(json\.loads?|JSON\.parse)\(/;

/** These pass on several whole lines as they are. */
const KEEPS_LINES = /^(e?grep(?!.* -\w*[coqm])|(head|tail)(?! (-n ?|-)1$)|sort|uniq)( |$)/;

export const QUOTED = /"(?:\\[\s\S]|[^"\\])*"|'[^']*'/g;

const commandOf = ({ words }: Call) => words.map(({ text }) => text).join(' ');

/** The call whose lines come out of this one, which may be the end of a pipeline. */
function originOf(call: Call, calls: readonly Call[]): Call {
  const { feed } = call;
  const before = feed?.kind === 'pipe' && calls.find(({ start }) => start === feed.start);
  return before && KEEPS_LINES.test(commandOf(call)) ? originOf(before, calls) : call;
}

/** Whether a variable holds a command's output or a free text of the input, and nothing on the way escapes it. */
function holdsFreeText(name: string, code: Code, depth = 2): boolean {
  const { trace, bare, reads } = code;
  const calls = trace?.calls ?? [];
  const assignments = bare.match(new RegExp(`\\b${name}\\+?=.*`, 'g')) ?? [];
  const escapes = (line: string) => !ONLY_EXTRACTS.test(line) && ESCAPES.test(line.replace(/\$\{?\w*json\w*/gi, ''));
  if (assignments.some(escapes)) return false;
  const hasLineBreak = new RegExp(`\\b${name}\\+?=("[^"\\n(\\\\]*\\n|.*\\$'\\\\n')`).test(bare);
  const isFree = calls
    .filter(({ capturedBy }) => capturedBy === name)
    .map((call) => originOf(call, calls))
    .some((call) => {
      const echoed = /^(?:echo|printf \S+) "\$\{?(\w+)\}?"$/.exec(commandOf(call))?.[1];
      if (echoed) return depth > 0 && holdsFreeText(echoed, code, depth - 1);
      return (
        isCheck(call.values) ||
        FREE_TEXT.test(commandOf(call).replace(RUNNER, '')) ||
        reads.some(({ start, path }) => contains(call, start) && FREE_FIELD.test(path.at(-1) ?? ''))
      );
    });
  const others = assignments
    .filter((line) => !line.includes('$('))
    .flatMap((line) => line.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? []);
  return (
    hasLineBreak ||
    isFree ||
    (depth > 0 && others.some((other) => other !== name && holdsFreeText(other, code, depth - 1)))
  );
}

export function pastedText(code: Code, { print, under }: Reply): CodeFlaw | undefined {
  const source = code.trace && print?.stream === 'stdout' && !under ? code.bare.slice(print.start, print.end) : '';
  // In a quoted here-document or in single quotes, nothing is expanded.
  if (!print || !/^(echo|printf|cat *<<-? *\w)/.test(source)) return undefined;
  const expanded = source.startsWith('cat') ? source : source.replace(QUOTED, (part) => (part[0] === "'" ? '' : part));
  const unfiltered = expanded.replace(/\$\((?:echo "(\$\w+)" *\| *head -c ?\d+|[^)]*)\)/g, '$1');
  const names = unfiltered.match(/(?<=(?<!\\)\$\{?)[A-Za-z_]\w*\b(?!\/)/g) ?? [];
  const name = names.find((each) => holdsFreeText(each, code));
  if (!name) return undefined;
  return {
    start: print.start,
    problem: `pastes $${name} into its JSON reply as it is, so a quote or a line break in it makes the reply invalid`,
    fix: `Build the reply with jq, as in: jq -n --arg text "$${name}" '{reason: $text}'`,
  };
}
