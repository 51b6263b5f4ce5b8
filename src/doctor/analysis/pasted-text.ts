// Text that a shell script pastes into a JSON reply without escaping it.

import type { CodeFlaw } from '../code-findings.js';
import type { Code, Reply } from './scripts/code.js';

/** Commands whose output has quotes or several lines, in everyday use. */
const FREE_TEXT =
  /^((cat|head|tail) .*\.(md|log|txt)\b|git (log(?!.*%[hH]\b)|status|diff)|(npx|npm|pnpm|yarn|cargo|ruff|mypy|pytest|tsc|eslint) (?!.*-(-version|v)\b))/;
const FREE_FIELD = /^(command|prompt|content|new_string|stdout|stderr|error|last_assistant_message)$/;
const ESCAPES =
  /\b(sed|tr|awk|wc|cut|grep|python3?|node|perl|base64)\b|\bjq\b.*(-\w*[Rs]|@json|tojson)|\$\{\w+\/\/|[eE]scape|ESCAPE|json|JSON/;

/** Whether a variable holds a command's output or a free text of the input, and nothing on the way escapes it. */
function holdsFreeText(name: string, code: Code, depth = 2): boolean {
  const { trace, bare, reads } = code;
  const assignments = bare.match(new RegExp(`\\b${name}\\+?=.*`, 'g')) ?? [];
  if (assignments.some((line) => ESCAPES.test(line.replace(/\$\{?\w*json\w*/gi, '')))) return false;
  const isFree = trace?.calls.some(
    ({ capturedBy, words, start, end }) =>
      capturedBy === name &&
      (FREE_TEXT.test(words.map(({ text }) => text).join(' ')) ||
        reads.some((read) => read.start >= start && read.start < end && FREE_FIELD.test(read.path.at(-1) ?? ''))),
  );
  const others = assignments
    .filter((line) => !line.includes('$('))
    .flatMap((line) => line.match(/(?<=\$\{?)[A-Za-z_]\w*/g) ?? []);
  return isFree || (depth > 0 && others.some((other) => other !== name && holdsFreeText(other, code, depth - 1)));
}

export function pastedText(code: Code, { print, under }: Reply): CodeFlaw | undefined {
  const source = code.trace && print?.stream === 'stdout' && !under ? code.bare.slice(print.start, print.end) : '';
  // In a quoted here-document or in single quotes, nothing is expanded.
  if (!print || !/^(echo( -\w+)? "|printf |cat *<<-? *\w)/.test(source)) return undefined;
  const names = source.replace(/\$\([^)]*\)/g, '').match(/(?<=(?<!\\)\$\{?)[A-Za-z_]\w*\b(?!\/)/g) ?? [];
  const name = names.find((each) => holdsFreeText(each, code));
  if (!name) return undefined;
  return {
    start: print.start,
    problem: `pastes $${name} into its JSON reply as it is, so a quote or a line break in it makes the reply invalid`,
    fix: `Build the reply with jq, as in: jq -n --arg text "$${name}" '{reason: $text}'`,
  };
}
