// The programs whose work the simulation knows.

import { basename, dirname, relative, resolve } from '../../../support/path.js';
import { isKnown } from '../world.js';
import { FILTERS } from './filters.js';
import { grep } from './grep.js';
import { jq } from './jq.js';
import { sed } from './sed.js';
import { drained, readOptions, type Tool, UNKNOWN_RESULT } from './tool.js';

function pathTool(work: (operands: string[], cwd: string, base?: string) => string): Tool {
  return (args, { process: { cwd } }) => {
    const base = args.find((arg) => arg.startsWith('--relative-to='));
    const { operands } = readOptions(
      args.filter((arg) => arg !== base),
      'msfq',
    );
    return isKnown(args.join('') + cwd) ? `${work(operands, cwd, base?.replace(/.*?=/, ''))}\n` : UNKNOWN_RESULT;
  };
}

const realpath = pathTool(([path = ''], cwd, base) =>
  base ? relative(resolve(cwd, base), resolve(cwd, path)) || '.' : resolve(cwd, path),
);

/** A program that reads its input, and whose output no hook examines. */
const opaque: Tool = (_, { process }) => {
  drained(process);
  return { ...UNKNOWN_RESULT, status: 0 };
};

const TOOLS: Record<string, Tool> = {
  ...FILTERS,
  basename: pathTool(([path = '', suffix]) => basename(path, suffix)),
  dirname: pathTool(([path = '']) => dirname(path)),
  egrep: (args, invocation) => grep(['-E', ...args], invocation),
  fgrep: (args, invocation) => grep(['-F', ...args], invocation),
  grep,
  jq,
  logger: () => '',
  md5sum: opaque,
  mkdir: () => '',
  readlink: (args, invocation) =>
    /^-[fm]$/.test(args[0] ?? '') ? realpath(args, invocation) : { text: '', status: 1 },
  realpath,
  // Without input, it searches the folder.
  rg: (args, invocation) => grep([invocation.process.stdin.text ? '-P' : '-r', ...args], invocation),
  sed,
  sha256sum: opaque,
  shasum: opaque,
  sleep: () => '',
  uname: () => 'Linux\n',
};

export const toolNamed = (name: string) => (Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined);
