// What both languages ask of the system: variables, files, paths and other programs.

import { join, normalize } from '../../../support/path.js';
import { isKnown, type Printed, UNKNOWN } from '../world.js';
import type { Machine } from './machine.js';
import { type Callable, isVague, listed, type Members, object, type Table, Unknown, type Value } from './values.js';

export function variable(name: string, machine: Machine): Value {
  const value = listed(machine.process.env, name) ?? machine.world.variable(name);
  return value === UNKNOWN ? new Unknown(`$${name}`, false) : value;
}

/** A module of which these members are modelled. The `harmless` ones neither read stdin, nor print a reply, nor exit. */
export function library(name: string, members: Members, machine: Machine, harmless?: RegExp): Table {
  const missing = (key: string) =>
    harmless?.test(key) ? new Unknown(`${name}.${key}`, false) : machine.unsupported(`${name}.${key}`);
  return object('library', members, { missing });
}

/** A function of texts, whose result is unknown where one of them is. */
export const ofTexts =
  (machine: Machine, work: (...texts: string[]) => Value): Callable =>
  (args) =>
    args.some(isVague) ? machine.unknown(args) : work(...args.map((each) => machine.string(each)));

export const isRooted = (path: string) => /^([A-Z]:)?\//.test(path);
export const tidied = (path: string) => normalize(path).replace(/(?<=.)\/$/, '');
export const absolute = (path: string, machine: Machine) =>
  tidied(isRooted(path) || path.startsWith(UNKNOWN) ? path : join(machine.process.cwd, path));
export const home = (machine: Machine) => machine.text(variable('HOME', machine) ?? UNKNOWN);

export function exists(given: Value, machine: Machine): boolean {
  const path = absolute(machine.string(given), machine);
  if (
    machine.written.has(path) ||
    `${machine.process.cwd}/`.startsWith(`${path}/`) ||
    (isKnown(path) && machine.world.file(path) !== undefined)
  )
    return true;
  return machine.world.guess(
    `${path} exists`,
    machine.place,
    machine.unknown([path.replace(machine.process.cwd, '')]).isAboutPayload,
  );
}

export function readFile(given: Value, machine: Machine): Value {
  if (given === 0 || given === '/dev/stdin') return machine.read();
  const path = absolute(machine.string(given), machine);
  if (!exists(given, machine))
    machine.raise(machine.isPython ? 'FileNotFoundError' : 'Error', `${path} does not exist`, { code: 'ENOENT' });
  const text = machine.written.has(path) || !isKnown(path) ? undefined : machine.world.file(path);
  return text ?? machine.unknown([path.replace(machine.process.cwd, '')]);
}

export function writeFile(path: Value, text: Value, machine: Machine): Value {
  if (path === 1 || path === '/dev/stdout') return machine.print('stdout', machine.text(text));
  if (path === 2 || path === '/dev/stderr') return machine.print('stderr', machine.text(text));
  machine.written.add(absolute(machine.string(path), machine));
  return machine.none;
}

interface Launch {
  /** A text is a command for the shell. */
  command: Value;
  input: Value;
  cwd: Value;
  /** The streams that the caller takes. The others are passed on. */
  captures: ('stdout' | 'stderr')[];
}

export function launch({ command, input, cwd, captures }: Launch, machine: Machine) {
  const { process } = machine;
  const words = Array.isArray(command)
    ? command.map((each) => machine.text(each))
    : ['sh', '-c', machine.text(command)];
  const output = { stdout: '', stderr: '' };
  const sink = (stream: 'stdout' | 'stderr') => (printed: Printed) => {
    if (captures.includes(stream)) output[stream] += printed.text;
    else process[stream](printed);
  };
  const child = {
    args: [],
    env: { ...process.env },
    cwd: cwd ? absolute(machine.string(cwd), machine) : process.cwd,
    stdin: input === undefined || input === null ? process.stdin : { text: machine.text(input) },
    stdout: sink('stdout'),
    stderr: sink('stderr'),
  };
  const ending = machine.world.run(words, child, machine.place);
  const settled = (text: string) => (isKnown(text) ? text : machine.unknown(words));
  // An unknown program's status is guessed only when it is asked for.
  return { status: () => ending.status, stdout: settled(output.stdout), stderr: settled(output.stderr) };
}
