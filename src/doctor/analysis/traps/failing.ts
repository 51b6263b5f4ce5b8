// Statements that fail whenever they are reached, or on a value that comes up in ordinary use.

import type { Call } from '../../../shell/trace.js';
import { isKnown } from '../../../shell/values.js';
import { basename, dirname, relative, resolve } from '../../../support/path.js';
import { isInside } from '../../../support/paths.js';
import { escapeRegex } from '../../../support/text.js';
import type { CodeFlaw } from '../../code-findings.js';
import type { DoctorContext } from '../../context.js';
import { type HookCode, hookCodes } from '../hook-code.js';
import { QUOTED } from '../pasted-text.js';
import type { Code } from '../scripts/code.js';

export const MAKE_FOLDER = 'Make the folder first, as with mkdir -p.';

/** A shell knows a function only after it has passed the definition. */
function calledEarly({ trace, bare }: Code, { all }: HookCode): CodeFlaw | undefined {
  const call = trace?.calls.find(({ values: [name = ''], inFunction, start }) => {
    if (inFunction || !trace.functions.has(name)) return false;
    const word = escapeRegex(name);
    // One under a condition is a fallback for a program of that name.
    const definition = new RegExp(`^(function +${word}[\\s(]|${word} *\\(\\))`, 'm');
    const isElsewhere = all.some((other) => other.bare !== bare && definition.test(other.bare));
    return bare.search(definition) > start && !isElsewhere && !bare.includes(`command ${name}`);
  });
  return (
    call && {
      start: call.start,
      problem: `calls ${call.values[0]} before that function is defined, so the call fails with "command not found"`,
      fix: 'Move the definition above the call.',
    }
  );
}

function localOutsideFunction({ trace, bare }: Code): CodeFlaw | undefined {
  const call = trace?.calls.find(
    ({ values: [name], inFunction, start, end }) =>
      name === 'local' && !inFunction && bare.slice(start, end).includes('='),
  );
  const problem = 'uses "local" outside a function, which is an error, so the variable gets no value';
  return call && { start: call.start, problem, fix: 'Remove "local".' };
}

const PADDED_BY_DATE = /^\S*\bdate\b[^|]*\+["']?%[HMSdmjIUVW]["']?\)/;
const DIGITS_OF_NAMES = /\b(ls|find|basename)\b.*\bgrep -\w*o\w* +["']\^?(\[0-9\]|\\d)/;
const PADS = /%0\dd/;

function octalNumber({ bare }: Code): CodeFlaw | undefined {
  for (const { 1: name, 2: source = '', index } of bare.matchAll(/\b(\w+)="?\$\((?!\()(.*)/g)) {
    if (!PADDED_BY_DATE.test(source) && !(DIGITS_OF_NAMES.test(source) && PADS.test(bare))) continue;
    const rest = bare.slice(index + source.length);
    if (/\^0|\bbc\b|\bawk\b/.test(source) || new RegExp(`\\b${name}=.*\\b${name}\\b`).test(rest)) continue;
    const use = `(?<![#\\w{$])(\\$\\{?)?${name}\\b(?!#)`;
    const at = rest.search(new RegExp(`\\(\\([^()\\n]*${use}|\\[\\[ [^\\]\\n]*${use}\\}?"? -(eq|ne|[lg][te]) `));
    if (at >= 0)
      return {
        start: index + source.length + at,
        problem: `calculates with $${name}, which has leading zeros and so is read as octal: 08 and 09 are errors, and 010 is 8`,
        fix: `Write 10#$${name}.`,
      };
  }
  return undefined;
}

/** Before version 4.4, bash takes an empty array for an unset variable. */
function emptyArray({ bare, text, trace }: Code): CodeFlaw | undefined {
  if (!/\bset +(-\w*u|.*-o nounset)/.test(bare) || !/^#!.*bash/.test(text)) return undefined;
  // Such a script needs a newer bash anyway.
  if (/\bset \+\w*u|BASH_VERS|\b(mapfile|readarray|(declare|local) -A)\b/.test(bare)) return undefined;
  for (const { 1: name, index } of bare.matchAll(/\b(\w+)=\(\)/g)) {
    if (new RegExp(`\\$\\{#${name}\\[|\\$\\{${name}\\[[@*0]\\]:?[-+]`).test(bare)) continue;
    const use = trace?.calls.find(
      ({ words, start }) => start > index && words.some((word) => word.text === `"\${${name}[@]}"`),
    );
    if (!use || /^(echo|printf)$/.test(use.values[0] ?? '')) continue;
    // Options that are added under a condition, and not a list that a flag may say is filled.
    const fills = [
      ...bare.slice(index, use.start).matchAll(new RegExp(`^(.*)\\b${name}\\+?=\\((?!\\))\\s*(.*)`, 'gm')),
    ];
    const isOptional = ([, before = '', items = '']: RegExpMatchArray) =>
      /^["']?-/.test(items) &&
      (/&&|\bthen\b/.test(before) || before.length > index - bare.lastIndexOf('\n', index) - 1);
    if (fills.length === 0 || !fills.every(isOptional) || /\belse\s+\w+\+?=\(/.test(bare.slice(index, use.start)))
      continue;
    return {
      start: use.start,
      problem: `expands the array ${name} under "set -u" while it may be empty, which is an error in the bash of macOS, so ${use.values[0]} does not run there`,
      fix: `Write \${${name}[@]+"\${${name}[@]}"}.`,
    };
  }
  return undefined;
}

const MEANT_AS_QUOTE =
  /(?<=\b(?:[Rr]un|[Uu]se|[Cc]all|[Tt]ry) )`[^`\n]+`|(?<!(?<!\\)\\)`(\$\w+\\*|\/[a-z-]+|[\w/-]+\.(md|json|ts|js|py))`/;

/** Markdown's backticks in a text that the shell expands. */
function backticksRun({ prints, bare }: Code): CodeFlaw | undefined {
  for (const { start, end } of prints) {
    const source = bare.slice(start, end);
    if (!source.includes('`') || !/^(echo|printf|cat *<<-? *\w)/.test(source)) continue;
    const expanded = source.startsWith('cat')
      ? source
      : source.replace(QUOTED, (part) => (part[0] === "'" || part.includes('$(') ? '' : part));
    const [quoted] = MEANT_AS_QUOTE.exec(expanded) ?? [];
    if (quoted)
      return {
        start,
        problem: `has ${quoted} in a text that the shell expands, so it is run as a command and is missing from the message`,
        fix: 'Put one backslash before each backtick, or use single quotes.',
      };
  }
  return undefined;
}

const WRONG_LAUNCHES: [RegExp, problem: string, fix: string][] = [
  [
    /(?<![.\w])execSync\(\s*\[/,
    'gives execSync a list, so it throws and runs nothing',
    'Use execFileSync(program, args).',
  ],
  [
    /\bsubprocess\.(run|call|check_\w+|Popen)\(\s*f?"[a-z][\w-]* [^"\n]*"\s*(,\s*(?!shell)\w+=[\w.]+\s*)*,?\s*\)/,
    'gives subprocess a whole command line without shell=True, so no such program is found',
    'Pass a list of words.',
  ],
];

function wrongLaunch({ bare }: Code): CodeFlaw | undefined {
  const [pattern, problem = '', fix = ''] = WRONG_LAUNCHES.find(([each]) => each.test(bare)) ?? [];
  return pattern && { start: bare.search(pattern), problem, fix };
}

const MAKES_FOLDERS = /mkdir|makedirs|ensure_?dir|install -\w*d|New-Item/i;

/** A file that is written into a folder of the project which is not there, and which no hook makes. */
function missingFolder(code: Code, { all, hook }: HookCode, context: DoctorContext): CodeFlaw | undefined {
  const { project, disk } = context;
  const { trace, uses } = code;
  if (!project || hook.scope === 'user' || hook.inPlugin || all.some(({ bare }) => MAKES_FOLDERS.test(bare)))
    return undefined;
  const writes = trace
    ? trace.redirects.filter(({ operator }) => /^&?>/.test(operator))
    : uses.flatMap(({ action, written, start }) =>
        written && /^(appends|overwrites)/.test(action) ? { target: written, folder: '.', start } : [],
      );
  for (const { target, folder: from, start } of writes) {
    const folder = resolve(project, from, dirname(target));
    if (!isKnown(from + dirname(target)) || /^[~$]/.test(target) || !isInside(project, folder) || disk.stat(folder))
      continue;
    const name = relative(project, folder);
    if (/(^|\/)(\.git|node_modules)(\/|$)/.test(name)) continue;
    const isTested = trace
      ? trace.calls.some(
          ({ values }) => /^(\[|test)/.test(values[0] ?? '') && values.join().includes(basename(folder)),
        ) || /\[\[ (! )?-[defw] /.test(code.bare)
      : /exists|is_?(dir|file)/i.test(code.bare);
    const makes = ({ values: [program, ...args], folder: cwd }: Call) =>
      program === 'mkdir' && args.some((arg) => !isKnown(cwd + arg) || isInside(folder, resolve(project, cwd, arg)));
    const mayMake = ({ bare, trace: other }: Code) =>
      MAKES_FOLDERS.test(bare) && bare.includes(basename(folder)) && (!other || other.calls.some(makes));
    if (isTested || hookCodes(context).some((other) => other.all.some(mayMake))) continue;
    return {
      start,
      problem: `writes into ${name}/, which does not exist and which no hook makes, so the write fails`,
      fix: MAKE_FOLDER,
    };
  }
  return undefined;
}

export function failingStatements(code: Code, hookCode: HookCode, context: DoctorContext): (CodeFlaw | undefined)[] {
  const looks = code.trace ? [calledEarly, localOutsideFunction, octalNumber, emptyArray, backticksRun] : [wrongLaunch];
  return [...looks, missingFolder].map((look) => look(code, hookCode, context));
}
