// Hooks that expect their input in an argument, or that put it into one.

import { isToolEvent } from '../../model/events.js';
import { matches } from '../../model/matcher.js';
import type { CodeFlaw } from '../code-findings.js';
import type { HookCode, Script } from './hook-code.js';
import { blanked, type Code, languageOfCall, linesUpTo } from './scripts/code.js';
import { copiesStdin } from './scripts/shell-input.js';

const IN_PROGRAM = /\bsys\.argv\[1:?\]|\bprocess\.argv(\[2\]|\.slice\(2\))|\$args\[0\]|\bARGV\[0\]/g;
const PROGRAM_READS = /stdin|readFileSync\(0|\b(file)?input\(|open\(0|ARGF|<>|Console\]::|\$input\b|\bgets\b/i;
const FUNCTION = /^([ \t]*)(function +[\w:-]+( *\(\))?|[\w:-]+ *\(\))\s*[{(](.*[})][ \t]*$|[\s\S]*?^\1[})])/gm;
/** A variable that is named for a part of the input. */
const FOR_INPUT =
  /\b\w*(prompt|file|command|cmd|input|payload|transcript|tool|session_?id)(_?(path|name|text|json|data))?\b *=[^=]/i;
/** An argument that picks a mode is for runs by hand. */
const PICKS_MODE = /["' ]--?[a-z]+["' )]|\bcase\b|\b(mode|action|args|argv|flags?|dir|root)\b *=|\bmain\(|parse_?args/i;

export const hasArguments = ({ launch }: Script) => launch.index < launch.call.values.length - 1;

function readsStdin({ trace, bare, reads, file }: Code): boolean {
  if (!trace) return PROGRAM_READS.test(bare);
  const takesIt = trace.calls.some(
    (call) =>
      !call.fed && (copiesStdin(call) || /^(jq|read)$/.test(call.values[0] ?? '') || (file && languageOfCall(call))),
  );
  return reads.length > 0 || takesIt || /stdin|\$\(cat\b *[)2|]/.test(bare);
}

function argumentReads({ trace, bare, variables }: Code): { start: number; hasDefault: boolean }[] {
  if (!trace)
    return [...bare.matchAll(IN_PROGRAM)].map(({ index, 0: text }) => ({
      start: index,
      hasDefault: /:|slice/.test(text),
    }));
  // In a shell function, $1 is that function's own.
  const outside = bare.replace(FUNCTION, blanked);
  if (/\bset --/.test(outside)) return [];
  return variables
    .filter(({ name, start, fallback }) => name === '1' && outside[start] === '$' && fallback !== 'computed')
    .map(({ start, fallback }) => ({ start, hasDefault: Boolean(fallback) }));
}

export function readsArgument(script: Script, { hook, all }: HookCode): CodeFlaw | undefined {
  if (hasArguments(script)) return undefined;
  const hasSubject = isToolEvent(hook.event) || hook.event === 'UserPromptSubmit';
  const read = argumentReads(script).find(({ start, hasDefault }) => {
    const line = linesUpTo(script.bare, start, 1);
    return !PICKS_MODE.test(line) && (FOR_INPUT.test(line) || (hasSubject && !hasDefault));
  });
  if (!read || all.some(readsStdin)) return undefined;
  return {
    start: read.start,
    problem: 'reads an argument, but is given none, and never reads stdin',
    fix: "A hook's input is the JSON on its stdin.",
  };
}

/** Linux starts no program with an argument of more than 128 KiB, and the input of a write holds the whole file. */
export function inputAsArgument({ trace }: Code, { hook }: HookCode): CodeFlaw | undefined {
  if (!trace || !isToolEvent(hook.event) || !matches(hook.matcher, 'Write')) return undefined;
  const holders = trace.calls.flatMap(
    (call) => (call.values[0] === 'cat' && copiesStdin(call) && !call.fed && call.capturedBy) || [],
  );
  const isWhole = ({ text }: { text: string }) => holders.includes(/^"\$\{?(\w+)\}?"$/.exec(text)?.[1] ?? '');
  const call = trace.calls.find(
    (each) => !each.conditions && /^(python|javascript)$/.test(languageOfCall(each) ?? '') && each.words.some(isWhole),
  );
  if (!call) return undefined;
  return {
    start: call.start,
    problem: 'passes its whole input as one argument, which Linux refuses above 128 KiB, so it fails on a large file',
    fix: 'Pipe the input to the program, or save it in a temporary file.',
  };
}
