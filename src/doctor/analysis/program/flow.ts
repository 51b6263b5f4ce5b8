// Follows values through a program without running it. The analysis ignores order: a variable may hold whatever is ever
// assigned to it. It repeats over the reachable code until nothing changes.

import { type Caller, callLibrary, callMethod, ENVIRONMENT, GETS_VARIABLE, isStdinStream, STDIN } from './library.js';
import { type Block, childrenOf, descendants, EXPORTS, type Node, type NodeOf, SELF, writtenKeyOf } from './tree.js';
import {
  ANYTHING,
  across,
  type Contents,
  constantOf,
  type Frame,
  INSTANCE,
  type Module,
  NOTHING,
  only,
  STDIN_TEXT,
  UNKNOWN_VALUE,
  union,
  type Value,
  type Values,
} from './values.js';

/** The module that an import names, or with `part`, that module's submodule. Undefined for a library. */
export type Loader = (from: Module, name: string, part?: string) => Module | undefined;

const NAME_DEPTH = 4;
/** A helper that reads many keys of any value, and is given its own results, would make every combination of those keys. */
const MOST_INNER_FIELDS = 100;
const ASKS_FOR_SELF_TEST = /^(?=.*\barg[sv]\b).*["'](--)?(self.?)?test["']|^args\.(self_?)?test$/;
export const RUN_AS_SCRIPT = /^(__name__ *== *.__main__.|require\.main *===? *module|import\.meta\.main)$/;

/** Whether a test asks if its own file was started, as an ES module does by comparing its URL with the script's path. */
function asksIfStarted(condition: string, { text }: Module): boolean {
  const test = (/^\w+$/.test(condition) && new RegExp(`\\b${condition} *=([^;]*)`).exec(text)?.[1]) || condition;
  const comparesPaths = /argv\[1\]/.test(test) && /import\.meta\.|__filename|endsWith/.test(test);
  return RUN_AS_SCRIPT.test(test.trim()) || (comparesPaths && !/^\s*!|!==? *(?!undefined|[ =])/.test(test));
}

export class Flow implements Caller {
  /** The modules and functions that are reached. */
  readonly frames = new Map<Module | NodeOf<'function'>, Frame>();
  /** The frame in which an object, a function or the like is written. */
  readonly homes = new Map<Value, Frame>();
  private readonly known = new Map<Node, Values>();
  private readonly contents = new Map<Value, Contents>();
  private readonly promises = new Map<Node, Set<Value>>();
  private readonly stars = new Map<Module, Set<Value>>();
  private readonly interned = new Map<unknown, Value>();
  /** What has been given to unanalysed code in this round. */
  private readonly escaped = new Set<Value>();
  private hasGrown = false;
  private readonly innerFields = new Set<string>();

  constructor(
    private readonly entry: Module,
    readonly load: Loader,
  ) {
    this.enter(entry);
    do {
      this.hasGrown = false;
      this.escaped.clear();
      for (const frame of this.frames.values()) for (const node of frame.body.statements) this.evaluate(node, frame);
    } while (this.hasGrown);
  }

  valuesOf(node: Node | undefined): Values {
    return (node && this.known.get(node)) ?? NOTHING;
  }

  contentsOf(value: Value): Contents {
    const contents = this.contents.get(value) ?? {
      fields: new Map(),
      rest: new Set(),
      isInspected: false,
      keysRead: new Set(),
    };
    this.contents.set(value, contents);
    return contents;
  }

  /** The blocks of a branch that can run. A hook skips its self-test, and an imported module skips its main block. */
  blocksOf({ test, blocks }: NodeOf<'branch'>, module: Module): Block[] {
    const condition = test ? module.text.slice(test.start, test.end) : '';
    const isSelfTest = ASKS_FOR_SELF_TEST.test(condition) && !/\b(not|or)\b|!|\|\||=== *-1|< *0/.test(condition);
    const isSkipped = isSelfTest || (module !== this.entry && asksIfStarted(condition, module));
    return isSkipped ? blocks.slice(1) : blocks;
  }

  named(kind: 'library' | 'input' | 'variable', name: string): Value {
    if (kind === 'input' && name.includes('.')) {
      if (this.innerFields.size < MOST_INNER_FIELDS) this.innerFields.add(name);
      if (!this.innerFields.has(name)) return UNKNOWN_VALUE;
    }
    return name.split('.').length > NAME_DEPTH ? UNKNOWN_VALUE : this.intern(`${kind} ${name}`, { kind, name });
  }

  made(kind: 'json' | 'resolver', call: NodeOf<'call'>): Value {
    return this.intern(call, { kind, call });
  }

  settled(call: Node): Set<Value> {
    const values = this.promises.get(call) ?? new Set();
    this.promises.set(call, values);
    return values;
  }

  itemsOf(values: Values): Values {
    return across(values, (value) => this.member(value, undefined));
  }

  invoke(callees: Values, args: readonly Values[], call?: NodeOf<'call'>): Values {
    return across(callees, (callee) => this.call(callee, args, call));
  }

  private intern(key: unknown, value: Value): Value {
    if (!this.interned.has(key)) this.interned.set(key, value);
    return this.interned.get(key) ?? value;
  }

  private add(slot: Set<Value> | undefined, values: Values): void {
    const size = slot?.size;
    for (const value of values) slot?.add(value);
    this.hasGrown ||= slot?.size !== size;
  }

  private enter(owner: Module | NodeOf<'function'>): Frame {
    const known = this.frames.get(owner);
    if (known) return known;
    const parent = this.homes.get(owner);
    const [body, parameters] = owner.kind === 'module' ? [owner.tree.body, []] : [owner.body, owner.parameters];
    const declared = descendants(body.statements).flatMap((node) =>
      node.kind === 'assign' && node.declares && node.target.kind === 'name' ? node.target.name : [],
    );
    const variables = new Map([...parameters, ...declared].map((name) => [name, new Set<Value>()]));
    const module = owner.kind === 'module' ? owner : (parent?.module ?? this.entry);
    const frame = { module, body, parent, variables, returned: new Set<Value>() };
    this.frames.set(owner, frame);
    this.hasGrown = true;
    return frame;
  }

  private variable(name: string, frame: Frame | undefined): Set<Value> | undefined {
    return frame && (frame.variables.get(name) ?? this.variable(name, frame.parent));
  }

  private exported(module: Module, name: string, seen = new Set<Value>()): Values | undefined {
    seen.add(module);
    const stars = [...(this.stars.get(module) ?? [])].filter((star) => !seen.has(star));
    return (
      this.enter(module).variables.get(name) ??
      stars.map((star) => (star.kind === 'module' ? this.exported(star, name, seen) : undefined)).find(Boolean)
    );
  }

  private store(owner: Value, key: string | undefined, values: Values, start: number, isAdded = true): void {
    const { fields, rest } = this.contentsOf(owner);
    if (key !== undefined && !fields.has(key)) fields.set(key, { values: new Set(), start, isAdded });
    this.add(key === undefined ? rest : fields.get(key)?.values, values);
  }

  private member(owner: Value, key: string | undefined): Values {
    switch (owner.kind) {
      case 'input':
        return key === undefined ? ANYTHING : only(this.named('input', owner.name ? `${owner.name}.${key}` : key));
      case 'library':
        if (key === undefined) return STDIN.test(owner.name) ? only(STDIN_TEXT) : ANYTHING;
        if (ENVIRONMENT.test(owner.name) && /^[A-Z]/.test(key)) return only(this.named('variable', key));
        return only(key === 'default' ? owner : this.named('library', `${owner.name}.${key}`));
      case 'module': {
        const whole = this.enter(owner).variables.get(EXPORTS) ?? NOTHING;
        if (key === undefined || key === 'default') return key ? whole : ANYTHING;
        const own = this.exported(owner, key);
        const part = own ? undefined : this.load(owner, '.', key);
        if (part) this.enter(part);
        return union([part ? only(part) : (own ?? NOTHING), across(whole, (each) => this.member(each, key))]);
      }
      case 'class':
        return this.member(INSTANCE, key);
      case 'object':
      case 'list':
      case 'instance': {
        const contents = this.contentsOf(owner);
        const { fields, rest } = contents;
        contents.isInspected = true;
        contents.keysRead.add(key);
        if (key !== undefined) return union([fields.get(key)?.values ?? NOTHING, rest]);
        return union([...[...fields.values()].map(({ values }) => values), rest]);
      }
      case 'stdin':
        return only(owner);
      default:
        return owner.kind === 'literal' && owner.value === null ? NOTHING : ANYTHING;
    }
  }

  /** Unanalysed code receives these arguments, and may call any function among them with any values. */
  private escape(args: readonly Values[]): Values {
    const inside = (value: Value) => [...(this.contents.get(value)?.fields.values() ?? [])].map(({ values }) => values);
    const direct = union(args);
    const fresh = [...direct].filter((each) => !this.escaped.has(each) && this.escaped.add(each));
    for (const value of union([new Set(fresh), ...fresh.filter((each) => each !== INSTANCE).flatMap(inside)]))
      if (value.kind === 'function')
        this.call(
          value,
          value.parameters.map(() => ANYTHING),
        );
    // Whatever unanalysed code makes of stdin, such as a reader or a decoded text, is taken to be stdin still.
    return [...direct].some(isStdinStream) ? only(STDIN_TEXT) : ANYTHING;
  }

  private call(callee: Value, args: readonly Values[], call?: NodeOf<'call'>): Values {
    switch (callee.kind) {
      case 'function': {
        const { variables, returned } = this.enter(callee);
        for (const [index, name] of callee.parameters.entries()) this.add(variables.get(name), args[index] ?? NOTHING);
        for (const { key, value } of call?.named ?? []) this.add(variables.get(key ?? ''), this.valuesOf(value));
        return returned;
      }
      case 'class': {
        const own = callee.members.find(({ key }) => key === 'constructor');
        // A data class makes attributes of its arguments.
        if (!own)
          for (const { key, value, start } of call?.named ?? [])
            if (key) this.store(INSTANCE, key, this.valuesOf(value), start);
        this.invoke(
          own ? this.valuesOf(own.value) : union(callee.bases.map((base) => this.valuesOf(base))),
          args,
          call,
        );
        return only(INSTANCE);
      }
      case 'module':
        return this.invoke(this.member(callee, 'default'), args, call);
      case 'resolver':
        this.add(this.settled(callee.call), args[0] ?? NOTHING);
        return NOTHING;
      case 'library':
        if (GETS_VARIABLE.test(callee.name)) {
          const name = constantOf(args[0] ?? NOTHING);
          return union([typeof name === 'string' ? only(this.named('variable', name)) : ANYTHING, args[1] ?? NOTHING]);
        }
        return (call && callLibrary(callee.name, args, call, this)) ?? this.escape(args);
      default:
        return this.escape(args);
    }
  }

  private method(receiver: Value, name: string, args: readonly Values[], call: NodeOf<'call'>): Values {
    const [first = NOTHING, second = NOTHING] = args;
    const isContainer = receiver.kind === 'object' || receiver.kind === 'list';
    if (name === 'get' && (receiver.kind === 'input' || receiver.kind === 'object'))
      return union([this.member(receiver, constantOf(first)?.toString()), second]);
    if (isContainer && /^(push|append|update|setdefault|extend|pop)$/.test(name)) {
      this.store(receiver, undefined, /^(push|append)$/.test(name) ? first : ANYTHING, call.start);
      return ANYTHING;
    }
    if (['library', 'module', 'class', 'instance'].includes(receiver.kind))
      return this.invoke(this.member(receiver, name === '__init__' ? 'constructor' : name), args, call);
    const own = receiver.kind === 'object' ? this.member(receiver, name) : NOTHING;
    // An object that came through a library may be one of the program's own.
    const methods = receiver === UNKNOWN_VALUE ? this.member(INSTANCE, name) : NOTHING;
    const known = callMethod(receiver, name, args, this) ?? (own.size > 0 ? undefined : this.escape(args));
    return union([known ?? NOTHING, this.invoke(union([own, methods]), args, call)]);
  }

  private evaluateCall(node: NodeOf<'call'>, frame: Frame): Values {
    const { callee } = node;
    const args = node.args.map((arg) => this.evaluate(arg, frame));
    for (const { value } of node.named) this.evaluate(value, frame);
    const name = callee.kind === 'member' ? writtenKeyOf(callee) : undefined;
    if (callee.kind !== 'member' || name === undefined) return this.invoke(this.evaluate(callee, frame), args, node);
    const receivers = this.evaluate(callee.object, frame);
    // A promise is treated as the value that it resolves to.
    if (name === 'then') return this.invoke(args[0] ?? NOTHING, [receivers]);
    if (name === 'catch' || name === 'finally') return union([receivers, this.invoke(args[0] ?? NOTHING, [ANYTHING])]);
    const owners = [...receivers].filter(({ kind }) => ['library', 'module', 'class', 'instance'].includes(kind));
    this.known.set(callee, union(owners.map((owner) => this.member(owner, name))));
    return receivers.size > 0 ? across(receivers, (each) => this.method(each, name, args, node)) : NOTHING;
  }

  private keyOf({ key }: NodeOf<'member'>, frame: Frame): string | undefined {
    return key && constantOf(this.evaluate(key, frame))?.toString();
  }

  private assign({ target, value }: NodeOf<'assign'>, frame: Frame): Values {
    const values = this.evaluate(value, frame);
    if (target.kind === 'name') this.add(this.variable(target.name, frame), values);
    if (target.kind !== 'member') return values;
    const key = this.keyOf(target, frame);
    for (const owner of this.evaluate(target.object, frame))
      this.store(
        owner.kind === 'class' ? INSTANCE : owner,
        key,
        values,
        this.homes.get(owner)?.module === frame.module ? target.start : 0,
      );
    return values;
  }

  private import(node: NodeOf<'import'>, { module }: Frame): Values {
    const loaded = this.load(module, node.name);
    if (!loaded) return only(this.named('library', node.name.replace(/^node:/, '').replace('fs/', 'fs.')));
    this.enter(loaded);
    if (node.isStar && !this.stars.has(module)) this.stars.set(module, new Set());
    if (node.isStar) this.add(this.stars.get(module), only(loaded));
    return only(loaded);
  }

  private compute(node: Node, frame: Frame): Values {
    const each = (nodes: readonly Node[]) => nodes.map((child) => this.evaluate(child, frame));
    switch (node.kind) {
      case 'name':
        if (node.name === SELF) return only(INSTANCE);
        return (
          this.variable(node.name, frame) ??
          this.exported(frame.module, node.name) ??
          only(this.named('library', node.name))
        );
      case 'member': {
        const key = this.keyOf(node, frame);
        return across(this.evaluate(node.object, frame), (owner) => this.member(owner, key));
      }
      case 'call':
        return this.evaluateCall(node, frame);
      case 'choice':
        if (node.test) this.evaluate(node.test, frame);
        return union(each(node.options));
      case 'assign':
        return this.assign(node, frame);
      case 'import':
        return this.import(node, frame);
      case 'return':
        this.add(frame.returned, union(each(childrenOf(node))));
        return NOTHING;
      case 'branch':
        each([
          ...(node.test ? [node.test] : []),
          ...this.blocksOf(node, frame.module).flatMap(({ statements }) => statements),
        ]);
        return NOTHING;
      case 'text': {
        this.homes.set(node, frame);
        const parts = [...union(each(node.parts))].filter(({ kind }) => ['stdin', 'json', 'unknown'].includes(kind));
        // Text that has only white space added is still the same JSON.
        const hasWords = node.parts.some((part) => part.kind === 'literal' && String(part.value).trim());
        return new Set([node, ...(hasWords ? [] : parts)]);
      }
      case 'list':
        for (const [index, values] of each(node.items).entries()) this.store(node, String(index), values, node.start);
        break;
      case 'object':
        for (const { key, value, start } of node.fields) {
          const values = this.evaluate(value, frame);
          this.store(node, key, key === undefined ? union([values, ANYTHING]) : values, start, false);
        }
        break;
      case 'class':
        each(node.bases);
        for (const { key, value, start } of node.members) this.store(INSTANCE, key, this.evaluate(value, frame), start);
        break;
      case 'literal':
      case 'function':
        break;
      default:
        each(childrenOf(node));
        return ANYTHING;
    }
    this.homes.set(node, frame);
    return this.known.get(node) ?? only(node);
  }

  private evaluate(node: Node, frame: Frame): Values {
    const values = this.compute(node, frame);
    this.known.set(node, values);
    return values;
  }
}
