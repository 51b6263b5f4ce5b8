// Python's standard library, as far as hooks use it.

import { UNKNOWN } from '../world.js';
import type { Machine } from './machine.js';
import { memberOf } from './members.js';
import { parseJson, toJson } from './notation.js';
import { argumentParser } from './python-arguments.js';
import { exit, pythonBuiltins, pythonType } from './python-builtins.js';
import { file, joinedPath, osPath } from './python-files.js';
import { matchesGlob, re, shlex } from './python-patterns.js';
import type { Runtime } from './run.js';
import { home, launch, library, variable } from './system.js';
import {
  type Callable,
  Exited,
  fieldOf,
  isA,
  listed,
  type Members,
  NO_NAMES,
  object,
  type Table,
  tuple,
  Unknown,
  type Value,
} from './values.js';

/** Modules whose results are simply unknown. */
const HARMLESS =
  /^(time|datetime|zoneinfo|hashlib|hmac|base64|uuid|random|secrets|math|string|textwrap|unicodedata|logging|warnings|traceback|tempfile|shutil|glob|fcntl|stat|errno|platform|getpass|socket|urllib|http|sqlite3|tomllib|difflib|yaml|dotenv)(\.|$)/;
/** Modules that are always there, so that only a use of one stops the simulation. */
const STANDARD =
  /^(ast|asyncio|atexit|codecs|collections|copy|csv|ctypes|enum|importlib|inspect|itertools|operator|select|signal|threading|types|abc|concurrent|configparser|locale)(\.|$)/;
const [PIPE, STDOUT, DEVNULL] = [-1, -2, -3];

function subprocess(machine: Machine): Members {
  const run: Callable = ([given], named) => {
    const isTaken = (stream: string) => Boolean(named.get('capture_output') || named.get(stream));
    const command = named.get('shell') || Array.isArray(given) ? given : [given];
    const captures = (['stdout', 'stderr'] as const).filter(isTaken);
    const { status, stdout, stderr } = launch(
      { command, input: named.get('stdin') === DEVNULL ? '' : named.get('input'), cwd: named.get('cwd'), captures },
      machine,
    );
    const members = { stdout, stderr, output: stdout };
    return named.get('check') && status() !== 0
      ? machine.raise('CalledProcessError', `exit status ${status()}`, { ...members, returncode: status() })
      : object('result', members, { missing: (key) => (key === 'returncode' ? status() : machine.unsupported(key)) });
  };
  const giving =
    (field: string, options: Members): Callable =>
    (args, named) =>
      memberOf(run(args, new Map([...named, ...Object.entries(options)])), field, machine);
  const errors = ['CalledProcessError', 'SubprocessError', 'TimeoutExpired'].map((name) => [
    name,
    machine.errorType(name),
  ]);
  return {
    ...Object.fromEntries(errors),
    PIPE,
    STDOUT,
    DEVNULL,
    run,
    call: giving('returncode', {}),
    check_call: giving('returncode', { check: true }),
    check_output: giving('stdout', { check: true, stdout: PIPE }),
    CompletedProcess: object('type'),
  };
}

function json(machine: Machine): Members {
  const dumps: Callable = ([value], named) =>
    toJson(value, named.get('indent'), machine.items(named.get('separators') ?? [', ', ': ']).map(String), machine);
  return {
    dumps,
    dump: ([value, target], named) => machine.call(memberOf(target, 'write', machine), [dumps([value], named)]),
    loads: ([text]) => parseJson(text, machine),
    load: ([source]) => parseJson(machine.call(memberOf(source, 'read', machine), []), machine),
    JSONDecodeError: machine.errorType('JSONDecodeError'),
  };
}

function os(machine: Machine): Members {
  const { env } = machine.process;
  const getenv: Callable = ([name, fallback], named) => {
    const value = variable(machine.string(name), machine);
    return (
      (value instanceof Unknown && !machine.truth(value) ? undefined : value) ??
      fallback ??
      named.get('default') ??
      null
    );
  };
  const setdefault: Callable = (args) => (env[machine.string(args[0])] = machine.text(getenv(args, NO_NAMES)));
  return {
    name: 'posix',
    sep: '/',
    pathsep: ':',
    linesep: '\n',
    devnull: '/dev/null',
    path: osPath(machine),
    environ: object(
      'environment',
      { get: getenv, setdefault, copy: () => machine.unknown([]) },
      { missing: (name) => variable(name, machine) },
    ),
    getenv,
    getcwd: () => machine.process.cwd,
    fspath: ([path]) => machine.string(path),
    _exit([status]) {
      throw new Exited(machine.number(status), machine.place);
    },
  };
}

export function python(machine: Machine): Runtime {
  const { process, place } = machine;
  const stream = (name: 'stdout' | 'stderr') =>
    file(
      () => '',
      (text) => machine.print(name, machine.string(text)),
      machine,
    );
  const argv = [place.code.file ?? '-c', ...process.args];
  const sys = library(
    'sys',
    {
      argv,
      path: [],
      exit: exit(machine),
      executable: 'python3',
      platform: 'linux',
      version_info: tuple([3, 12, 0]),
      stdin: file(
        (isLine) => machine.read(isLine),
        () => null,
        machine,
      ),
      stdout: stream('stdout'),
      stderr: stream('stderr'),
    },
    machine,
    /^(version|exc_info|getfilesystemencoding)$/,
  );
  const path = pythonType('path', (parts) => joinedPath(parts, machine), {
    cwd: () => joinedPath([process.cwd], machine),
    home: () => joinedPath([home(machine)], machine),
  });
  const glob: Callable = ([name, pattern]) => matchesGlob(name, pattern, machine);
  const field: Callable = (_, named) =>
    object(
      'field',
      {},
      {
        call: () =>
          named.has('default_factory') ? machine.call(named.get('default_factory'), []) : named.get('default'),
      },
    );
  const typing = (): Table =>
    object(
      'library',
      { TYPE_CHECKING: false, cast: ([, value]) => value, NamedTuple: object('class', { __name__: 'NamedTuple' }) },
      { missing: () => object('library', {}, { call: () => UNKNOWN }) },
    );
  const modules: Record<string, () => Value> = {
    sys: () => sys,
    os: () =>
      library(
        'os',
        os(machine),
        machine,
        /^(makedirs|mkdir|listdir|scandir|walk|remove|unlink|rename|replace|chmod|stat|access|getpid|getppid|getuid|fsync|[A-Z_]+)$/,
      ),
    'os.path': () => osPath(machine),
    posixpath: () => osPath(machine),
    re: () => library('re', { ...re(machine), Pattern: object('type'), Match: object('type') }, machine),
    json: () => library('json', json(machine), machine),
    shlex: () => library('shlex', shlex(machine), machine),
    subprocess: () => library('subprocess', subprocess(machine), machine),
    fnmatch: () => library('fnmatch', { fnmatch: glob, fnmatchcase: glob }, machine),
    pathlib: () => library('pathlib', { Path: path, PurePath: path, PurePosixPath: path }, machine),
    io: () =>
      library('io', { TextIOWrapper: ([inner]) => (isA(inner, 'file') ? inner : machine.unsupported('io')) }, machine),
    argparse: () =>
      library('argparse', { ArgumentParser: () => argumentParser(machine) }, machine, /^(Namespace|\w+Formatter)$/),
    contextlib: () =>
      library(
        'contextlib',
        { suppress: (types) => object('suppress', {}, { iterate: () => types }), contextmanager: null },
        machine,
      ),
    dataclasses: () => library('dataclasses', { dataclass: null, field }, machine, /^(asdict|replace)$/),
    functools: () => library('functools', {}, machine, /^(lru_cache|cache|wraps)$/),
    typing,
    'collections.abc': typing,
    __future__: typing,
  };
  const builtins = pythonBuiltins(machine, (name) => fieldOf(sys, name));
  const unmodelled = (name: string): Table =>
    object('library', {}, { missing: (key) => unmodelled(`${name}.${key}`), call: () => machine.unsupported(name) });
  return {
    global(name, { code }) {
      if (name === '__name__') return code === place.code ? '__main__' : 'module';
      if (name === '__file__') return code.file;
      if (/^(IO|Environment)Error$/.test(name)) return machine.errorType('OSError');
      return /(Error|Exception|Interrupt|Warning)$|^(SystemExit|StopIteration)$/.test(name)
        ? machine.errorType(name)
        : listed(builtins, name);
    },
    library: (name) =>
      listed(modules, name)?.() ??
      (HARMLESS.test(name) ? new Unknown(name, false) : STANDARD.test(name) ? unmodelled(name) : undefined),
  };
}
