// Follows a hook's input through a shell script: into variables and functions, down pipes, and to the filters of jq and
// the patterns of grep and sed.

import type { Call, Trace } from '../../../shell/trace.js';
import type { FieldRead } from './code.js';

/** The options of jq that take two more words, and those with which it reads no JSON object from stdin. */
const NAMES_VALUE = /^--(arg|argjson|slurpfile|rawfile)$/;
const OTHER_INPUT = /^-[a-zA-Z]*[nsRf]|^--(null-input|slurp|raw-input|from-file|version)/;
const PATH = /(?<![\w$\])}"?.])((?:\.[A-Za-z_]\w*\??)+)/g;
const WHOLE_FIELD = /^\s*((?:\.\w+)*)\.?\s*(\/\/\s*(empty|\{\}|""|"\{\}"))?\s*$/;
const SEARCHED_KEY = /"([A-Za-z_]\w*)\\?"(?: ?\*|\\s\*|\[\[:space:\]\]\*|\[ \]\*)?:/g;
const GIVES_VARIABLE = /^(?:<<<|echo(?: -\w+)?|printf(?: +\S+)?) *"?\$\{?(\w+)(?::-[\\{}]*)?\}?"?$/;
/** The names under which a sourced file usually leaves the input. */
const USUAL_NAME = /^_?(HOOK_)?(INPUT|PAYLOAD|STDIN)(_JSON|_DATA)?$/i;
/** The names of the functions by which a sourced file gives one field of the input. */
const GETTER_NAME = /^(\w+_)?(json|jq|hook|input)_?(field|get|value)$|^get_(json|input|hook)?_?(field|value)$/;

/** The text of jq's filter, when it is tried on stdin. */
function jqFilter({ values, words }: Call): Call['words'][number] | undefined {
  if (values[0] !== 'jq' || values.some((value) => OTHER_INPUT.test(value))) return undefined;
  const isOperand = (value: string, at: number) =>
    at > 0 && !value.startsWith('-') && !values.slice(Math.max(0, at - 2), at).some((each) => NAMES_VALUE.test(each));
  const operands = words.filter((_, at) => isOperand(values[at] ?? '', at));
  return operands.length === 1 ? operands[0] : undefined;
}

export const copiesStdin = ({ values }: Call) =>
  /^(g?timeout \S+ )?(cat( -| \/dev\/stdin)?|head -c \S+|tr -d \S+)$/.test(values.join(' '));

/** Makes the function that tells which part of the hook's input a call gets on its stdin: the whole is the empty path. */
export function inputGiven({ calls, assigned }: Trace, text: string): (call: Call) => string[] | undefined {
  const parts = new Map<string, string[]>();
  const callsOf = (name: string) => calls.filter(({ values }) => values[0] === name);
  const hasOwnStdin = ({ fed, inFunction }: Call, depth = 3): boolean =>
    !fed && (!inFunction || (depth > 0 && callsOf(inFunction).some((each) => hasOwnStdin(each, depth - 1))));
  const isSourcing = calls.some(({ values: [name] }) => name === 'source' || name === '.');
  const partIn = (name = '', inFunction?: string): string[] | undefined => {
    if (parts.has(name)) return parts.get(name);
    if (isSourcing && !assigned.has(name) && USUAL_NAME.test(name)) return [];
    const position = /^\d$/.test(name) ? name : new RegExp(`\\b${name}="?\\$\\{?(\\d)`).exec(text)?.[1];
    const given = inFunction && position ? callsOf(inFunction).map(({ words }) => words[Number(position)]?.text) : [];
    const [only, ...others] = new Set(given.map((word) => /^"?\$\{?(\w+)\}?"?$/.exec(word ?? '')?.[1]));
    return others.length === 0 ? parts.get(only ?? '') : undefined;
  };
  const partGiven = (call: Call): string[] | undefined => {
    const { fed, feed, inFunction } = call;
    if (!fed) return hasOwnStdin(call) ? [] : undefined;
    const source = feed && feed.kind !== 'document' ? text.slice(feed.start, feed.end) : '';
    return source === 'cat' ? [] : partIn(GIVES_VARIABLE.exec(source)?.[1], inFunction);
  };
  for (const [, name = ''] of text.matchAll(/\b(\w+)="?\$\( *< *\/dev\/stdin *\)/g)) parts.set(name, []);
  for (const call of calls) {
    const { values, capturedBy, fed, end } = call;
    const readsAll = copiesStdin(call) || calls.some((each) => each.inFunction === values[0] && copiesStdin(each));
    if (values[0] === 'read' && hasOwnStdin(call)) parts.set(values.at(-1) ?? '', []);
    if (capturedBy && readsAll && !fed) parts.set(capturedBy, []);
    const [, field] =
      (capturedBy && !/^\s*\|[^|]/.test(text.slice(end)) && WHOLE_FIELD.exec(jqFilter(call)?.value ?? '-')) || [];
    const whole = field === undefined ? undefined : partGiven(call);
    if (capturedBy && whole && !parts.has(capturedBy))
      parts.set(capturedBy, [...whole, ...(field?.match(/\w+/g) ?? [])]);
  }
  return partGiven;
}

/** A program's text in which the argument, variable or file that holds the hook's input is spelt as a read of stdin. */
export function withInputOnStdin(program: string, call: Call, trace: Trace, text: string): string {
  const holders = trace.calls.filter((each) => copiesStdin(each) && !each.fed).map(({ capturedBy }) => capturedBy);
  const given = (word = '') => holders.includes(/^"?\$\{?(\w+)\}?"?$/.exec(word)?.[1] ?? '');
  const isInVariable = (name: string) =>
    holders.includes(name) || given(new RegExp(`\\b${name}=(\\S+)`).exec(text)?.[1]);
  const first = call.words.slice(1).find(({ text: word }) => /^"?\$\S+$/.test(word))?.text;
  const savesInput = (each: Call) =>
    (copiesStdin(each) && !each.fed) ||
    (/^(echo|printf)$/.test(each.values[0] ?? '') && given(each.words.at(-1)?.text));
  const savedIn = trace.calls
    .filter(savesInput)
    .flatMap(({ start }) => /^[^\n;|&>]*> *("?\$[\w{}]+"?)/.exec(text.slice(start))?.[1] ?? []);
  if (first && savedIn.includes(first))
    return program
      .replace(/\bopen\(sys\.argv\[1\][^()]*\)/g, (source) => 'sys.stdin'.padEnd(source.length))
      .replace(/(?<=readFileSync\()process\.argv\[1\]/g, (source) => '0'.padEnd(source.length));
  return program.replace(
    /sys\.argv\[1\]|process\.argv\[1\]|process\.env\.(\w+)|os\.environ(?:\[|\.get\()["'](\w+)["'][^)\]\n]*[)\]]/g,
    (source, ofNode, ofPython) =>
      ((ofNode ?? ofPython) ? isInVariable(ofNode ?? ofPython) : given(first))
        ? 'input()'.padEnd(source.length)
        : source,
  );
}

/** After a pipe or inside a function of jq's, a path is relative to another value. */
function pathsIn(filter: string): string[][] {
  const interpolated = (text: string) => text.match(/(?<=\\\()[^()]*/g)?.join(' , ') ?? '""';
  const [head = ''] = filter.replace(/"(?:\\\([^()]*\)|\\.|[^"\\])*"/g, interpolated).split(/\||\w\(/);
  return [...head.matchAll(PATH)].map(({ 1: path = '' }) => path.replaceAll('?', '').slice(1).split('.'));
}

export function shellReads(trace: Trace, text: string): FieldRead[] {
  const { calls, replaced, functions } = trace;
  const partGiven = inputGiven(trace, text);
  // Such a function hands its argument to jq as the filter.
  const getters = calls.filter((call) => call.inFunction && /^\.?\$\{?\w+/.test(jqFilter(call)?.value ?? ''));
  const reads = calls.flatMap((call) => {
    const { values, words, capturedBy } = call;
    const getter = getters.find(({ inFunction }) => inFunction === values[0]);
    const variables = words.flatMap(({ text: word }) => /^"?\$\{?(\w+)\}?"?$/.exec(word)?.[1] ?? []);
    const isSourcedGetter =
      !functions.has(values[0] ?? '') &&
      GETTER_NAME.test(values[0] ?? '') &&
      variables.every((name) => USUAL_NAME.test(name));
    const part = isSourcedGetter ? [] : partGiven(getter ?? call);
    if (!part) return [];
    const read = (path: string[], start: number, isSearch = false) => ({ path, start, isSearch, capturedBy, call });
    if (/^(e?grep|sed)$/.test(values[0] ?? '') && part.length === 0 && call.fed)
      return words.flatMap(({ value, pos }) =>
        [...value.matchAll(SEARCHED_KEY)].map(([, key = '']) => read([key], pos, true)),
      );
    // The filter `.$name` takes a field's name without its dot.
    const named =
      getter &&
      jqFilter(getter)?.value.startsWith('.') &&
      words.slice(1).find(({ value }) => /^\w+(\.\w+)*$/.test(value));
    if (named) return [read([...part, ...named.value.split('.')], named.pos)];
    const filter =
      getter || isSourcedGetter ? words.find(({ value }) => /^\.[a-z]+_?\w*(\.| |$)/.test(value)) : jqFilter(call);
    return filter ? pathsIn(filter.value).map((path) => read([...part, ...path], filter.pos)) : [];
  });
  return reads.map(({ capturedBy, call, ...read }) => {
    const isChoice = /\/\/|\bif\b|\\?\|.*":/.test(text.slice(call.start, call.end));
    const group = reads.filter((each) => (capturedBy ? each.capturedBy === capturedBy : each.call === call));
    const others = group.filter((each) => each.path !== read.path && (each.call !== call || isChoice));
    const isDefaulted = new RegExp(`\\$\\{${capturedBy}:?[-=]"?\\$|:-"?\\$\\{?${capturedBy}\\b`).test(text);
    const isReplaced = replaced.has(capturedBy ?? '') && group.every((each) => each.call === call);
    return { ...read, alternatives: others.map(({ path }) => path), hasFallback: isDefaulted || isReplaced };
  });
}
