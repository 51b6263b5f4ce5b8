// The state of one simulated program, and the questions that both languages ask of a value.

import { bounded, isKnown, type Place, type Process, UNKNOWN, Unsupported, type World } from '../world.js';
import { shown } from './notation.js';
import {
  type Callable,
  isA,
  isTuple,
  isVague,
  type Named,
  NO_NAMES,
  object,
  Table,
  Thrown,
  tuple,
  Unknown,
  type Value,
} from './values.js';

const BASES: Record<string, string> = {
  SystemExit: 'BaseException',
  KeyboardInterrupt: 'BaseException',
  Exception: 'BaseException',
  JSONDecodeError: 'ValueError',
  FileNotFoundError: 'OSError',
  KeyError: 'LookupError',
  IndexError: 'LookupError',
  ModuleNotFoundError: 'ImportError',
  CalledProcessError: 'SubprocessError',
};

export class Machine {
  readonly isPython: boolean;
  /** What a function gives that returns nothing. */
  readonly none: null | undefined;
  /** The files that the program has written. */
  readonly written = new Set<string>();
  /** Code has been run before its turn: the rest of an async function. Its caller has yet to wait. */
  isAhead = false;
  /** How often the program has printed. */
  prints = 0;
  private readonly errorTypes = new Map<string, Table>();
  private readonly payloadWords: string[];
  /** A text may hold an unknown part that depends on the payload. */
  private hasMixedPayload = false;

  constructor(
    public place: Place,
    readonly process: Process,
    readonly world: World,
  ) {
    this.isPython = place.code.language === 'python';
    this.none = this.isPython ? null : undefined;
    const input = /"(?:tool_input|toolArgs)":(.*)/s.exec(process.stdin.text)?.[1] ?? process.stdin.text;
    this.payloadWords =
      [input.replace(/"\w+":/g, ''), ...process.args]
        .join(' ')
        .toLowerCase()
        .match(/\w{2,}/g) ?? [];
  }

  unsupported(what: string): never {
    throw new Unsupported(what);
  }

  /** For what would really happen before the code that has been run ahead. */
  expectOrder(): void {
    if (this.isAhead) this.unsupported('an effect before an async function has ended');
  }

  readonly bounded = bounded;

  errorType(name: string): Table {
    const known = this.errorTypes.get(name);
    if (known) return known;
    const root = this.isPython ? 'Exception' : 'Error';
    const base = Object.hasOwn(BASES, name)
      ? BASES[name]
      : name === root || name === 'BaseException'
        ? undefined
        : root;
    const initialise: Callable = (args, _, self) => {
      const text = args.length > 0 ? this.text(args[0]) : '';
      const members = this.isPython ? { args: tuple(args), code: args[0] ?? null } : { message: text, stack: UNKNOWN };
      if (self instanceof Table) Object.assign(self, { text: this.isPython ? text : `${name}: ${text}` });
      for (const [key, value] of Object.entries(members)) if (self instanceof Table) self.entries.set(key, value);
      return this.none;
    };
    const type = object('class', { __name__: name, name, [this.isPython ? '__init__' : 'constructor']: initialise });
    type.parent = base ? this.errorType(base) : undefined;
    this.errorTypes.set(name, type);
    return type;
  }

  raise(name: string, message: Value, members: Record<string, Value> = {}): never {
    const error = this.call(this.errorType(name), [message]);
    for (const [key, value] of Object.entries(members)) if (error instanceof Table) error.entries.set(key, value);
    throw new Thrown(error, this.place);
  }

  call(callee: Value, args: Value[], named: Named = NO_NAMES, self?: Value): Value {
    this.world.step();
    if (typeof callee === 'function') return callee(args, named, self);
    // Such a method's callback only works out a result, though perhaps from the payload.
    if (
      callee instanceof Unknown &&
      /\.(map|flatMap|filter|some|every|find|findIndex|sort|reduce|replace)$/.test(callee.origin) &&
      args.some((each) => typeof each === 'function')
    )
      return new Unknown(this.unknown([callee]).origin, true);
    if (callee instanceof Unknown) return this.opaque([callee, ...args, ...named.values()]);
    if (callee instanceof Table && callee.call) return callee.call(args, named, self);
    if (!isA(callee, 'class')) return this.unsupported('a call of what is not a function');
    const instance = object('instance', {}, { parent: callee });
    const inherited = (key: string) => callee.lineage.flatMap(({ entries }) => entries.get(key) ?? []);
    for (const fields of inherited('#fields').reverse()) this.call(fields, [], NO_NAMES, instance);
    const [initialise] = inherited(this.isPython ? '__init__' : 'constructor');
    if (initialise) this.call(initialise, args, named, instance);
    return instance;
  }

  /** The result of code that is not modelled. Such code may call a function that it is given, which cannot be followed. */
  opaque(inputs: Value[]): Unknown {
    return inputs.some((each) => typeof each === 'function') ? this.unsupported('a callback') : this.unknown(inputs);
  }

  private isFromPayload(value: Value, depth = 3): boolean {
    if (value instanceof Unknown) return value.isAboutPayload;
    if (typeof value === 'string')
      return (
        (this.hasMixedPayload && !isKnown(value)) ||
        value
          .toLowerCase()
          .split(/\W/)
          .some((word) => this.payloadWords.includes(word))
      );
    const parts = value instanceof Table ? (value.text ?? [...value.entries.values()]) : value;
    if (typeof parts === 'string') return this.isFromPayload(parts);
    return Array.isArray(parts) && depth > 0 && parts.some((each) => this.isFromPayload(each, depth - 1));
  }

  unknown(inputs: Value[]): Unknown {
    const names = inputs.map((each) =>
      each instanceof Unknown ? each.origin : each instanceof Table ? each.text : typeof each === 'string' ? each : '',
    );
    const origin = `${this.place.code.file}:${this.place.start} ${names.join(' ')}`.slice(0, 600);
    return new Unknown(
      origin,
      inputs.some((each) => this.isFromPayload(each)),
    );
  }

  truth(value: Value): boolean {
    if (value instanceof Unknown) return this.world.guess(value.origin, this.place, value.isAboutPayload);
    if (typeof value === 'string' && value && !value.replaceAll(UNKNOWN, '')) return this.truth(this.unknown([value]));
    if (this.isPython && Array.isArray(value)) return value.length > 0;
    return this.isPython && isA(value, 'dict', 'set') ? value.entries.size > 0 : Boolean(value);
  }

  tested(subject: string, pattern: string, isMatch: boolean): boolean {
    this.world.tested({ subject, pattern, isMatch, place: this.place });
    return isMatch;
  }

  /** Python's `str`, and JavaScript's `String`. */
  text(value: Value): string {
    if (typeof value === 'string') return value;
    if (value instanceof Unknown) this.hasMixedPayload ||= value.isAboutPayload;
    if (value instanceof Table && value.text !== undefined) return value.text;
    if (this.isPython || value instanceof Unknown) return this.bounded(shown(value, this));
    if (Array.isArray(value)) return this.bounded(value.map((each) => this.text(each ?? '')).join());
    return isA(value, 'object')
      ? '[object Object]'
      : value instanceof Table || typeof value === 'function'
        ? UNKNOWN
        : String(value);
  }

  /** An argument that has to be a text. */
  string(value: Value): string {
    if (typeof value === 'string' || value instanceof Unknown || isA(value, 'path', 'url')) return this.text(value);
    return this.raise('TypeError', `expected a string, and got ${shown(value, this)}`);
  }

  number(value: Value): number {
    return typeof value === 'number' || typeof value === 'boolean'
      ? Number(value)
      : this.unsupported('an unknown number');
  }

  items(value: Value): Value[] {
    if (Array.isArray(value)) return value;
    if (value instanceof Table && value.iterate) return value.iterate();
    if (isVague(value)) return this.truth(value) ? [this.unknown([value, 'item'])] : [];
    if (typeof value === 'string') return [...value];
    if (isA(value, 'dict', 'set')) return [...value.entries.keys()];
    if (isA(value, 'map')) return [...value.entries];
    return value instanceof Table
      ? this.unsupported('a loop over an object')
      : this.raise('TypeError', `${this.text(value)} is not iterable`);
  }

  /** Python's `==`, and JavaScript's `===`. */
  equals(a: Value, b: Value): boolean {
    const isPlain = (value: Value) => typeof value !== 'string' && !(value instanceof Unknown);
    if (!Array.isArray(a) && !Array.isArray(b) && (isVague(a) || isVague(b))) {
      const isOtherType = (typeof a === 'string' && isPlain(b)) || (typeof b === 'string' && isPlain(a));
      return !isOtherType && ((a instanceof Unknown && a === b) || this.truth(this.unknown([a, '==', b])));
    }
    if (typeof a === 'string' && typeof b === 'string') return this.tested(a, b, a === b);
    if (a === b || !this.isPython) return a === b;
    this.world.step();
    if (Array.isArray(a) && Array.isArray(b))
      return (
        isTuple(a) === isTuple(b) && a.length === b.length && a.every((each, index) => this.equals(each, b[index]))
      );
    if (isA(a, 'dict', 'set') && isA(b, a.type))
      return (
        a.entries.size === b.entries.size &&
        [...a.entries].every(([key, each]) => this.equals(each, b.entries.get(this.keyIn(b, key))))
      );
    if (a instanceof Unknown || b instanceof Unknown) return this.truth(this.unknown([a, '==', b]));
    if (isA(a, 'instance') && isA(b, 'instance') && a.parent?.entries.has('#annotated'))
      this.unsupported('equality of records');
    if (isA(a, 'path') && isA(b, 'path')) return a.text === b.text;
    return [a, b].every((each) => typeof each === 'number' || typeof each === 'boolean') && Number(a) === Number(b);
  }

  /** The key of a table that equals this one, or else this one. */
  keyIn({ entries }: Table, key: Value): Value {
    if (entries.has(key) || ![key, ...entries.keys()].some((each) => typeof each === 'object' || isVague(each)))
      return key;
    return [...entries.keys()].find((each) => this.equals(each, key)) ?? key;
  }

  contains(whole: Value, part: Value): boolean {
    if (isA(whole, 'dict', 'set', 'map', 'object')) {
      const isIn = whole.entries.has(this.keyIn(whole, part));
      return typeof part === 'string' && isKnown(part)
        ? this.tested(part, [...whole.entries.keys()].filter((key) => typeof key === 'string').join('|'), isIn)
        : isIn;
    }
    if (isA(whole, 'environment')) return whole.missing?.(this.string(part)) !== undefined;
    if (typeof whole !== 'string' && !(whole instanceof Unknown))
      return this.items(whole).some((each) => this.equals(part, each));
    if (isVague(whole) || isVague(part)) return this.truth(this.unknown([part, 'in', whole]));
    return this.tested(this.text(whole), this.string(part), this.text(whole).includes(this.string(part)));
  }

  print(stream: 'stdout' | 'stderr', text: string): null | undefined {
    this.expectOrder();
    this.prints += 1;
    this.process[stream]({ text, place: this.place });
    return this.none;
  }

  /** Takes the rest of stdin, or its next line. */
  read(isLine = false): string {
    const { stdin } = this.process;
    const taken = stdin.text.slice(0, (isLine && stdin.text.indexOf('\n') + 1) || undefined);
    stdin.text = stdin.text.slice(taken.length);
    return taken;
  }
}
