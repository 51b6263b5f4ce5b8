// Shell code that computes another value than the one that it plainly means.

import type { Call } from '../../../shell/trace.js';
import { isKnown } from '../../../shell/values.js';
import type { CodeFlaw } from '../../code-findings.js';
import type { Code } from '../scripts/code.js';
import { optionsAt } from './exit-codes.js';

const hasFlag = ({ values }: Call, letters: string) =>
  values.some((value) => /^-[a-zA-Z]+$/.test(value) && [...letters].some((letter) => value.includes(letter)));

/** Whether a count of two lines changes what the code does. A failed test for "more than 0" is right by luck. */
function needsNumber(name: string, rest: string): boolean {
  const value = `\\$\\{?${name}\\b\\}?"?`;
  const [unguarded = ''] = rest.split(new RegExp(`\\b(?:el)?if [^\\n|]*${value} +-(gt|ge) `));
  const holder = new RegExp(`\\b(\\w+)="[^"\\n]*${value}`).exec(unguarded)?.[1] ?? name;
  return (
    new RegExp(`^(?!.*(>&2|escape))\\s*(echo|printf) +["']\\{.*\\$\\{?(${name}|${holder})\\b`, 'm').test(unguarded) ||
    new RegExp(`${value} +((-eq|==?|!=) +"?0|-lt|-le)\\b`).test(rest) ||
    new RegExp(`\\$\\(\\([^)]*\\b${name}\\b|--argjson \\w+ "?${value}|": *${value}`).test(unguarded)
  );
}

/** `grep -c` prints 0 and also fails when nothing matches. So does `grep | wc -l` under pipefail. */
export function doubledCount(call: Call, code: Code): CodeFlaw | undefined {
  const { values, start, end } = call;
  if (values[0] !== 'grep' || !call.tested) return undefined;
  const rest = code.bare.slice(end);
  const [found, counter] = /^(\s*\| *wc -l(?: *\| *tr -d \S+ ?\S?)?)?\s*\|\|\s*echo +["']?0["']?\s*\)/.exec(rest) ?? [];
  if (!found || !(counter ? optionsAt(start, code).pipefail : hasFlag(call, 'c'))) return undefined;
  const name = call.capturedBy ?? /(\w+)="?\$\([^\n]*$/.exec(code.bare.slice(Math.max(0, start - 300), start))?.[1];
  if (!name || new RegExp(`\\b${name}=.*\\$\\{?${name}\\b|\\$\\{${name}[/%#]`).test(rest)) return undefined;
  return {
    start,
    problem: `adds "|| echo 0" to ${counter ? 'wc -l' : 'grep -c'}, which prints its own 0, so without a match $${name} is two lines and no number`,
    fix: 'Write "|| true".',
    isHarmless: !needsNumber(name, rest),
  };
}

/** `$(…)` drops the last line end, so two lists need one between them. */
export function fusedLists({ bare }: Code): CodeFlaw[] {
  const isList = (name = '') =>
    new RegExp(`\\b${name}="?\\$\\([^)]*\\b(--name-only|name-only|ls-files|find )`).test(bare);
  return [...bare.matchAll(/\b(\w+)="\$\{?(\w+)\}?\$\{?(\w+)\}?"/g)]
    .filter(([, , first, second]) => isList(first) && isList(second))
    .map(({ 1: name, 2: first, 3: second, index }) => ({
      start: index,
      problem: `joins the lists $${first} and $${second} with no line end between them, so two file names become one`,
      fix: `Write ${name}=$(printf '%s\\n' "$${first}" "$${second}").`,
      // Whether there is any file is still answered rightly.
      isHarmless: !new RegExp(`(?<!-[nz] "?)\\$\\{?${name}\\b|export ${name}=`).test(bare),
    }));
}

/** A loop at the end of a pipe runs in a subshell, and takes its variables with it. */
export function lostInSubshell({ bare, trace }: Code): CodeFlaw[] {
  const loops = (trace?.calls ?? []).filter(
    ({ values: [name], feed, subshell, start }) =>
      name === 'read' &&
      feed?.kind === 'pipe' &&
      subshell?.isPiped &&
      /^\s*\|\s*(\\\s+)?while [^\n;]*$/.test(bare.slice(feed.end, start)),
  );
  if (loops.length === 0 || bare.includes('lastpipe')) return [];
  return loops.flatMap(({ start, subshell }) => {
    const [before, body, after] = [bare.slice(0, start), bare.slice(start, subshell?.end), bare.slice(subshell?.end)];
    const isLost = (name: string) =>
      new RegExp(`\\b${name}=(""|''|0|false|\\(\\))?$`, 'm').test(before) &&
      new RegExp(`\\$\\{?#?${name}\\b|\\b${name}\\+?=`).exec(after)?.[0].startsWith('$');
    const name = body.match(/(?<=^\s*|&& |then )\w+(?=\+?=)|(?<=\(\( *)\w+(?=\+\+)/gm)?.find(isLost);
    if (!name) return [];
    const problem = `sets $${name} in a loop behind a pipe, which is a subshell, so the code after the loop never sees it`;
    return { start, problem, fix: 'Feed the loop with: done < <(COMMAND)' };
  });
}

function falseLost({ values: [program, ...args], start }: Call): CodeFlaw | undefined {
  const path = program === 'jq' && /(\.[\w.]+) *\/\/ *("?)true\2/.exec(args.join(' '))?.[1];
  if (!path) return undefined;
  const problem = `reads ${path} with jq's "// true", which also replaces false, so the value is never false`;
  return { start, problem, fix: `Write "${path} != false".` };
}

function literalDocument({ values, feed, output, start }: Call, { text, trace }: Code): CodeFlaw | undefined {
  if (values.join() !== 'cat' || feed?.kind !== 'document' || output === 'elsewhere') return undefined;
  const body = text.slice(feed.start, feed.end);
  // Instructions may quote code for the agent to run.
  if (!/<<-? *['"\\]/.test(text.slice(start, feed.start)) || !/^\s*\{/.test(body)) return undefined;
  const name = body.match(/(?<=\$\{?)\w+/g)?.find((each) => trace?.assigned.has(each));
  if (!name) return undefined;
  const problem = `prints $${name} in a here-document with a quoted delimiter, so the name appears in place of its value`;
  return { start, problem, fix: `Build the reply with jq -n --arg value "$${name}".` };
}

function pipeUnread({ values: [name = '', ...args], feed, start }: Call, { trace, bare }: Code): CodeFlaw | undefined {
  if (feed?.kind !== 'pipe' || args.length > 0 || !trace?.functions.has(name)) return undefined;
  const body = trace.calls.filter(({ inFunction }) => inFunction === name);
  const source = bare.slice(body[0]?.branch?.start, body.at(-1)?.end ?? 0);
  const mayRead = ({ fed, values: [program = ''] }: Call) => !fed && !/^(local|echo|printf|return|\[)$/.test(program);
  if (!/\$1|\$\{1\}/.test(source) || body.some(mayRead)) return undefined;
  const problem = `pipes into ${name}, which reads $1 and not its stdin, so it gets nothing`;
  return { start, problem, fix: `Pass the text as an argument: ${name} "$(…)".` };
}

/** Parts of Perl's patterns, and what grep makes of them without -P. */
const FOREIGN_SYNTAX: [RegExp, meaning: string, instead: string][] = [
  [/(?<=(?<!\\)\[\^?[^\]]*)\\n(?=[^\]]*\])/, 'a backslash and the letter n inside brackets', 'a dot for [^\\n]'],
  [
    /(?<=(?<!\\)\[\^?[^\]]*)(?<!\\)\\[sw](?=[^\]]*\])/,
    'a backslash and a letter inside brackets',
    '[:space:] or [:alnum:]_',
  ],
  [/(?<!\\)\\d/, 'the letter d on Linux', '[0-9]'],
  [/(?<!\\)\(\?<?[!=]/, 'no lookaround', 'a second grep'],
];

function misreadPattern(call: Call, { trace }: Code): CodeFlaw | undefined {
  const { values, feed, start } = call;
  if (values[0] !== 'grep' || hasFlag(call, 'PF') || values.some((value) => /^--(perl|fixed)/.test(value)))
    return undefined;
  const pattern = values.slice(1).find((value) => !/^-|^\d+$/.test(value)) ?? '';
  for (const [syntax, meaning, instead] of FOREIGN_SYNTAX) {
    const [part] = syntax.exec(pattern) ?? [];
    if (part)
      return { start, problem: `gives grep a pattern with ${part}, which is ${meaning}`, fix: `Use ${instead}.` };
  }
  const source = feed?.kind === 'pipe' ? trace?.calls.find((each) => each.start === feed.start) : undefined;
  const isNumbered = source?.values[0] === 'grep' && hasFlag(source, 'n') && !hasFlag(source, 'h');
  if (!isNumbered || !isKnown(pattern) || !/^\^(\\s|\[\[:space:\]\]| )\*\(?(\/|#|\\\*)/.test(pattern)) return undefined;
  const problem = `matches "${pattern}" against the lines of grep -n, which start with a number, so it never matches`;
  return { start, problem, fix: 'Start the pattern with ^[0-9]+: and use -E.' };
}

export const misusedCommand = (call: Call, code: Code) =>
  falseLost(call) ?? literalDocument(call, code) ?? pipeUnread(call, code) ?? misreadPattern(call, code);
