// The files that a Python or JavaScript program writes and removes.

import { among } from '../../../shell/options.js';
import { isKnown, UNKNOWN } from '../../../shell/values.js';
import { EXITS } from '../program/exits.js';
import { type Flow, RUN_AS_SCRIPT } from '../program/flow.js';
import { ENVIRONMENT, STDIN } from '../program/library.js';
import { libraryCalled } from '../program/places.js';
import { type Block, childrenOf, descendants, type Node, type NodeOf, writtenKeyOf } from '../program/tree.js';
import { across, type Frame, type Module, NOTHING, only, type Value, type Values } from '../program/values.js';
import type { Program } from '../scripts/code.js';
import { type Held, joined, parentOf, resultOf, textOf } from './program-library.js';
import { tablesFilledBy } from './sql.js';
import { EffectsWalk, ownPath, type Start } from './walk.js';

const WRITES =
  /^(fs\.(promises\.)?(append|write)File(Sync)?|Bun\.write|Deno\.writeTextFile(Sync)?|\.write_(text|bytes))$/;
const WRITES_TO_OPEN_FILE =
  /^(\.(write|end|appendFile|writeFile)|fs\.(write|appendFile|writeFile)Sync|json\.dump|print)$/;
const REMOVES =
  /^(fs\.(promises\.)?(unlink|rm|rmdir|rename|truncate)(Sync)?|os\.(remove|unlink|rename|replace)|shutil\.(rmtree|move)|Deno\.remove(Sync)?|\.(unlink|rename))$/;
/** The calls in a `try` that only reads the payload. Such a `try` does not fail. */
const READS_PAYLOAD = /^(json\.loads?|JSON\.parse|sys\.stdin\..*|Bun\.stdin\..*|fs\.readFileSync)$/;

const isFunction = (value: Value) => value.kind === 'function';
const isLibrary = (values: Values, name: RegExp) =>
  [...values].some((value) => value.kind === 'library' && name.test(value.name));

class ProgramWalk extends EffectsWalk {
  /** Keyed by the flow's set of values for each variable. */
  private readonly held = new Map<Values, Held>();
  private readonly entered = new Set<Frame>();
  /** What runs once stdin has ended, and so after the rest of the script. */
  private readonly deferred: Values[] = [];
  private returned: Held = UNKNOWN;

  constructor(
    start: Start,
    private readonly flow: Flow,
    private readonly entry: Module,
    private readonly path: string,
  ) {
    super(start);
  }

  run(): void {
    this.load(this.entry);
    for (const callback of this.deferred) this.invoke(callback, []);
    // A function whose callers are not known may still remove a file.
    for (const frame of this.flow.frames.values()) if (!this.entered.has(frame)) this.maybe(() => this.body(frame));
  }

  private codeOf = ({ module }: Frame) => this.start.all.find(({ program }) => program?.module === module);
  private sourceOf = ({ start, end }: Node, { module }: Frame) => module.text.slice(start, end);

  private slot(name: string, frame: Frame | undefined): Values | undefined {
    return frame && (frame.variables.get(name) ?? this.slot(name, frame.parent));
  }

  private statements({ statements }: Block, frame: Frame): void {
    for (const node of statements) this.evaluate(node, frame);
  }

  private body(frame: Frame, statements = frame.body.statements): Held {
    const outer = this.returned;
    this.returned = UNKNOWN;
    this.entered.add(frame);
    this.enter(() => this.statements({ ...frame.body, statements }, frame));
    const { returned } = this;
    this.returned = outer;
    return returned;
  }

  private load(module: Module): void {
    const frame = this.flow.frames.get(module);
    if (!frame || this.entered.has(frame)) return;
    const code = this.codeOf(frame);
    if (code) this.start.effects.reached.add(code);
    if (module.tree.error) this.loseTrack();
    this.body(frame);
  }

  private callFunction(callee: NodeOf<'function'>, args: readonly Held[], named = new Map<string, Held>()): Held {
    const frame = this.flow.frames.get(callee);
    if (!frame) return UNKNOWN;
    const given = new Map([...args.map((held, at) => [callee.parameters[at] ?? '', held] as const), ...named]);
    for (const [name, slot] of frame.variables) this.held.set(slot, given.get(name) ?? UNKNOWN);
    // Python's defaults are assignments that start with the function.
    const isOverridden = (node: Node) =>
      node.kind === 'assign' &&
      node.start === callee.start &&
      node.target.kind === 'name' &&
      given.has(node.target.name);
    return this.body(
      frame,
      frame.body.statements.filter((node) => !isOverridden(node)),
    );
  }

  private invoke(callees: Values, args: readonly Held[], named?: Map<string, Held>): Held {
    const [first] = callees;
    if (first?.kind === 'function' && callees.size === 1) return this.callFunction(first, args, named);
    for (const each of [...callees].filter(isFunction)) this.maybe(() => this.callFunction(each, args, named));
    return UNKNOWN;
  }

  private calleesOf({ callee }: NodeOf<'call'>): Values {
    const { flow } = this;
    const started = (value: Value) =>
      value.kind === 'class'
        ? flow.valuesOf(value.members.find(({ key }) => key === 'constructor')?.value)
        : only(value);
    if (callee.kind !== 'member' || flow.valuesOf(callee).size > 0) return across(flow.valuesOf(callee), started);
    const method = (owner: Value) => flow.contentsOf(owner).fields.get(writtenKeyOf(callee) ?? '')?.values ?? NOTHING;
    return across(flow.valuesOf(callee.object), method);
  }

  /** Walks the functions that a library is given. */
  private callBack(node: NodeOf<'call'>, name: string, event: Held | undefined): void {
    const { callee } = node;
    const isOnStdin = callee.kind === 'member' && isLibrary(this.flow.valuesOf(callee.object), STDIN);
    // These callbacks run after an error or a delay, if at all.
    if (among('setTimeout setInterval .catch process.on', name) || event === 'error') return;
    for (const [index, arg] of node.args.entries()) {
      const callback = this.flow.valuesOf(arg);
      if (isOnStdin && (event === 'end' || event === 'close') && this.isDirect) this.deferred.push(callback);
      else if (index === 0 && among('.then .finally Promise', name)) this.invoke(callback, []);
      else this.maybe(() => this.invoke(callback, []));
    }
  }

  private note(path: string, { start }: Node, frame: Frame, table?: string): void {
    const code = this.codeOf(frame);
    if (code) this.write({ path, table, code, start });
  }

  private query(method: string, [database, text]: readonly Held[], node: Node, frame: Frame): Held | undefined {
    if (typeof database !== 'object' || database.kind === 'file') return undefined;
    const { path } = database;
    const sql = database.kind === 'statement' ? database.sql : textOf(text);
    if (method === '.prepare' || method === '.query') return { kind: 'statement', path, sql };
    if (among('.execute .executescript .exec .run', method))
      for (const table of tablesFilledBy(sql)) this.note(path, node, frame, table);
    return method === '.cursor' ? database : UNKNOWN;
  }

  private call(node: NodeOf<'call'>, frame: Frame): Held {
    const { callee } = node;
    const receiver = this.evaluate(callee.kind === 'member' ? callee.object : callee, frame);
    const given = node.args.map((arg) => this.evaluate(arg, frame));
    const named = new Map(node.named.map(({ key = '', value }) => [key, this.evaluate(value, frame)]));
    const callees = this.calleesOf(node);
    const method = callee.kind === 'member' ? writtenKeyOf(callee) : '';
    if ([...callees].some(isFunction)) {
      if (method !== undefined) return this.invoke(callees, given, named);
      this.maybe(() => this.invoke(callees, given, named));
    }
    const [library] = libraryCalled(node, this.flow);
    // The flow treats `Path(__file__)` as the library's `__file__`.
    const isMethod = !library || (receiver !== UNKNOWN && callee.kind === 'member');
    const name = isMethod ? `.${method}` : library;
    const args = [
      ...(isMethod ? [receiver] : []),
      ...given,
      ...['mode', 'file'].flatMap((key) => named.get(key) ?? []),
    ];
    const [first, second] = args;
    // A text's `replace` takes two arguments, and a path's takes one.
    const isMove = name === '.replace' && given.length === 1;
    const file = args.find((each) => typeof each === 'object' && each.kind === 'file');
    if (EXITS.test(name)) this.mayHaveExited = true;
    else if (name === 'os.chdir' || name === 'process.chdir') this.moveTo(textOf(first));
    else if (REMOVES.test(name) || isMove || (WRITES.test(name) && second === '')) this.remove(textOf(first));
    else if (typeof file === 'object' && WRITES_TO_OPEN_FILE.test(name) && args.length > 1)
      this.note(file.path, node, frame);
    else if (WRITES.test(name)) this.note(textOf(first), node, frame);
    this.callBack(node, name, given[0]);
    if (method === 'get' && this.isWorkingFolder(node)) return this.start.folder;
    const { folder } = this;
    return this.query(name, args, node, frame) ?? resultOf(name, args, { ...this.start, folder });
  }

  private isWorkingFolder(node: Node): boolean {
    return [...this.flow.valuesOf(node)].some((value) => value.kind === 'input' && value.name === 'cwd');
  }

  private locationOf({ module }: Frame): string {
    if (module === this.entry || !module.file) return this.path;
    return ownPath(module.file);
  }

  private member(node: NodeOf<'member'>, frame: Frame): Held {
    const { object } = node;
    const key = writtenKeyOf(node) ?? '';
    const owners = this.flow.valuesOf(object);
    const [owner] = owners;
    const path = textOf(this.evaluate(object, frame));
    if (isLibrary(owners, ENVIRONMENT)) return this.start.environment(key) || UNKNOWN;
    if (this.isWorkingFolder(node)) return this.start.folder;
    if (owner?.kind === 'module')
      return this.held.get(this.slot(key, this.flow.frames.get(owner)) ?? NOTHING) ?? UNKNOWN;
    if (this.sourceOf(object, frame) === 'import.meta')
      return /^dir(name)?$/.test(key) ? parentOf(this.locationOf(frame)) : this.locationOf(frame);
    if (key === 'parents' || key === 'parent') return parentOf(path);
    const isAncestor = object.kind === 'member' && writtenKeyOf(object) === 'parents' && /^\d$/.test(key);
    return isAncestor && isKnown(path) ? joined([path, '../'.repeat(Number(key)), '.']) : UNKNOWN;
  }

  private text(node: NodeOf<'text'>, frame: Frame): string {
    const parts = node.parts.map((part) => textOf(this.evaluate(part, frame)));
    const [left, middle] = node.parts;
    // The tree has Python's `a / b` with a slash that spans it all, and `a % b` as if it were a sum.
    if (middle?.start === node.start && parts[1] === '/') return joined(parts.toSpliced(1, 1));
    const isFormat = left && middle && frame.module.text.slice(left.end, middle.start).includes('%');
    return isFormat ? (parts[0] ?? '').replace(/%./g, UNKNOWN) : parts.join('');
  }

  private assign({ target, value }: NodeOf<'assign'>, frame: Frame): Held {
    const held = this.evaluate(value, frame);
    const slot = target.kind === 'name' && this.slot(target.name, frame);
    // The tree has `a += b` with only what is added.
    const isAddition = value.kind === 'text' && value.start <= target.start;
    if (slot)
      this.held.set(slot, this.isDirect && !isAddition ? held : this.settled(isAddition ? UNKNOWN : textOf(held)));
    return held;
  }

  private choice({ test, options: [first, ...others] }: NodeOf<'choice'>, frame: Frame): Held {
    const leading = test ?? first;
    const held = leading ? this.evaluate(leading, frame) : UNKNOWN;
    for (const option of test && first ? [first, ...others] : others) this.maybe(() => this.evaluate(option, frame));
    return (!test && held) || UNKNOWN;
  }

  private attempt({ blocks }: NodeOf<'branch'>, frame: Frame): void {
    const nodes = descendants(blocks[0]?.statements ?? []);
    const isHarmless = (node: Node) =>
      node.kind !== 'import' &&
      (node.kind !== 'call' ||
        isLibrary(this.flow.valuesOf(node.callee), READS_PAYLOAD) ||
        (node.callee.kind === 'member' && among('get strip trim toString', writtenKeyOf(node.callee) ?? '')));
    const takesPayload = (node: Node) => [...this.flow.valuesOf(node)].some((value) => value.kind === 'input');
    const cannotFail = nodes.some(takesPayload) && nodes.every(isHarmless);
    for (const block of blocks)
      if (!block.isHandler) this.statements(block, frame);
      else if (!cannotFail) this.maybe(() => this.statements(block, frame));
  }

  private branch(node: NodeOf<'branch'>, frame: Frame): void {
    const { test, blocks } = node;
    const isScript = test && frame.module === this.entry && RUN_AS_SCRIPT.test(this.sourceOf(test, frame));
    if (isScript && blocks[0]) this.statements(blocks[0], frame);
    else if (!test && frame.module.text.startsWith('try', node.start)) this.attempt(node, frame);
    else {
      if (test) this.evaluate(test, frame);
      for (const block of this.flow.blocksOf(node, frame.module)) this.maybe(() => this.statements(block, frame));
    }
  }

  private evaluate(node: Node, frame: Frame): Held {
    switch (node.kind) {
      case 'literal':
        return typeof node.value === 'string' ? node.value : UNKNOWN;
      case 'name': {
        const slot = this.slot(node.name, frame);
        if (slot) return this.held.get(slot) ?? UNKNOWN;
        if (node.name === '__dirname') return parentOf(this.locationOf(frame));
        return node.name === '__file__' || node.name === '__filename' ? this.locationOf(frame) : UNKNOWN;
      }
      case 'text':
        return this.text(node, frame);
      case 'member':
        return this.member(node, frame);
      case 'call':
        return this.call(node, frame);
      case 'assign':
        return this.assign(node, frame);
      case 'choice':
        return this.choice(node, frame);
      case 'branch':
        this.branch(node, frame);
        break;
      case 'import':
        for (const value of this.flow.valuesOf(node)) if (value.kind === 'module') this.load(value);
        break;
      case 'return': {
        const held = node.value ? this.evaluate(node.value, frame) : UNKNOWN;
        this.returned = this.isDirect ? held : UNKNOWN;
        this.mayHaveReturned = true;
        break;
      }
      case 'throw':
        this.mayHaveExited = true;
        break;
      case 'other':
        // The node may be a comprehension, which is a loop.
        for (const child of node.children) this.maybe(() => this.evaluate(child, frame));
        this.mayHaveExited ||= frame.module.text.startsWith('assert ', node.start);
        break;
      default:
        for (const child of childrenOf(node)) this.evaluate(child, frame);
    }
    return UNKNOWN;
  }
}

/** `path` is the script's own path, as the script sees it. */
export function walkProgram({ flow, module }: Program, path: string, start: Start): void {
  new ProgramWalk(start, flow, module, path).run();
}
