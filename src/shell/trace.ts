// What doctor needs of shell code: each command once, where it is written. Positions are offsets in the code.

import type { Command, Redirected, Redirection, SyntaxNode, Word } from 'unbash';
import { bashismOf, isBadSubstitution } from './bashisms.js';
import { among } from './options.js';
import { SETS_VARIABLES, ShellState } from './state.js';
import { evaluate, UNIQUE, UNKNOWN, type Variables } from './values.js';
import { type Edge, type Loop, type ShellFunction, Walker } from './walk.js';

interface CallContext {
  /** The text of the tests that decide whether this runs. Empty when it always does. */
  conditions: string;
  /** The innermost stretch of code around it that runs only under a condition. Undefined when there is none. */
  branch?: { start: number; end: number };
  /** The name of the function that holds it. */
  inFunction?: string;
  /** The innermost subshell around it, within its function. An `exit` ends only that. */
  subshell?: { isPiped: boolean; end: number; block: number };
  /** Its failure is looked at, as in an `if` or before `||`. */
  tested: boolean;
  output: 'stdout' | 'stderr' | 'elsewhere';
  /** Its stdin is a pipe or a file, not the script's own. */
  fed: boolean;
  /** The command before it in a pipeline, a here-string's word, or a here-document. */
  feed?: { kind: 'pipe' | 'string' | 'document'; start: number; end: number; replacesPipe?: boolean };
  /** The variable that is assigned its output. */
  capturedBy?: string;
  inBackground: boolean;
  /** Where the list of statements that holds it starts. */
  block: number;
}

export interface Call extends CallContext {
  /** The program and its arguments, evaluated. */
  values: string[];
  words: Word[];
  /** Where the last `cd` went. `.` before any. */
  folder: string;
  start: number;
  /** Past its here-document, if it has one. */
  end: number;
}

export interface Trace {
  calls: Call[];
  redirects: { operator: string; target: string; folder: string; start: number; isTried: boolean }[];
  /** Variables that are read and never given a value here. */
  inherited: { name: string; start: number; fallback?: 'constant' | 'computed'; capturedBy?: string }[];
  assigned: Set<string>;
  /** Those that get another value when a test of their own says so, as in `[ -f "$a" ] || a=…`. */
  replaced: Set<string>;
  functions: Set<string>;
  bashisms: { what: string; start: number }[];
  badSubstitutions: { text: string; start: number }[];
  error?: { message: string; pos: number };
}

function feedOf(redirect: Redirection, earlier: CallContext['feed']): CallContext['feed'] {
  if (redirect.type === 'HereString') return { kind: 'string', start: redirect.pos, end: redirect.end };
  if (redirect.type !== 'HereDoc') return undefined;
  return { kind: 'document', start: redirect.body.pos, end: redirect.body.end, replacesPipe: earlier?.kind === 'pipe' };
}

const inSubshell = (setting: CallContext, { type, end }: SyntaxNode): CallContext => ({
  ...setting,
  subshell: { isPiped: type === 'Pipeline', end, block: setting.block },
});

function inStage(setting: CallContext, stages: readonly SyntaxNode[], index: number): CallContext {
  const before = stages[index - 1];
  const piped: CallContext = before
    ? { ...setting, fed: true, feed: { kind: 'pipe', start: before.pos, end: before.end } }
    : setting;
  return index === stages.length - 1 ? piped : { ...piped, output: 'elsewhere', capturedBy: undefined };
}

/** Doctor reports only what is certain, so each word has one value, in which whatever may vary is UNKNOWN. */
class CertainState extends ShellState {
  constructor(private readonly outer: Variables) {
    super({ folder: outer.folder ?? '.' });
  }

  protected override inherited(name: string): string | undefined {
    return this.outer.get(name);
  }

  protected override unknown(): string {
    return UNKNOWN;
  }

  override expand(word: Word): string[] {
    const get = (name: string) => {
      const [latest, ...others] = this.valuesOf(name) ?? [];
      return others.length === 0 || latest?.includes(UNIQUE) ? latest : UNKNOWN;
    };
    return [evaluate(word, { ...this.outer, get })];
  }
}

/** `A="${A:-constant}"` gives A no value of the script's own. */
const PASSES_ON = /^(\w+)="?(\$\{\w+:?-)*\$\{?\1(:?-[\w{}-]*)?\}*"?$/;

const spanOf = ({ pos, end }: SyntaxNode) => ({ start: pos, end });
const textOf = (word: Word, state: ShellState) => state.expand(word).join('');
const folderOf = ({ folder }: ShellState) => (/^[~$`]/.test(folder) ? UNKNOWN : folder);

class Tracer extends Walker<CallContext> {
  readonly trace: Trace = {
    calls: [],
    redirects: [],
    inherited: [],
    assigned: new Set(),
    replaced: new Set(),
    functions: new Set(),
    bashisms: [],
    badSubstitutions: [],
  };
  /** The variables that each function sets. */
  private readonly setBy = new Map<string, [name: string, values: readonly string[]][]>();

  constructor(private readonly code: string) {
    super();
  }

  read(variables: Variables): void {
    const top: CallContext = {
      conditions: '',
      tested: false,
      output: 'stdout',
      fed: false,
      inBackground: false,
      block: 0,
    };
    this.walk(this.code, top, new CertainState(variables));
  }

  private noteAssigned(name: string, { conditions }: CallContext): void {
    if (conditions.match(/(?<=\$\{?)\w+/g)?.includes(name)) this.trace.replaced.add(name);
    this.trace.assigned.add(name);
  }

  private redirected(redirects: readonly Redirection[], setting: CallContext, state: ShellState): CallContext {
    let { output, fed, feed } = setting;
    for (const redirect of redirects) {
      const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
      const { operator } = redirect;
      const target = redirect.type === 'Redirect' && redirect.target ? textOf(redirect.target, state) : '';
      if (operator.startsWith('<')) {
        if ((descriptor ?? 0) === 0) [fed, feed] = [true, feedOf(redirect, feed)];
      } else if ((descriptor ?? 1) === 1) output = target === '2' || target === '/dev/stderr' ? 'stderr' : 'elsewhere';
      if (target && !operator.endsWith('&'))
        this.trace.redirects.push({
          operator,
          target,
          folder: folderOf(state),
          start: redirect.pos,
          isTried: setting.tested || setting.conditions.includes(target),
        });
    }
    return { ...setting, output, fed, feed };
  }

  protected group({ redirects }: Redirected, setting: CallContext, state: ShellState): CallContext {
    return this.redirected(redirects, setting, state);
  }

  protected command(node: Command, setting: CallContext, state: ShellState): void {
    const own = this.redirected(node.redirects, setting, state);
    if (!node.name) return;
    const words = [node.name, ...node.args.filter((word) => word.type === 'Word')];
    const values = words.map((word) => textOf(word, state));
    const end = Math.max(node.end, ...node.redirects.map((each) => (each.type === 'HereDoc' ? each.body.end : 0)));
    this.trace.calls.push({ ...own, values, words, folder: folderOf(state), start: node.pos, end });
    const [name = '', ...operands] = values;
    if (among(SETS_VARIABLES, name)) for (const operand of operands) this.noteAssigned(operand, setting);
    state.follow(values);
    for (const [variable, set] of this.setBy.get(name) ?? [])
      state.define(variable, [...new Set([...set, ...(state.valuesOf(variable) ?? [])])]);
  }

  protected loop(node: Loop, setting: CallContext, state: ShellState, round: (setting: CallContext) => void): void {
    if ('name' in node) {
      this.noteAssigned(node.name.value, setting);
      state.define(node.name.value, undefined);
    }
    // A round may find what an earlier one has assigned.
    for (const name of this.code.slice(node.pos, node.end).match(/\b\w+(?=\+?=)/g) ?? [])
      if (state.valuesOf(name)) state.define(name, undefined);
    round(setting);
  }

  /** The body may have set its variables by the time that any later command runs. */
  protected definition({ name, body }: ShellFunction, setting: CallContext, state: ShellState): void {
    const start = state.fork();
    const inner = { ...this.under(setting, name), branch: spanOf(body), inFunction: name.value, subshell: undefined };
    state.either([() => state.inFunction(undefined, () => this.visit(body, inner, state))]);
    state.folder = start.folder;
    this.setBy.set(name.value, state.changesSince(start));
  }

  private under(setting: CallContext, ...tests: readonly SyntaxNode[]): CallContext {
    const text = tests.map(({ pos, end }) => this.code.slice(pos, end)).join('\n');
    return { ...setting, conditions: `${setting.conditions}\n${text}` };
  }

  private note(node: SyntaxNode, setting: CallContext): void {
    const [{ trace }, { capturedBy }] = [this, setting];
    const what = bashismOf(node, this.code);
    if (what) trace.bashisms.push({ what, start: node.pos });
    if (node.type === 'Assignment' && !PASSES_ON.test(this.code.slice(node.pos, node.end)))
      this.noteAssigned(node.name, setting);
    if (node.type === 'Function') trace.functions.add(node.name.value);
    if (node.type === 'SimpleExpansion')
      trace.inherited.push({ name: node.text.slice(1), start: node.pos, capturedBy });
    if (node.type === 'ParameterExpansion') {
      if (isBadSubstitution(node.text)) trace.badSubstitutions.push({ text: node.text, start: node.pos });
      const given = node.operation?.type === 'Default' ? node.operation.operand.text : '';
      const fallback = /^(""|\{\}?)?$/.test(given) ? undefined : /[$`]/.test(given) ? 'computed' : 'constant';
      trace.inherited.push({ name: node.parameter, start: node.pos, fallback, capturedBy });
    }
  }

  protected override visit(node: SyntaxNode, setting: CallContext, state: ShellState): void {
    this.note(node, setting);
    super.visit(node, setting, state);
  }

  protected placeOf(edge: Edge, setting: CallContext): CallContext {
    const inner = this.settingOf(edge, setting);
    if (inner.conditions === setting.conditions) return inner;
    // In `a && b && c`, whatever reaches b goes on to c.
    return { ...inner, branch: spanOf(edge.parent.type === 'AndOr' ? edge.parent : edge.child) };
  }

  private settingOf({ parent, child, index }: Edge, setting: CallContext): CallContext {
    switch (parent.type) {
      case 'CompoundList':
        return { ...setting, block: parent.pos };
      case 'Statement':
        return parent.background ? { ...setting, inBackground: true } : setting;
      case 'Coproc':
        return { ...setting, inBackground: true };
      case 'Assignment':
        return { ...setting, capturedBy: parent.name };
      case 'Pipeline':
        return parent.commands.length > 1 ? inStage(inSubshell(setting, parent), parent.commands, index) : setting;
      case 'AndOr':
        return {
          ...(index > 0 ? this.under(setting, ...parent.commands.slice(0, index)) : setting),
          tested: setting.tested || parent.operators.includes('||', index),
        };
      case 'If':
      case 'Elif':
      case 'While':
        return child === parent.clause ? { ...setting, tested: true } : this.under(setting, parent.clause);
      case 'Case':
        return child === parent.word ? setting : this.under(setting, parent.word);
      case 'For':
        return child === parent.body ? this.under(setting, parent.name) : setting;
      case 'ParameterExpansion':
        return this.under(setting, parent);
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        return { ...inSubshell(setting, parent), output: 'elsewhere' };
      case 'Subshell':
        return inSubshell(setting, parent);
      default:
        return setting;
    }
  }
}

export function traceShell(code: string, variables: Variables): Trace {
  const tracer = new Tracer(code);
  try {
    tracer.read(variables);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    tracer.error ??= { message: 'it is nested too deeply to parse', pos: 0 };
  }
  const { trace, error } = tracer;
  return { ...trace, error, inherited: trace.inherited.filter(({ name }) => !trace.assigned.has(name)) };
}
