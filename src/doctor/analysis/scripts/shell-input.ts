// Follows a hook's input through a shell script: into variables, down pipes, and to the filters of jq.

import type { Call, Trace } from '../../../shell/trace.js';
import type { FieldRead } from './code.js';

/** The options of jq that take two more words, and those with which it reads no JSON object from stdin. */
const NAMES_VALUE = /^--(arg|argjson|slurpfile|rawfile)$/;
const OTHER_INPUT = /^-[a-zA-Z]*[nsRf]|^--(null-input|slurp|raw-input|from-file|version)/;
const PATH = /(?<![\w$\])}"?.])((?:\.[A-Za-z_]\w*\??)+)/g;

/** The index of jq's filter among the call's words, when it is tried on stdin. */
function jqFilter({ values }: Call): number | undefined {
  if (values[0] !== 'jq' || values.some((value) => OTHER_INPUT.test(value))) return undefined;
  const isOperand = (value: string, at: number) =>
    at > 0 && !value.startsWith('-') && !values.slice(Math.max(0, at - 2), at).some((each) => NAMES_VALUE.test(each));
  const operands = [...values.keys()].filter((at) => isOperand(values[at] ?? '', at));
  return operands.length === 1 ? operands[0] : undefined;
}

const copiesStdin = ({ values: [name, ...args] }: Call) =>
  name === 'cat' && args.every((arg) => arg === '-' || arg === '/dev/stdin');

/** Makes the test of whether a call's stdin is the hook's input. */
export function inputTest({ calls }: Trace, text: string): (call: Call) => boolean {
  const own = calls.filter(({ fed, inFunction }) => !fed && !inFunction);
  const names = own.flatMap((call) => {
    if (call.values[0] === 'read') return call.values.at(-1) ?? [];
    return copiesStdin(call) ? (call.capturedBy ?? []) : [];
  });
  return ({ fed, feed, inFunction }) => {
    if (!fed) return !inFunction;
    const source = feed && feed.kind !== 'document' ? text.slice(feed.start, feed.end) : '';
    const name = /^(?:<<<|echo|printf +\S+) *"?\$\{?(\w+)(?::-[{}]*)?\}?"?$/.exec(source)?.[1];
    return source === 'cat' || names.includes(name ?? '');
  };
}

export function jqReads(call: Call): FieldRead[] {
  const word = call.words[jqFilter(call) ?? -1];
  // After a pipe or inside a function of jq's, a path is relative to another value.
  const [head = ''] = (word?.value ?? '').replace(/"(?:\\.|[^"\\])*"/g, '""').split(/\||\w\(/);
  const paths = [...head.matchAll(PATH)].map(({ 1: path = '' }) => path.replaceAll('?', '').slice(1).split('.'));
  const hasAlternative = paths.length > 1 && head.includes('//');
  return paths.map((path) => ({ path, start: word?.pos ?? call.start, hasAlternative }));
}
