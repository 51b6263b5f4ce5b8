// Follows shell code in the order that it would run, without running it.

import { type Command, type For, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import {
  inAndOr,
  inList,
  inPipeline,
  noteEffects,
  optionsIn,
  type Position,
  passesFailureOn,
  UNPROVEN,
  within,
} from './exit-status.js';
import { readSearch } from './find.js';
import { inlineCode, isForeignShell } from './inline-code.js';
import { checkLength, checkNesting, checkWords, OverLimit } from './limits.js';
import { withInput } from './listing.js';
import { operandsOf } from './options.js';
import { fromPowerShell } from './powershell.js';
import { givenText, mayPrint } from './printed.js';
import { ShellState, type Surroundings, stagesOf, UNKNOWN_FOLDER } from './state.js';
import { hasWildcard } from './wildcards.js';
import { ownFolders, peel, programOf } from './wrappers.js';

/** One run of a command. A redirection of a whole group is one with no words. */
export interface Step extends Words {
  node?: Command;
  /** The shell as the command finds it, in the folder in which the command works. */
  state: ShellState;
  stdin?: string;
  /** The files that it is redirected to. */
  outputs: string[];
  /** Why exit code 0 of the whole line would not show that it succeeded. */
  unproven?: string;
  /** How often it may run. Infinity where that is not known. */
  times: number;
  /** It only runs code that has steps of its own. */
  isShell?: boolean;
}

interface Words {
  written: string[];
  /** With braces and known variables filled in. */
  expanded: string[];
  /** The same, but a word that has several values stays unknown. */
  single: string[];
}

/** What surrounds a node. */
interface Context {
  state: ShellState;
  position: Position;
  times: number;
  /** How many rounds of loops are walked one by one around it. */
  rounds: number;
  /** How many shells deep it is. */
  depth: number;
  /** The functions that are running. */
  callers: readonly SyntaxNode[];
  /** The stages before this one in a pipeline, and the text that they may print. */
  pipedFrom?: readonly SyntaxNode[];
  input?: string;
  /** Collects the text that it may print, where another command reads that. */
  output?: string[];
}

const WRITING = ['>', '>>', '>|', '&>', '&>>', '<>'];
/** A longer loop is walked once, with all its values at once. */
const MOST_ROUNDS = 50;
const ANY_NUMBER = Number.POSITIVE_INFINITY;

const subshell = (context: Context): Context => ({ ...context, state: context.state.fork() });
const nested = (context: Context): Context => ({ ...context, position: within(context.position, UNPROVEN.nested) });
const isSubstitution = (text: string | undefined) => /^(\$\(|`)/.test(text ?? '');

function redirectedTo(redirects: readonly Redirection[], state: ShellState): string[] {
  return redirects
    .flatMap((each) => (each.type === 'Redirect' && WRITING.includes(each.operator) && each.target) || [])
    .flatMap((target) => state.expand(target))
    .map((path) => state.resolve(path));
}

/** The context inside these redirections. `substituted` is what their substitutions print. */
function redirected(redirects: readonly Redirection[], substituted: string | undefined, context: Context): Context {
  if (redirects.length === 0) return context;
  const source = redirects.findLast(({ operator }) => operator === '<');
  const [part] = (source?.type === 'Redirect' && source.target?.parts) || [];
  const stages = part?.type === 'ProcessSubstitution' ? stagesOf(part.script) : undefined;
  const isDiverted = redirects.some(({ operator, descriptor }) => WRITING.includes(operator) && !descriptor);
  return {
    ...context,
    pipedFrom: stages ?? context.pipedFrom,
    input: givenText(redirects) ?? (stages ? substituted : context.input),
    output: isDiverted ? undefined : context.output,
  };
}

class Walker {
  readonly steps: Step[] = [];
  error: string | undefined;
  /** What runs when the line has ended: traps, and functions that only a later line can call. */
  readonly deferred: (() => void)[] = [];
  private readonly called = new Set<SyntaxNode>();
  private words = 0;

  read(text: string, context: Context, isForeign: boolean): void {
    checkLength(text.length);
    checkNesting(context.depth, 'shells');
    const { code = text, isLoose, mayRepeat } = isForeign ? fromPowerShell(text) : {};
    const position = isLoose ? within(context.position, UNPROVEN.foreign) : context.position;
    this.visit(parse(code), { ...context, position, times: mayRepeat ? ANY_NUMBER : context.times });
  }

  /** Walks the substitutions in a command's words, and returns what they may print. */
  private substitutions(nodes: readonly SyntaxNode[], context: Context): string | undefined {
    const inner = { ...nested(subshell(context)), output: [] };
    for (const node of nodes) this.visit(node, inner);
    return inner.output.join('') || undefined;
  }

  private command(node: Command, outer: Context): void {
    const { state } = outer;
    const substituted = this.substitutions([...node.prefix, ...(node.name ? [node.name] : []), ...node.suffix], outer);
    const context = redirected(node.redirects, substituted, outer);
    const given = node.name ? [node.name, ...node.args] : [];
    const written = given.map((word) => (word.type === 'Word' ? word.value : word.text));
    const listed = () => state.listedBy(context.pipedFrom ?? []);
    const fed = written.includes('xargs') && listed();
    const { all, single } = state.wordsOf(node);
    const readsFile = written.some((word) => word.startsWith('<('));
    const input = readsFile ? (substituted ?? context.input) : context.input;
    const words = { written, expanded: fed ? withInput(all, fed) : all, single };
    this.run(words, { ...context, input }, node, substituted);
    const lineVariable = written[0] === 'read' && operandsOf(written.slice(1), '-d -n -p -t -u').at(-1);
    if (lineVariable) state.define(lineVariable, listed());
    // An assignment in front of a command lasts only for that command.
    for (const each of node.name ? node.args : node.prefix)
      if (each.type === 'Assignment') state.assign(each, written[0] === 'local');
  }

  private run(words: Words, context: Context, node?: Command, substituted?: string): void {
    const { written, expanded, single } = words;
    const { state, position, input: stdin } = context;
    this.words += expanded.length;
    checkWords(this.words);
    const [own, actual, placed] = [peel(written), peel(expanded), peel(single)];
    const here = state.fork();
    // What `xargs -I` or `find -exec` puts in place of `{}` is not known.
    for (const folder of [...placed.folders, ...ownFolders(placed.words)])
      here.folder = folder.includes('{}') ? UNKNOWN_FOLDER : here.resolve(folder);
    const unproven =
      position.unproven ??
      (state.preempted ? UNPROVEN.preempted : undefined) ??
      (own.hidesStatus ? UNPROVEN.nested : undefined);
    const times = actual.repeats ? ANY_NUMBER : context.times;
    // Where a variable names the shell or a substitution prints the code, the filled-in words have it.
    const codes = [own, actual].map((each) => inlineCode(each.words, stdin));
    const code =
      codes.find((each) => each !== undefined && !isSubstitution(each)) ?? (codes[0] && substituted) ?? codes[0];
    const outputs = redirectedTo(node?.redirects ?? [], state);
    this.steps.push({ ...words, node, state: here, stdin, outputs, unproven, times, isShell: code !== undefined });
    context.output?.push(mayPrint(actual.words, stdin) ?? '');

    const program = programOf(actual.words);
    // A shell that reads its code from the pipe leaves nothing in it.
    const pipe = code !== undefined && code === stdin ? { pipedFrom: undefined, input: undefined } : {};
    const inner = { ...context, ...pipe, times, depth: context.depth + 1, position: within({ unproven }) };
    const body = state.functions.get(expanded[0] ?? '');
    if (body) this.call(body, expanded.slice(1), context);
    else if (code === undefined) this.search(actual.words, { ...inner, state: here });
    else if (program === 'trap') this.deferred.push(() => this.read(code, nested(subshell(inner)), false));
    else if (/^(eval|source|\.|iex|invoke-expression)$/.test(program))
      this.read(code, { ...inner, position: within({ ...position, unproven }) }, isForeignShell(actual.words));
    else this.read(code, { ...inner, state: here.child(optionsIn(own.words.slice(1))) }, isForeignShell(actual.words));
    state.follow(/^(builtin|command)$/.test(single[0] ?? '') ? placed.words : single);
    noteEffects(state, written, position);
  }

  /** The commands that `find` runs. */
  private search(words: readonly string[], context: Context): void {
    for (const { words: found, template, folders } of readSearch(words)?.commands ?? []) {
      for (const folder of folders) {
        const state = context.state.fork(context.state.resolve(folder));
        this.run(
          { written: found, expanded: found, single: template },
          { ...nested(context), state, times: ANY_NUMBER },
        );
      }
    }
  }

  private call(body: SyntaxNode, args: readonly string[] | undefined, context: Context): void {
    const entries = context.callers.filter((each) => each === body).length;
    this.called.add(body);
    // A function that calls itself is walked once more, for all its further calls.
    if (entries > 1) return;
    const inner = { ...nested(context), callers: [...context.callers, body] };
    context.state.inFunction(args, () => this.visit(body, entries > 0 ? { ...inner, times: ANY_NUMBER } : inner));
  }

  private loop(node: For, context: Context): void {
    const { state, rounds } = context;
    const { wordlist, name, body } = node;
    this.substitutions(wordlist ?? [], context);
    const values = wordlist?.flatMap((word) => state.split(word)) ?? state.valuesOf('@');
    // A wildcard, or what a command lists, stands for any number of values.
    const isOpen =
      !values ||
      wordlist?.some(({ text }) => /\$\(|`/.test(text)) ||
      values.some((value) => /[$`]|\{\}/.test(value) || hasWildcard(value));
    const isShort = values && values.length * rounds <= MOST_ROUNDS;
    for (const round of isShort ? values.map((value) => [value]) : [values]) {
      state.define(name.value, round);
      const inner = { ...nested(context), rounds: rounds * (isShort ? values.length : 1) };
      this.repeat([body], isOpen ? ANY_NUMBER : (round?.length ?? 1), inner);
    }
  }

  private repeat(nodes: readonly SyntaxNode[], count: number, context: Context): void {
    const { state } = context;
    const { folder } = state;
    const round = () => {
      for (const node of nodes) this.visit(node, { ...context, times: context.times * count });
    };
    round();
    if (count === 1 || state.folder === folder) return;
    // Each further round begins where the last one ended.
    state.folder = UNKNOWN_FOLDER;
    round();
  }

  private visit(node: SyntaxNode, context: Context): void {
    const { state, position } = context;
    const children = (inner: Context) => forEachChild(node, (child) => this.visit(child, inner));
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.type === 'Script') this.error ??= node.errors?.[0]?.message;
        for (const [index, child] of node.commands.entries()) {
          const inner = { ...context, position: inList(node.commands, index, position, state) };
          this.visit(child, child.background ? subshell(inner) : inner);
        }
        break;
      case 'AndOr':
        for (const [index, child] of node.commands.entries()) {
          const inner = { ...context, position: inAndOr(node, index, position) };
          // Nothing that such a handler does is left for a later command to see.
          this.visit(child, node.operators[index - 1] === '||' && passesFailureOn(child) ? subshell(inner) : inner);
        }
        break;
      case 'Pipeline': {
        let { input, pipedFrom } = context;
        for (const [index, child] of node.commands.entries()) {
          const output = index < node.commands.length - 1 ? [] : context.output;
          const inner = { ...context, input, pipedFrom, output, position: inPipeline(node, index, position, state) };
          this.visit(child, node.commands.length > 1 ? subshell(inner) : inner);
          [input, pipedFrom] = [output?.join('') || undefined, node.commands.slice(0, index + 1)];
        }
        break;
      }
      case 'Command':
        this.command(node, context);
        break;
      case 'Function':
        state.functions = new Map(state.functions).set(node.name.value, node.body);
        this.deferred.push(() => {
          if (!this.called.has(node.body)) this.call(node.body, undefined, { ...subshell(context), times: ANY_NUMBER });
        });
        break;
      case 'For':
        this.loop(node, context);
        break;
      case 'While':
      case 'Select':
      case 'ArithmeticFor': {
        const parts: SyntaxNode[] = [];
        forEachChild(node, (child) => parts.push(child));
        this.repeat(parts, ANY_NUMBER, nested(context));
        break;
      }
      case 'Redirected': {
        const inner = redirected(node.redirects, this.substitutions(node.redirects, context), context);
        const outputs = redirectedTo(node.redirects, state);
        const nothing = { written: [], expanded: [], single: [], times: context.times };
        if (outputs.length > 0)
          this.steps.push({ ...nothing, state: state.fork(), outputs, unproven: position.unproven });
        this.visit(node.command, inner);
        break;
      }
      case 'Subshell':
        children({ ...subshell(context), position: within(position) });
        break;
      case 'Statement':
      case 'BraceGroup':
        children(context);
        break;
      default:
        children(nested(context));
    }
  }
}

/** The steps that were found, and why there may be others. */
export interface Walk {
  steps: Step[];
  /** What is wrong with the syntax. */
  error?: string;
  /** Which limit the code is over. */
  excess?: string;
}

export function walkShell(code: string, surroundings: Surroundings): Walk {
  const walker = new Walker();
  const position = { isTested: !surroundings.heedsErrexit };
  const context = { state: new ShellState(surroundings), position, times: 1, rounds: 1, depth: 0, callers: [] };
  try {
    walker.read(code, context, Boolean(surroundings.isPowerShell));
    for (const work of walker.deferred) work();
    return { steps: walker.steps, error: walker.error };
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { steps: walker.steps, excess: error instanceof OverLimit ? error.message : 'it is nested too deeply' };
  }
}
