import type { Call, Trace } from '../../../shell/trace.js';
import { isKnown } from '../../../shell/values.js';
import { basename, isAbsolute, join } from '../../../support/path.js';
import { type Disk, isOffLimits } from '../../disk.js';
import { launchesOf } from '../launches.js';
import { mayBeMade } from '../made-files.js';
import {
  blanked,
  type Code,
  type FileUse,
  type Import,
  keysInText,
  type Print,
  type Reply,
  type Sleep,
  TEMPORARY_FOLDER,
  type VariableRead,
} from './code.js';
import { repliesInText } from './replies.js';
import { shellReads } from './shell-input.js';

const READERS = ['cat', 'head', 'tail', 'grep', 'wc', 'jq', 'awk', 'sed', 'sort', 'cut', 'stat', 'cp', 'test', '['];
const REDIRECTS: Record<string, FileUse['action']> = {
  '<': 'reads',
  '>': 'overwrites',
  '>|': 'overwrites',
  '>>': 'appends to',
};

export const looksLikeProse = (words: string) => /^\s*[^\s{}"%\\\0\]$]/.test(words);

/** Makes the `leadsTo` of a call that prints. */
function pathFrom({ conditions, block, inFunction }: Call, { calls }: Trace): Print['leadsTo'] {
  return (offset) => {
    const target = calls.findLast(
      ({ start, end, output }) => start <= offset && offset < end && output !== 'elsewhere',
    );
    return Boolean(
      target && !inFunction && (!conditions || (target.block === block && target.conditions === conditions)),
    );
  };
}

/** Where a call's output ends up, which for one in a function depends on that function's callers. */
export function streamOf(call: Call, trace: Trace, depth = 3): Call['output'] {
  const { output, inFunction } = call;
  if (!inFunction || output === 'elsewhere') return output;
  const callers = depth > 0 ? trace.calls.filter(({ values: [name] }) => name === inFunction) : [];
  if (output === 'stderr') return callers.length > 0 ? output : 'elsewhere';
  const [stream = 'elsewhere', ...others] = new Set(callers.map((each) => streamOf(each, trace, depth - 1)));
  return others.length > 0 ? 'elsewhere' : stream;
}

/** The `head` or `tail` that shortens a call's output, or else the call. */
export function lastOfPipe(call: Call, { calls }: Trace): Call {
  const next = calls.find(({ feed }) => feed?.kind === 'pipe' && feed.start === call.start);
  return next && /^(head|tail)$/.test(next.values[0] ?? '') ? next : call;
}

export function printAt(call: Call, trace: Trace) {
  const { conditions, branch, inFunction, start, end } = call;
  return { conditions, branch, inFunction, start, end, leadsTo: pathFrom(call, trace) };
}

function printOf(call: Call, trace: Trace, text: string): Print[] {
  const { values, feed } = call;
  const [name = '', ...args] = values;
  const last = name === 'echo' || name === 'printf' ? lastOfPipe(call, trace) : call;
  const { output } = last;
  if (output === 'elsewhere' || !['echo', 'printf', 'cat', 'jq'].includes(name)) return [];
  const first = args.find((arg) => !/^-\w+$/.test(arg)) ?? '';
  const document = name === 'cat' && feed?.kind === 'document' ? text.slice(feed.start, feed.end) : undefined;
  const said = name === 'printf' && /^%s(\\n)?$/.test(first) ? args.slice(1) : args.slice(args.indexOf(first));
  const words = document ?? (name === 'echo' || name === 'printf' ? said.join(' ') : '');
  const isCaptured = streamOf(last, trace) !== output;
  const isProse = !isCaptured && !args.includes('-v') && looksLikeProse(words);
  const isInLogger = Boolean(call.inFunction) && /\$\{?[1*@]/.test(text.slice(call.start, call.end));
  return [{ stream: output, isProse, isCaptured, isInLogger, words, ...printAt(call, trace), end: last.end }];
}

const withFolder = (path: string) => (path.includes('/') ? path : `./${path}`);

function fileUse(action: FileUse['action'] | undefined, path: string, folder: string, start: number): FileUse[] {
  const name = basename(path);
  const hasPlainName = isKnown(name) && /^[\p{L}\p{N}_.-]+$/u.test(name);
  if (!action || !hasPlainName || !path.includes('/') || /^\/dev\/(?!tty$)/.test(path)) return [];
  return [{ action, path: isAbsolute(path) || !isKnown(path) ? path : join(folder, path), start }];
}

function usesInCall({ values: [name = '', ...args], folder, start }: Call): FileUse[] {
  const removes = ['rm', 'unlink', 'mv'].includes(name);
  if (!removes && !READERS.includes(name)) return [];
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const sources = name === 'mv' || name === 'cp' ? operands.slice(0, -1) : operands;
  // Other programs take patterns and filters too, which only a slash tells from a file.
  const paths = removes || name === 'cat' ? sources.map(withFolder) : sources;
  return paths.flatMap((path) => fileUse(removes ? 'deletes' : 'reads', path, folder, start));
}

function usesOf({ calls, redirects }: Trace): FileUse[] {
  const redirected = redirects.flatMap(({ operator, target, folder, start, isTried }) =>
    fileUse(REDIRECTS[operator], withFolder(target), folder, start).map((use) => ({ ...use, isTried })),
  );
  return [...redirected, ...calls.flatMap(usesInCall)];
}

/** The scripts that the code sources or runs. A relative path depends on the session's folder, so it is left out. */
function importsOf(trace: Trace, text: string, disk: Disk): Import[] {
  return launchesOf(trace, undefined).flatMap((launch): Import[] => {
    const { path, call, optional, interpreter } = launch;
    if (!path || !(interpreter || /\.\w+$/.test(path))) return [];
    if (disk.isFile(path)) return [{ name: path, start: call.start, path }];
    const isSilenced = /[2&]> *\/dev\/null|2>&1/.test(text.slice(call.start, call.end));
    if (optional || isSilenced || call.tested || call.conditions || isOffLimits(path)) return [];
    if (mayBeMade(launch, trace, disk)) return [];
    return [{ name: path, start: call.start, problem: { text: 'does not exist', certain: true, path } }];
  });
}

/** An object that is a print's own text, or is in a variable that a print is given. */
function repliesOf(bare: string, prints: readonly Print[], { calls }: Trace): Reply[] {
  const printOf = (offset: number) => {
    const around = prints.findLast(({ start, end }) => start <= offset && offset < end);
    const inner = calls.findLast(({ start, end }) => start <= offset && offset < end && start > (around?.start ?? -1));
    // The output of a function may be captured by its caller.
    if (around) return inner || isCaptured(around) ? undefined : around;
    const name = inner ? inner.capturedBy : /(\w+)=["']?$/.exec(bare.slice(Math.max(0, offset - 80), offset))?.[1];
    const use = new RegExp(`^(echo|printf \\S+) "\\$\\{?${name}\\}?"`);
    return name ? prints.find(({ start, end }) => start > offset && use.test(bare.slice(start, end))) : undefined;
  };
  const isCaptured = ({ conditions }: Print) =>
    calls.some(({ values: [name], output }) => output !== 'stdout' && conditions.split('\n')[1] === name);
  const hasBareKey = ({ start, print }: Reply) =>
    /^(echo|printf|cat)\b/.test(bare.slice(print?.start ?? bare.length, start)) &&
    /^\{\s*('\w+'|\w+)\s*:/.test(bare.slice(start, start + 80));
  return repliesInText(bare, (offset) => offset, printOf)
    .filter(({ start }) => bare[start - 1] !== '$')
    .map((reply) => Object.assign(reply, { isNotJson: !reply.under && hasBareKey(reply) }));
}

function variablesOf({ inherited, replaced, assigned }: Trace, bare: string): VariableRead[] {
  // In ${A:-$B}, B is only the fallback.
  const isSecond = (start: number) => /:[-=]"?$/.test(bare.slice(Math.max(0, start - 3), start));
  // A chain of defaults that ends in a constant computes nothing, unless the script sets one of its variables.
  const endsInConstant = (start: number) => {
    const [chain] = /^(\$\{\w+:?-)+[^$`}]*\}/.exec(bare.slice(start, start + 300)) ?? [];
    return chain?.match(/(?<=\$\{)\w+/g)?.every((name) => !assigned.has(name) && !/^(PWD|HOME|\d)$|_DIR$/.test(name));
  };
  return inherited.map(({ name, start, fallback, capturedBy = '' }) => ({
    name,
    start,
    fallback:
      isSecond(start) || replaced.has(capturedBy)
        ? 'computed'
        : fallback && endsInConstant(start)
          ? 'constant'
          : fallback,
    isTested: /-[nzvdf] "?$/.test(bare.slice(Math.max(0, start - 4), start)),
  }));
}

function sleepOf({ values: [program, length], conditions, inBackground, start }: Call): Sleep[] {
  const seconds = Number(length);
  return program === 'sleep' && seconds > 0 && !conditions && !inBackground ? [{ seconds, start }] : [];
}

export function shellCode(file: string | undefined, text: string, trace: Trace, disk: Disk): Code {
  const { calls } = trace;
  const bare = text.replace(/^[ \t]*#.*|[ \t]# .*/gm, blanked);
  const prints = calls.flatMap((call) => printOf(call, trace, text));
  return {
    file,
    language: 'shell',
    text,
    bare,
    trace,
    exits: calls
      .filter(({ values }) => values[0] === 'exit')
      .map(({ values: [, code = ''], start, branch, inFunction }) => ({
        code: /^\d+$/.test(code) ? Number(code) : undefined,
        start,
        branch,
        inFunction,
      })),
    prints,
    replies: repliesOf(bare, prints, trace),
    reads: shellReads(trace, text),
    keys: keysInText(bare),
    variables: variablesOf(trace, bare),
    uses: usesOf(trace),
    runs: calls.map(({ values, start, folder }) => ({
      words: values,
      start,
      isElsewhere: TEMPORARY_FOLDER.test(folder),
    })),
    sleeps: calls.flatMap(sleepOf),
    imports: file ? importsOf(trace, text, disk) : [],
  };
}
