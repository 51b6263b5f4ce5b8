import type { ParsedScript, SyntaxNode } from 'unbash';
import type { Code } from '../../analysis/scripts/code.js';
import { type Place, type Process, UNKNOWN, type World } from '../world.js';

/** A function stands for an unknown program's status, which is guessed only when something asks for it. */
export type Status = number | (() => number);

export const settled = (status: Status) => (typeof status === 'number' ? status : status());

/** The elements by their keys. A plain variable has only the key 0. */
export type Value = ReadonlyMap<string, string>;

export type Streams = Pick<Process, 'stdin' | 'stdout' | 'stderr'>;

/** Leaves the script, a function or a loop. It is thrown, and is no Error because a stack trace is costly. */
export class Jump {
  constructor(
    readonly kind: 'exit' | 'return' | 'break' | 'continue',
    readonly status: Status,
    readonly levels = 1,
  ) {}
}

/** Variables whose values differ from run to run. */
const VARYING = /^(\$|!|-|_|RANDOM|SECONDS|PPID|E?UID|LINENO|FUNCNAME|BASHPID|BASH_COMMAND|EPOCH\w+)$/;
const PRESET: Record<string, string> = { IFS: ' \t\n', BASH_VERSION: '5.2.0', BASH_VERSINFO: '5', OSTYPE: 'linux-gnu' };

export class Shell {
  variables = new Map<string, Value>();
  exported = new Set<string>();
  associative = new Set<string>();
  functions = new Map<string, { body: SyntaxNode; code: Code }>();
  /** By their long names. `posix` marks sh, whose echo reads escapes. */
  options = new Set<string>();
  traps = new Map<string, string>();
  /** What the running function's local variables hide. */
  hidden?: Map<string, Value | undefined>;
  status: Status = 0;
  /** The status of the current command's last substitution. */
  substituted?: Status;
  /** The running command is a condition, so `set -e` does not apply. */
  isTested = false;
  /** The running code is the text of an `eval` or a trap, whose offsets are not the file's. */
  isPlaceFixed = false;
  /** The command that ran last. */
  place: Place;
  /** `$0` */
  name: string;
  args: string[];
  cwd: string;
  streams: Streams;

  constructor(
    /** The script that is running, which may be a sourced one. */
    public code: Code,
    readonly process: Process,
    readonly world: World,
    /** Runs a script or its text in a shell. */
    readonly run: (script: ParsedScript | string, shell: Shell) => Status,
  ) {
    ({ args: this.args, cwd: this.cwd } = process);
    this.streams = process;
    this.place = { code, start: 0 };
    this.name = code.file ?? 'sh';
  }

  subshell(streams: Partial<Streams> = {}): Shell {
    return Object.assign(new Shell(this.code, this.process, this.world, this.run), this, {
      variables: new Map(this.variables),
      exported: new Set(this.exported),
      functions: new Map(this.functions),
      options: new Set(this.options),
      traps: new Map(),
      streams: { ...this.streams, ...streams },
    });
  }

  private inherited(name: string): string | undefined {
    if (name === '?') return String(settled(this.status));
    if (name === '#') return String(this.args.length);
    if (/^\d+$/.test(name)) return [this.name, ...this.args][Number(name)];
    if (name === 'PWD') return this.cwd;
    if (name === 'BASH_SOURCE') return this.code.file;
    return VARYING.test(name) ? UNKNOWN : (PRESET[name] ?? this.process.env[name] ?? this.world.variable(name));
  }

  elements(name: string): Value {
    if (name === '@' || name === '*') return listValue(this.args);
    const own = this.variables.get(name);
    const inherited = own ? undefined : this.inherited(name);
    return own ?? listValue(inherited === undefined ? [] : [inherited]);
  }

  get(name: string): string | undefined {
    return this.elements(name).get('0');
  }

  set(name: string, text: string, key = '0'): void {
    this.variables.set(name, new Map(this.variables.get(name)).set(key, text));
  }

  /** What a program gets that this shell starts. */
  child(): Process {
    const env = { ...this.process.env };
    for (const [name, value] of this.variables)
      if (this.exported.has(name) || name in env || this.world.variable(name) !== undefined)
        env[name] = value.get('0') ?? '';
    return { ...this.streams, args: [], env, cwd: this.cwd };
  }

  print(text: string): void {
    if (text) this.streams.stdout({ text, place: this.place });
  }

  guess(question: string): boolean {
    return this.world.guess(question, this.place, false);
  }

  /** Does some work with other values in some fields. */
  with<T>(fields: Partial<Shell>, work: () => T): T {
    const before = Object.fromEntries(Object.keys(fields).map((key) => [key, Reflect.get(this, key)]));
    Object.assign(this, fields);
    try {
      return work();
    } finally {
      Object.assign(this, before);
    }
  }
}

export const listValue = (items: readonly string[]): Value => new Map(items.map((item, at) => [String(at), item]));

/** Runs some work until it ends, or leaves by this kind of jump. */
export function until(kind: Jump['kind'], work: () => Status): Status {
  try {
    return work();
  } catch (jump) {
    if (jump instanceof Jump && (jump.kind === kind || kind === 'exit')) return jump.status;
    throw jump;
  }
}
