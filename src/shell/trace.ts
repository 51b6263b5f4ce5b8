import { isAbsolute, join } from 'node:path';
import { type Command, forEachChild, type Pipeline, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { bashismOf, isBadSubstitution } from './bashisms.js';
import { evaluate, UNIQUE, UNKNOWN, type Variables } from './values.js';

// Walks shell code once, without running it, and notes what it would do. Positions are offsets in the code.

interface CallContext {
  /** The text of the tests that decide whether this runs. Empty when it always does. */
  conditions: string;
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

const SETS_VARIABLES = ['read', 'mapfile', 'readarray', 'getopts', 'local', 'declare'];

function feedOf(redirect: Redirection, earlier: CallContext['feed']): CallContext['feed'] {
  if (redirect.type === 'HereString') return { kind: 'string', start: redirect.pos, end: redirect.end };
  if (redirect.type !== 'HereDoc') return undefined;
  return { kind: 'document', start: redirect.body.pos, end: redirect.body.end, replacesPipe: earlier?.kind === 'pipe' };
}

const inSubshell = (setting: CallContext, { type, end }: SyntaxNode): CallContext => ({
  ...setting,
  subshell: { isPiped: type === 'Pipeline', end, block: setting.block },
});

class Tracer {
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
  private readonly values = new Map<string, string>();
  private readonly variables: Variables;
  private folder: string;

  constructor(
    private readonly code: string,
    outer: Variables,
  ) {
    this.folder = outer.folder ?? '.';
    this.variables = { ...outer, get: (name) => this.values.get(name) ?? outer.get(name) };
  }

  private assign(name: string, value: string, { conditions }: CallContext): void {
    const earlier = this.variables.get(name);
    const isInDoubt = conditions && earlier !== undefined && earlier !== value && !value.includes(UNIQUE);
    this.values.set(name, isInDoubt ? UNKNOWN : value);
    if (conditions.match(/(?<=\$\{?)\w+/g)?.includes(name)) this.trace.replaced.add(name);
    this.trace.assigned.add(name);
  }

  private redirected(redirects: readonly Redirection[], setting: CallContext): CallContext {
    let { output, fed, feed } = setting;
    for (const redirect of redirects) {
      const descriptor = redirect.descriptor?.type === 'FileDescriptor' ? redirect.descriptor.value : undefined;
      const { operator } = redirect;
      const target = redirect.type === 'Redirect' && redirect.target ? evaluate(redirect.target, this.variables) : '';
      if (operator.startsWith('<')) {
        if ((descriptor ?? 0) === 0) [fed, feed] = [true, feedOf(redirect, feed)];
      } else if ((descriptor ?? 1) === 1) output = target === '2' || target === '/dev/stderr' ? 'stderr' : 'elsewhere';
      if (target && !operator.endsWith('&'))
        this.trace.redirects.push({
          operator,
          target,
          folder: this.folder,
          start: redirect.pos,
          isTried: setting.tested || setting.conditions.includes(target),
        });
    }
    return { ...setting, output, fed, feed };
  }

  private command(node: Command, setting: CallContext): void {
    forEachChild(node, (child) => this.visit(child, setting));
    const own = this.redirected(node.redirects, setting);
    if (!node.name) return;
    const words = [node.name, ...node.args.filter((word) => word.type === 'Word')];
    const values = words.map((word) => evaluate(word, this.variables));
    const end = Math.max(node.end, ...node.redirects.map((each) => (each.type === 'HereDoc' ? each.body.end : 0)));
    this.trace.calls.push({ ...own, values, words, folder: this.folder, start: node.pos, end });
    const [name = '', ...operands] = values;
    if (SETS_VARIABLES.includes(name)) for (const operand of operands) this.assign(operand, UNKNOWN, setting);
    if (name !== 'cd' && name !== 'pushd') return;
    const target = operands.at(-1) ?? UNKNOWN;
    this.folder = isAbsolute(target) ? target : join(this.folder, target);
  }

  private under(setting: CallContext, ...tests: readonly SyntaxNode[]): CallContext {
    const text = tests.map(({ pos, end }) => this.code.slice(pos, end)).join('\n');
    return { ...setting, conditions: `${setting.conditions}\n${text}` };
  }

  private children(node: SyntaxNode, setting: (child: SyntaxNode, index: number) => CallContext): void {
    let index = 0;
    forEachChild(node, (child) => this.visit(child, setting(child, index++)));
  }

  private subshell(node: SyntaxNode, setting: CallContext): void {
    const { folder } = this;
    this.children(node, () => setting);
    this.folder = folder;
  }

  private pipeline(node: Pipeline, setting: CallContext): void {
    this.children(node, (child) => {
      const before = node.commands[(node.commands as readonly SyntaxNode[]).indexOf(child) - 1];
      const piped: CallContext = before
        ? { ...setting, fed: true, feed: { kind: 'pipe', start: before.pos, end: before.end } }
        : setting;
      return child === node.commands.at(-1) ? piped : { ...piped, output: 'elsewhere', capturedBy: undefined };
    });
  }

  private note(node: SyntaxNode, { capturedBy }: CallContext): void {
    const { trace } = this;
    const what = bashismOf(node, this.code);
    if (what) trace.bashisms.push({ what, start: node.pos });
    if (node.type === 'Script') trace.error ??= node.errors?.[0];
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

  visit(node: SyntaxNode, setting: CallContext): void {
    this.note(node, setting);
    switch (node.type) {
      case 'Command':
        this.command(node, setting);
        break;
      case 'Statement':
        this.children(node, () => (node.background ? { ...setting, inBackground: true } : setting));
        break;
      case 'Assignment':
        this.children(node, () => ({ ...setting, capturedBy: node.name }));
        this.assign(
          node.name,
          node.value.type === 'Word' && !node.append ? evaluate(node.value, this.variables) : UNKNOWN,
          setting,
        );
        break;
      case 'Redirected': {
        const inner = this.redirected(node.redirects, setting);
        this.children(node, (child) => (child === node.command ? inner : setting));
        break;
      }
      case 'Pipeline':
        this.pipeline(node, node.commands.length > 1 ? inSubshell(setting, node) : setting);
        break;
      case 'AndOr':
        this.children(node, (_child, index) => ({
          ...(index > 0 ? this.under(setting, ...node.commands.slice(0, index)) : setting),
          tested: setting.tested || node.operators.includes('||', index),
        }));
        break;
      case 'If':
      case 'Elif':
      case 'While':
        this.children(node, (child) =>
          child === node.clause ? { ...setting, tested: true } : this.under(setting, node.clause),
        );
        break;
      case 'Case':
        this.children(node, (child) => (child === node.word ? setting : this.under(setting, node.word)));
        break;
      case 'For':
        this.assign(node.name.value, UNKNOWN, setting);
        this.children(node, (child) => (child === node.body ? this.under(setting, node.name) : setting));
        break;
      case 'ParameterExpansion':
        this.children(node, () => this.under(setting, node));
        break;
      case 'Function':
        this.subshell(node, { ...this.under(setting, node.name), inFunction: node.name.value, subshell: undefined });
        break;
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        this.subshell(node, { ...inSubshell(setting, node), output: 'elsewhere' });
        break;
      case 'Subshell':
        this.subshell(node, inSubshell(setting, node));
        break;
      case 'Coproc':
        this.subshell(node, { ...setting, inBackground: true });
        break;
      default:
        this.children(node, () => (node.type === 'CompoundList' ? { ...setting, block: node.pos } : setting));
    }
  }
}

export function traceShell(code: string, variables: Variables): Trace {
  const tracer = new Tracer(code, variables);
  const { trace } = tracer;
  try {
    tracer.visit(parse(code), {
      conditions: '',
      tested: false,
      output: 'stdout',
      fed: false,
      inBackground: false,
      block: 0,
    });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    trace.error ??= { message: 'it is nested too deeply to parse', pos: 0 };
  }
  return { ...trace, inherited: trace.inherited.filter(({ name }) => !trace.assigned.has(name)) };
}
