import { basename, isAbsolute, join } from 'node:path';
import type { Call, Trace } from '../../../shell/trace.js';
import { isKnown } from '../../../shell/values.js';
import { type Disk, isOffLimits } from '../../disk.js';
import { launchesOf } from '../launches.js';
import { blanked, type Code, type FileUse, type Import, type Print } from './code.js';

const READERS = ['cat', 'head', 'tail', 'grep', 'wc', 'jq', 'awk', 'sed', 'sort', 'cut', 'stat', 'cp', 'test', '['];
const REDIRECTS: Record<string, FileUse['action']> = {
  '<': 'reads',
  '>': 'overwrites',
  '>|': 'overwrites',
  '>>': 'appends to',
};

function printOf(call: Call, trace: Trace): Print[] {
  const { values, output, start, end, conditions, block, inFunction } = call;
  const [name = '', ...args] = values;
  if (output === 'elsewhere' || !['echo', 'printf', 'cat', 'jq'].includes(name)) return [];
  const first = args.find((arg) => !/^-\w+$/.test(arg)) ?? '';
  // What a function prints may be captured by its caller.
  const isProse =
    (name === 'echo' || name === 'printf') && !inFunction && !args.includes('-v') && /^\s*[^\s{}"%\\\0\]]/.test(first);
  const leadsTo = (offset: number) => {
    const target = trace.calls.findLast(
      (other) => other.start <= offset && offset < other.end && other.output !== 'elsewhere',
    );
    return Boolean(
      target && !inFunction && (!conditions || (target.block === block && target.conditions === conditions)),
    );
  };
  return [{ stream: output, isProse, start, end, leadsTo }];
}

const withFolder = (path: string) => (path.includes('/') ? path : `./${path}`);

function fileUse(action: FileUse['action'] | undefined, path: string, folder: string, start: number): FileUse[] {
  const name = basename(path);
  const hasPlainName = isKnown(name) && /^[\p{L}\p{N}_.-]+$/u.test(name);
  if (!action || !hasPlainName || !path.includes('/') || path.startsWith('/dev/')) return [];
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
  const redirected = redirects.flatMap(({ operator, target, folder, start }) =>
    fileUse(REDIRECTS[operator], withFolder(target), folder, start),
  );
  return [...redirected, ...calls.flatMap(usesInCall)];
}

/** The scripts that it sources or runs. A relative one depends on where the session is, so it is left out. */
function importsOf(trace: Trace, disk: Disk): Import[] {
  return launchesOf(trace, undefined).flatMap(({ path, call, optional, interpreter }): Import[] => {
    if (!path || !(interpreter || /\.\w+$/.test(path))) return [];
    if (disk.isFile(path)) return [{ name: path, start: call.start, path }];
    const mayBeMade = trace.redirects.some(({ target }) => target === path);
    if (optional || call.tested || mayBeMade || call.conditions || isOffLimits(path)) return [];
    return [{ name: path, start: call.start, problem: { text: 'does not exist', certain: true } }];
  });
}

export function shellCode(file: string | undefined, text: string, trace: Trace, disk: Disk): Code {
  return {
    file,
    language: 'shell',
    text,
    bare: text.replace(/^[ \t]*#.*|[ \t]# .*/gm, blanked),
    trace,
    exits: trace.calls
      .filter(({ values }) => values[0] === 'exit')
      .map(({ values: [, code = ''], start }) => ({ code: /^\d+$/.test(code) ? Number(code) : undefined, start })),
    prints: trace.calls.flatMap((call) => printOf(call, trace)),
    variables: trace.inherited,
    uses: usesOf(trace),
    imports: file ? importsOf(trace, disk) : [],
  };
}
