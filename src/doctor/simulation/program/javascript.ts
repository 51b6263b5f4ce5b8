// JavaScript's globals and Node's modules, as far as hooks use them.

import { basename, dirname, extname, join, normalize, relative } from '../../../support/path.js';
import { pairsOf } from './collections.js';
import type { Events } from './events.js';
import type { Machine } from './machine.js';
import { parseJson, toJson } from './notation.js';
import { regExp } from './patterns.js';
import type { Runtime } from './run.js';
import { absolute, exists, home, isRooted, launch, library, ofTexts, readFile, variable, writeFile } from './system.js';
import {
  type Callable,
  Exited,
  fieldOf,
  isA,
  isVague,
  listed,
  type Members,
  object,
  setOf,
  Table,
  Unknown,
  type Value,
} from './values.js';

function path(machine: Machine): Members {
  const of = (work: (...texts: string[]) => Value) => ofTexts(machine, work);
  const texts = (parts: Value[]) => parts.map((each) => machine.string(each));
  return {
    sep: '/',
    delimiter: ':',
    join: (parts) => join(...texts(parts)),
    resolve: (parts) =>
      absolute(
        texts(parts).reduce((whole, part) => (isRooted(part) ? part : join(whole, part)), '.'),
        machine,
      ),
    relative: of((from, to) => relative(absolute(from, machine), absolute(to, machine))),
    isAbsolute: of(isRooted),
    basename: of(basename),
    dirname: of(dirname),
    extname: of(extname),
    normalize: of(normalize),
  };
}

function childProcess(machine: Machine): Members {
  const spawn = (command: Value, options: Value) => {
    const isInherited = fieldOf(options, 'stdio') === 'inherit';
    const input = fieldOf(options, 'input') ?? (isInherited ? undefined : '');
    const result = launch(
      { command, input, cwd: fieldOf(options, 'cwd'), captures: isInherited ? [] : ['stdout', 'stderr'] },
      machine,
    );
    return { ...result, status: result.status() };
  };
  const ofFile = ([program, args, options]: Value[]) => {
    const [words, own] = Array.isArray(args) ? [[program, ...args], options] : [[program], args];
    return spawn(fieldOf(own, 'shell') ? words.map((each) => machine.text(each)).join(' ') : words, own);
  };
  const checked = (result: ReturnType<typeof spawn>) =>
    result.status === 0 ? result.stdout : machine.raise('Error', 'Command failed', result);
  return {
    // A hook may import these and not need them for a payload.
    ...Object.fromEntries(['exec', 'execFile', 'spawn'].map((name) => [name, () => machine.unsupported(name)])),
    spawnSync: (args) => object('object', ofFile(args)),
    execFileSync: (args) => checked(ofFile(args)),
    execSync: ([command, options]) => checked(spawn(command, options)),
  };
}

function builtins(machine: Machine): Members {
  const known =
    (work: Callable): Callable =>
    (args, named) =>
      args[0] instanceof Unknown ? machine.unknown(args) : work(args, named);
  const callable = (text: string, call: Callable, members: Members = {}) =>
    Object.assign(library(text, members, machine), { call, text });
  const numeric =
    (work: (...numbers: number[]) => Value): Callable =>
    (args) =>
      args.some(isVague) ? machine.unknown(args) : work(...args.map((each) => machine.number(each)));
  const pairs = (value: Value) =>
    Array.isArray(value)
      ? value.map((each, index): [Value, Value] => [String(index), each])
      : isA(value, 'object', 'instance')
        ? [...value.entries]
        : machine.unsupported('the entries of this value');
  const log =
    (stream: 'stdout' | 'stderr'): Callable =>
    (args) =>
      machine.print(
        stream,
        `${args.map((each) => (typeof each === 'object' && each ? machine.text(machine.unknown([each])) : machine.text(each))).join(' ')}\n`,
      );
  const stringify: Callable = ([value, replacer, indent]) =>
    replacer
      ? machine.unsupported('a replacer')
      : value === undefined
        ? value
        : toJson(value, indent, [',', ':'], machine);
  const assign: Callable = ([target, ...sources]) => {
    if (!isA(target, 'object', 'instance')) return machine.unsupported('Object.assign');
    for (const [key, value] of sources.flatMap((each) => pairsOf(each, machine))) target.entries.set(key, value);
    return target;
  };
  return {
    NaN: Number.NaN,
    Infinity: Number.POSITIVE_INFINITY,
    Date: new Unknown('Date', false),
    console: library(
      'console',
      { log: log('stdout'), info: log('stdout'), error: log('stderr'), warn: log('stderr') },
      machine,
    ),
    JSON: library('JSON', { parse: ([text]) => parseJson(text, machine), stringify }, machine),
    Math: library(
      'Math',
      {
        min: numeric(Math.min),
        max: numeric(Math.max),
        floor: numeric(Math.floor),
        ceil: numeric(Math.ceil),
        round: numeric(Math.round),
        abs: numeric(Math.abs),
      },
      machine,
      /./,
    ),
    String: callable('String', ([value]) => (value instanceof Unknown ? value : machine.text(value))),
    Symbol: () => object('symbol'),
    decodeURIComponent: ofTexts(machine, (text) => (text.includes('%') ? machine.unknown([text]) : text)),
    Boolean: ([value]) => machine.truth(value),
    Number: callable(
      'Number',
      ([value]) =>
        isVague(value)
          ? machine.unknown([value])
          : Number(typeof value === 'object' && value ? machine.text(value) : value),
      {
        isFinite: known(([value]) => Number.isFinite(value)),
        isInteger: known(([value]) => Number.isInteger(value)),
        isNaN: known(([value]) => Number.isNaN(value)),
      },
    ),
    parseInt: ([text, base]) =>
      isVague(text) ? machine.unknown([text]) : Number.parseInt(machine.text(text), machine.number(base ?? 0)),
    RegExp: callable('RegExp', ([source, flags]) =>
      regExp(
        machine.text(fieldOf(source, 'source') ?? source),
        machine.text(flags ?? fieldOf(source, 'flags') ?? ''),
        machine,
      ),
    ),
    Set: known(([items]) => setOf(machine.items(items ?? []))),
    Map: ([entries]) => new Table('map', new Map(pairsOf(entries, machine))),
    Array: library(
      'Array',
      {
        isArray: known(([value]) => Array.isArray(value)),
        from: known(([items, map]) =>
          machine.items(items).map((each, index) => (map ? machine.call(map, [each, index]) : each)),
        ),
      },
      machine,
    ),
    Object: library(
      'Object',
      {
        keys: known(([value]) => pairs(value).map(([key]) => key)),
        values: known(([value]) => pairs(value).map(([, each]) => each)),
        entries: known(([value]) => pairs(value)),
        fromEntries: known(([entries]) => new Table('object', new Map(pairsOf(entries, machine)))),
        hasOwn: ([owner, key]) => machine.contains(owner, key),
        freeze: ([value]) => value,
        prototype: library(
          'prototype',
          {
            hasOwnProperty: library(
              'hasOwnProperty',
              { call: ([owner, key]) => machine.contains(owner, key) },
              machine,
            ),
          },
          machine,
        ),
        assign,
      },
      machine,
    ),
    // A buffer is taken for its text.
    Buffer: library(
      'Buffer',
      {
        concat: ([parts]) =>
          machine
            .items(parts)
            .map((each) => machine.text(each))
            .join(''),
        from: ([text, encoding]) => (/base64|hex/.test(String(encoding)) ? machine.unknown([text]) : text),
        isBuffer: () => true,
      },
      machine,
      /^byteLength$/,
    ),
  };
}

export function javascript(machine: Machine, events: Events, load: (name: string) => Value): Runtime {
  const { code: entry } = machine.place;
  const writer = (name: 'stdout' | 'stderr'): Table =>
    object('object', {
      write: ([text, ...rest]) => {
        machine.print(name, machine.string(text));
        for (const callback of rest)
          if (typeof callback === 'function') events.queue.push(() => machine.call(callback, []));
        return true;
      },
      on: () => undefined,
    });
  const stdin = events.stream(() => [machine.read()].filter(Boolean), 'data', ['end', 'close'], {
    fd: 0,
    isTTY: undefined,
    read: () => machine.read() || null,
  });
  const node: Table = library(
    'process',
    {
      argv: ['node', ...(entry.file ? [entry.file] : []), ...machine.process.args],
      env: object('environment', {}, { missing: (name) => variable(name, machine) }),
      platform: 'linux',
      execPath: 'node',
      exitCode: undefined,
      stdin,
      stdout: writer('stdout'),
      stderr: writer('stderr'),
      cwd: () => machine.process.cwd,
      exit([status]) {
        throw new Exited(machine.number(status ?? fieldOf(node, 'exitCode') ?? 0), machine.place);
      },
    },
    machine,
    /^(pid|ppid|version|versions|hrtime|uptime)$/,
  );
  const write: Callable = ([target, text]) => writeFile(target, text, machine);
  const asUrl = (file: string) => object('url', { href: `file://${file}`, pathname: file }, { text: `file://${file}` });
  const fileOf = (url: Value) => machine.string(url).replace(/^file:\/\//, '');
  const read: Callable = ([source]) => readFile(isA(source, 'url') ? fileOf(source) : source, machine);
  const promises = library(
    'fs.promises',
    { readFile: (args, named) => events.promised(() => read(args, named)), writeFile: write, appendFile: write },
    machine,
    /^(mkdir|readdir|stat|unlink|rm|rename)$/,
  );
  const lines = () =>
    machine
      .read()
      .split(/\r?\n/)
      .filter((line, index, all) => line || index < all.length - 1);
  const modules: Record<string, () => Value> = {
    process: () => node,
    path: () => library('path', { ...path(machine), posix: library('path', path(machine), machine) }, machine),
    fs: () =>
      library(
        'fs',
        {
          promises,
          readFileSync: read,
          existsSync: ([file]) => exists(file, machine),
          realpathSync: ([file]) =>
            exists(file, machine)
              ? absolute(machine.string(file), machine)
              : machine.raise('Error', 'ENOENT', { code: 'ENOENT' }),
          writeSync: write,
          writeFileSync: write,
          appendFileSync: write,
        },
        machine,
        /^(?!readSync).*Sync$|^constants$/,
      ),
    'fs/promises': () => promises,
    os: () => library('os', { homedir: () => home(machine), EOL: '\n' }, machine, /./),
    util: () => library('util', { promisify: () => () => machine.unsupported('promisify') }, machine),
    crypto: () => new Unknown('crypto', false),
    url: () =>
      library(
        'url',
        {
          fileURLToPath: ([url]) => fileOf(url),
          pathToFileURL: ([file]) => asUrl(absolute(machine.string(file), machine)),
        },
        machine,
      ),
    module: () => library('module', { createRequire: () => globals.require }, machine),
    child_process: () => library('child_process', childProcess(machine), machine),
    readline: () =>
      library(
        'readline',
        {
          createInterface: ([options]) =>
            fieldOf(options, 'input') === stdin
              ? events.stream(lines, 'line', ['close'], {})
              : machine.unsupported('readline'),
        },
        machine,
      ),
    'stream/consumers': () =>
      library(
        'consumers',
        {
          text: () => events.promised(() => machine.read()),
          json: () => events.promised(() => parseJson(machine.read(), machine)),
        },
        machine,
      ),
  };
  const main = object('object');
  const globals: Members = {
    ...builtins(machine),
    ...events.globals,
    process: node,
    require: object('library', { main }, { call: ([name]) => load(machine.string(name)) }),
    '#import': ([name]) => events.promised(() => load(fileOf(name))),
    URL: ([name, base]) =>
      machine.text(base).startsWith('file:')
        ? asUrl(join(dirname(fileOf(base)), machine.string(name)))
        : machine.unsupported('a URL'),
    Bun: library('Bun', { stdin: modules['stream/consumers']?.() }, machine),
  };
  return {
    global(name, { code }) {
      const [file = '', isMain] = [code.file, code === entry];
      if (name === 'module') return isMain ? main : object('object');
      if (name === '__filename' || name === '__dirname') return name === '__filename' ? file : dirname(file);
      if (name === 'import.meta')
        return object('object', { url: `file://${file}`, filename: file, dirname: dirname(file), main: isMain });
      return /^(Type|Syntax|Range)?Error$/.test(name) ? machine.errorType(name) : listed(globals, name);
    },
    library: (name) => listed(modules, name.replace(/^node:/, ''))?.(),
  };
}
