// Python's files and paths.

import { relative } from '../../../support/path.js';
import type { Machine } from './machine.js';
import { matchesGlob } from './python-patterns.js';
import { absolute, exists, home, isRooted, library, ofTexts, readFile, tidied, variable, writeFile } from './system.js';
import { linesOf } from './texts.js';
import { type Callable, isVague, listed, type Members, object, type Table, tuple, type Value } from './values.js';

/** `take` gives the rest of the file, or its next line. */
export function file(take: (isLine: boolean) => Value, write: (text: Value) => Value, machine: Machine): Table {
  const lines = () => {
    const text = take(false);
    return isVague(text) ? machine.items(text) : linesOf(machine.text(text));
  };
  const nothing = () => null;
  const members: Members = {
    read: () => take(false),
    readline: () => take(true),
    readlines: lines,
    write: ([text]) => write(text),
    isatty: () => false,
    encoding: 'utf-8',
    closed: false,
    flush: nothing,
    close: nothing,
    reconfigure: nothing,
    fileno: () => machine.unknown([]),
  };
  const made = object('file', members, { iterate: lines });
  made.entries.set('buffer', made);
  return made;
}

export function open(path: Value, mode: Value, machine: Machine): Table {
  const isWritten = /[wax]/.test(machine.string(mode ?? 'r'));
  if (isWritten) writeFile(path, '', machine);
  let left = isWritten ? '' : readFile(path, machine);
  const take = (isLine: boolean) => {
    if (typeof left !== 'string') return left;
    const taken = isLine ? (linesOf(left)[0] ?? '') : left;
    left = left.slice(taken.length);
    return taken;
  };
  return file(take, (text) => writeFile(path, text, machine), machine);
}

const joined = (...parts: string[]) =>
  parts.reduce(
    (path, part) => (isRooted(part) ? part : path && !path.endsWith('/') ? `${path}/${part}` : path + part),
    '',
  );
const baseOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);
const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1).replace(/(?<=[^/])\/+$/, '');
const extensionOf = (path: string) => /^\.*[^.].*(\.[^.]*)$/s.exec(baseOf(path))?.[1] ?? '';
const stemOf = (path: string) => path.slice(0, path.length - extensionOf(path).length);
const expanded = (path: string, machine: Machine) => path.replace(/^~(?=\/|$)/, () => home(machine));

export function osPath(machine: Machine): Table {
  const of = (work: (...texts: string[]) => Value) => ofTexts(machine, work);
  const whole: Callable = ([path]) => absolute(machine.string(path), machine);
  const isThere: Callable = ([path]) => exists(path, machine);
  const members: Members = {
    sep: '/',
    join: (parts) => joined(...parts.map((each) => machine.string(each))),
    basename: of(baseOf),
    dirname: of(folderOf),
    split: of((path) => tuple([folderOf(path), baseOf(path)])),
    splitext: of((path) => tuple([stemOf(path), extensionOf(path)])),
    isabs: of(isRooted),
    normpath: of(tidied),
    normcase: of((path) => path),
    abspath: whole,
    realpath: whole,
    relpath: (args, named) =>
      of((path, from) => relative(absolute(from, machine), absolute(path, machine)) || '.')(
        [args[0], args[1] ?? named.get('start') ?? '.'],
        named,
      ),
    expanduser: of((path) => expanded(path, machine)),
    expandvars: of((path) =>
      path.replace(/\$(\w+)|\$\{(\w+)\}/g, (all, a, b) => machine.text(variable(a ?? b, machine) ?? all)),
    ),
    commonpath: ([paths], named) =>
      of((first, ...others) => {
        const parts = first.split('/');
        while (others.some((each) => !`${each}/`.startsWith(`${parts.join('/')}/`)) && parts.length > 0) parts.pop();
        return parts.join('/') || (isRooted(first) ? '/' : '');
      })(machine.items(paths), named),
    exists: isThere,
    lexists: isThere,
    isfile: isThere,
    isdir: ([path]) =>
      machine.world.file(absolute(machine.string(path), machine)) === undefined && exists(path, machine),
    islink: () => false,
  };
  return library('os.path', members, machine, /^(get|same|ismount)/);
}

/** A `pathlib.Path`. */
export function joinedPath(pieces: Value[], machine: Machine): Table {
  const written = joined(...pieces.map((each) => machine.string(each)));
  const [root, names] = [written.startsWith('/') ? '/' : '', written.split('/').filter((each) => each && each !== '.')];
  const text = root + names.join('/') || '.';
  const name = names.at(-1) ?? '';
  const path = (...parts: Value[]) => joinedPath(parts, machine);
  const above = (count: number) => path(root, ...names.slice(0, -count));
  const isBelow = (other: Value) =>
    isVague(text) || isVague(other)
      ? machine.truth(machine.unknown([text, other]))
      : `${text}/`.startsWith(`${path(other).text}/`.replace('//', '/')) || (!root && path(other).text === '.');
  const method = (callable: Callable) => () => callable;
  const members: Record<string, () => Value> = {
    name: () => name,
    suffix: () => (isVague(name) ? machine.unknown([name]) : extensionOf(name)),
    suffixes: () => [...(name.replace(/^\.+/, '').match(/\.[^.]*/g) ?? [])],
    stem: () => stemOf(name),
    parts: () => (isVague(text) ? machine.unknown([text]) : tuple(root ? [root, ...names] : names)),
    parent: () => above(1),
    parents: () => names.map((_, index) => above(index + 1)),
    anchor: () => root,
    as_posix: method(() => text),
    is_absolute: method((_, named) => ofTexts(machine, isRooted)([text], named)),
    resolve: method(() => path(absolute(text, machine))),
    absolute: method(() => path(machine.process.cwd, text)),
    expanduser: method(() => path(expanded(text, machine))),
    joinpath: method((parts) => path(text, ...parts)),
    with_name: method(([other]) => path(above(1), other)),
    with_suffix: method(([suffix]) => path(stemOf(text) + machine.string(suffix))),
    is_relative_to: method(([other]) => isBelow(other)),
    relative_to: method(([other]) =>
      !isBelow(other)
        ? machine.raise('ValueError', `${text} is not in the subpath of ${machine.text(other)}`)
        : path(
            isVague(text) || isVague(other)
              ? machine.unknown([text, other])
              : relative(absolute(machine.string(other), machine), absolute(text, machine)),
          ),
    ),
    match: method(([glob]) => {
      const globs = machine.string(glob).split('/');
      return (
        globs.length <= text.split('/').length &&
        text
          .split('/')
          .slice(-globs.length)
          .every((each, index) => machine.truth(matchesGlob(each, globs[index], machine)))
      );
    }),
    exists: method(() => exists(text, machine)),
    is_file: method(() => exists(text, machine)),
    is_dir: method(() => machine.world.file(absolute(text, machine)) === undefined && exists(text, machine)),
    is_symlink: method(() => false),
    read_text: method(() => readFile(text, machine)),
    read_bytes: method(() => readFile(text, machine)),
    write_text: method(([content]) => writeFile(text, content, machine)),
    touch: method(() => writeFile(text, '', machine)),
    open: method(([mode], named) => open(text, mode ?? named.get('mode'), machine)),
  };
  const missing = (key: string) => {
    const member = listed(members, key);
    if (member) return member();
    return /^(mkdir|unlink|stat|r?glob|iterdir|chmod|rename|replace)$/.test(key)
      ? machine.unknown([text.replace(machine.process.cwd, ''), key])
      : machine.unsupported(`Path.${key}`);
  };
  return object('path', {}, { text, missing });
}
