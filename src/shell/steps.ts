// The commands that a line runs, in the order that they would run: through loops, functions and the code given to a shell.

import type { Command, For, Redirected, Redirection, SyntaxNode } from 'unbash';
import { Accidents } from './accidents.js';
import { fromCmd } from './cmd.js';
import { inFull } from './cmdlets.js';
import { inAndOr, inList, inPipeline, noteEffects, optionsIn, type Position, UNPROVEN, within } from './exit-status.js';
import { readSearch } from './find.js';
import { argumentsOfCode, inlineCode, languageOf } from './inline-code.js';
import { checkLength, checkNesting, checkWords, OverLimit } from './limits.js';
import { itemsIn, withInput, withUsualMark } from './listing.js';
import { operandsOf } from './options.js';
import { fromPowerShell } from './powershell.js';
import { givenText, mayPrint } from './printed.js';
import { ShellState, type Surroundings, stagesOf, UNKNOWN_FOLDER } from './state.js';
import { BadSyntax, type Language, LIST_MARK, type Translation } from './translation.js';
import { type Edge, type Loop, type ShellFunction, Walker } from './walk.js';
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
  /** It may also run in any subfolder of these, as under `find -execdir`. */
  searched?: string[];
  /** It only runs code that has steps of its own. */
  isShell?: boolean;
  /** Where it works instead, because a `cd` before it finds no folder. */
  stayedIn?: string;
  /** No command before it can have set a variable that the line does not name. */
  knowsVariables?: boolean;
}

interface Words {
  written: string[];
  /** A cmdlet, with its name and those of its parameters in full. */
  cmdlet?: string[];
  /** With braces and known variables filled in. */
  expanded: string[];
  /** The same, but a word that has several values stays unknown. */
  single: string[];
  /** Each command that it may be, where a variable has several values. */
  variants?: string[][];
}

/** What surrounds a node. */
interface Context extends Pick<Step, 'searched'> {
  position: Position;
  /** It is in a branch of an `if`, which may have checked for a folder. */
  isInBranch?: boolean;
  times: number;
  /** How many rounds of loops are walked one by one around it. */
  rounds: number;
  /** How many shells deep it is. */
  depth: number;
  /** How many substitutions deep it is. */
  substitutions: number;
  /** The functions that are running. */
  callers: readonly SyntaxNode[];
  /** The stages before this one in a pipeline, and the text that they may print. */
  pipedFrom?: readonly SyntaxNode[];
  input?: string;
  /** Collects the text that it may print, where another command reads that. */
  output?: string[];
}

/** Where a step's words come from. */
interface Source {
  node?: Command;
  /** What its substitutions may print. */
  substituted?: string;
  /** What `xargs` is fed. */
  fed?: readonly string[];
  /** `find` runs it on what it has found. */
  isFound?: boolean;
}

const WRITING = ['>', '>>', '>|', '&>', '&>>', '<>'];
/** A longer loop is walked once, with all its values at once. */
const MOST_ROUNDS = 50;
const ANY_NUMBER = Number.POSITIVE_INFINITY;

const TRANSLATORS: Record<Language, (text: string) => Translation> = {
  posix: (code) => ({ code }),
  powershell: fromPowerShell,
  cmd: fromCmd,
};

const nested = (context: Context): Context => ({ ...context, position: within(context.position, UNPROVEN.nested) });
const isSpeltOut = (code: string) => !/^(\$\(|`)/.test(code) && !code.includes(UNKNOWN_FOLDER);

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

/** What the nodes that are being walked may print. */
class Printed {
  private readonly texts = new Map<SyntaxNode | undefined, string[]>();

  collector(node: SyntaxNode): string[] {
    const texts = this.texts.get(node) ?? [];
    this.texts.set(node, texts);
    return texts;
  }

  take(node: SyntaxNode | undefined): string | undefined {
    const text = this.texts.get(node)?.join('');
    this.texts.delete(node);
    return text || undefined;
  }
}

/** The paths, words or lines that `xargs` or `read` is fed. */
function fedTo(words: readonly string[], { pipedFrom = [], input }: Context, state: ShellState) {
  return state.filesListedBy(pipedFrom) ?? itemsIn(state.printedBy(pipedFrom) ?? input, words);
}

/** Gives a shell the variables that are set in front of its command, or by a wrapper such as `env`. */
function exportTo(shell: ShellState, node: Command | undefined, wrappers: readonly string[]): void {
  for (const each of node?.prefix ?? []) if (each.type === 'Assignment') shell.assign(each, false);
  for (const [, name, value = ''] of wrappers.map((word) => /^(\w+)=(.*)/s.exec(word) ?? []))
    if (name) shell.define(name, [value]);
}

class StepWalker extends Walker<Context> {
  readonly steps: Step[] = [];
  /** What runs when the line has ended: traps, and functions that only a later line can call. */
  readonly deferred: (() => void)[] = [];
  private readonly called = new Set<SyntaxNode>();
  private readonly byStages = new Printed();
  private readonly bySubstitutions = new Printed();
  private words = 0;

  constructor(private readonly accidents: Accidents) {
    super();
  }

  read(text: string, context: Context, state: ShellState, language: Language = 'posix'): void {
    checkLength(text.length);
    checkNesting(context.depth, 'shells');
    const { code, isLoose, mayRepeat } = TRANSLATORS[language](text);
    const position = isLoose ? within(context.position, UNPROVEN.foreign) : context.position;
    const outer = state.isForeign;
    state.isForeign = language !== 'posix';
    this.walk(code, { ...context, position, times: mayRepeat ? ANY_NUMBER : context.times }, state);
    state.isForeign = outer;
  }

  protected placeOf({ parent, index, child }: Edge, context: Context, state: ShellState): Context {
    const { position } = context;
    switch (parent.type) {
      case 'Script':
      case 'CompoundList':
        if (index > 0 && !context.isInBranch) this.accidents.goOn(state);
        return { ...context, position: inList(parent.commands, index, position, state) };
      case 'AndOr':
        return { ...context, position: inAndOr(parent, index, position) };
      case 'Pipeline': {
        const { commands } = parent;
        const pipe = index > 0 && {
          input: this.byStages.take(commands[index - 1]),
          pipedFrom: commands.slice(0, index),
        };
        const output = index < commands.length - 1 ? this.byStages.collector(child) : context.output;
        return { ...context, ...pipe, output, position: inPipeline(parent, index, position, state) };
      }
      case 'Command':
      case 'Redirected':
        return { ...nested(context), output: this.bySubstitutions.collector(parent) };
      case 'CommandExpansion':
        checkNesting(context.substitutions + 1, 'substitutions');
        return { ...nested(context), substitutions: context.substitutions + 1 };
      case 'For':
        return { ...nested(context), output: child === parent.body ? context.output : undefined };
      case 'Subshell':
        return { ...context, position: within(position) };
      case 'If':
      case 'While':
        return { ...nested(context), isInBranch: true };
      case 'Statement':
      case 'BraceGroup':
        return context;
      default:
        return nested(context);
    }
  }

  protected group(node: Redirected, context: Context, state: ShellState): Context {
    const outputs = redirectedTo(node.redirects, state);
    const nothing = { written: [], expanded: [], single: [], times: context.times };
    if (outputs.length > 0)
      this.steps.push({ ...nothing, state: state.fork(), outputs, unproven: context.position.unproven });
    return redirected(node.redirects, this.bySubstitutions.take(node), context);
  }

  protected command(node: Command, outer: Context, state: ShellState): void {
    const substituted = this.bySubstitutions.take(node);
    const context = redirected(node.redirects, substituted, outer);
    const given = node.name ? [node.name, ...node.args] : [];
    const values = given.map((word) => (word.type === 'Word' ? word.value : word.text));
    const written = state.isForeign ? values.flatMap((word) => word.split(LIST_MARK)) : values;
    const words = state.wordsOf(node);
    const [all, single] = [withUsualMark(words.all), withUsualMark(words.single)];
    const fed = all.includes('xargs') && fedTo(all, context, state);
    const readsFile = written.some((word) => word.startsWith('<('));
    const input = readsFile ? (substituted ?? context.input) : context.input;
    const expanded = fed ? withInput(all, fed) : all;
    const variants = single.includes(UNKNOWN_FOLDER) ? state.variantsOf(node) : undefined;
    const source = { node, substituted, fed: fed || undefined };
    const cmdlet = state.isForeign ? inFull(values, state.onWindows) : undefined;
    this.run({ written, cmdlet, expanded, single, variants }, { ...context, input }, state, source);
    if (written[0] === 'read') state.read(operandsOf(written.slice(1), '-d -n -p -t -u'), fedTo(all, context, state));
  }

  private run(words: Words, context: Context, state: ShellState, source: Source): void {
    const { node, substituted, fed, isFound } = source;
    const { written, expanded, single } = words;
    const { position, input: stdin, searched } = context;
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
      (own.hidesStatus || (state.isForeign && actual.hidesStatus) ? UNPROVEN.nested : undefined);
    const times = actual.repeats ? ANY_NUMBER : context.times;
    // The code may come from a variable or a substitution, and a variable may name the shell.
    const codes = [placed, own, actual].flatMap((each) => inlineCode(each.words, stdin) ?? []);
    const code = codes.find(isSpeltOut) ?? (codes[0] && substituted) ?? codes.at(-1);
    const outputs = redirectedTo(node?.redirects ?? [], state);
    const isShell = code !== undefined;
    const risks = { stayedIn: this.accidents.stayedIn(here.folder), knowsVariables: this.accidents.knowsVariables };
    this.steps.push({ ...words, ...risks, node, state: here, stdin, outputs, unproven, times, searched, isShell });
    context.output?.push(mayPrint(actual.words, stdin) ?? '');

    const program = programOf(actual.words);
    const language = languageOf(actual.words);
    // A shell that reads its code from the pipe leaves nothing in it.
    const pipe = isShell && code === stdin ? { pipedFrom: undefined, input: undefined } : {};
    const inner = { ...context, ...pipe, times, depth: context.depth + 1, position: within({ unproven }) };
    const body = state.functions.get(expanded[0] ?? '');
    if (body) this.call(body, expanded.slice(1), context, state);
    else if (code === undefined) this.search(actual.words, inner, here);
    else if (program === 'trap') this.deferred.push(() => this.read(code, nested(inner), state.fork()));
    else if (program === 'invoke-expression') this.read(code, nested(inner), state, language);
    else if (/^(eval|source|\.)$/.test(program))
      this.read(code, { ...inner, position: within({ ...position, unproven }) }, state);
    else {
      const texts = fed && code.includes('{}') ? fed.map((item) => code.replaceAll('{}', () => item)) : [code];
      const shell = here.child(optionsIn(own.words.slice(1)), argumentsOfCode(actual.words), Boolean(fed || isFound));
      exportTo(shell, node, expanded.slice(0, -actual.words.length));
      for (const text of texts) this.read(text, inner, shell.fork(), language);
    }
    const { folder } = state;
    state.follow(/^(builtin|command)$/.test(single[0] ?? '') ? placed.words : single);
    const stops = state.isForeign
      ? [...written, ...(state.valuesOf('ERRORACTIONPREFERENCE') ?? [])].some((word) => /(^|:)stop$/i.test(word))
      : state.errexit && !position.isTested;
    this.accidents.follow(single, folder, state, stops);
    noteEffects(state, written, position);
  }

  /** The commands that `find` runs. */
  private search(words: readonly string[], context: Context, state: ShellState): void {
    for (const { words: found, template, folders, below } of readSearch(words)?.commands ?? []) {
      const searched = below?.map((folder) => state.resolve(folder)) ?? context.searched;
      const inner = { ...nested(context), times: ANY_NUMBER, searched };
      const given = { written: found, expanded: found, single: template };
      for (const folder of folders) this.run(given, inner, state.fork(state.resolve(folder)), { isFound: true });
    }
  }

  protected definition({ body }: ShellFunction, context: Context, state: ShellState): void {
    this.deferred.push(() => {
      if (!this.called.has(body)) this.call(body, undefined, { ...context, times: ANY_NUMBER }, state.fork());
    });
  }

  private call(body: SyntaxNode, args: readonly string[] | undefined, context: Context, state: ShellState): void {
    const entries = context.callers.filter((each) => each === body).length;
    this.called.add(body);
    // A function that calls itself is walked once more, for all its further calls.
    if (entries > 1) return;
    const inner = { ...nested(context), callers: [...context.callers, body] };
    state.inFunction(args, () => this.visit(body, entries > 0 ? { ...inner, times: ANY_NUMBER } : inner, state));
  }

  protected loop(node: Loop, context: Context, state: ShellState, round: (context: Context) => void): void {
    const all = node.type === 'For' ? roundsOfFor(node, context, state) : roundsOfWhile(node, context, state);
    for (const { values, count, fed } of all) {
      const { folder } = state;
      const inner = { ...context, ...fed, rounds: context.rounds * all.length, times: context.times * count };
      if ('name' in node) state.define(node.name.value, values);
      round(inner);
      if (count === 1 || state.folder === folder) continue;
      // Each further round begins where the last one ended.
      state.folder = UNKNOWN_FOLDER;
      round(inner);
    }
  }
}

/** One walk of a loop's body, which stands for `count` runs of it. */
interface Round {
  count: number;
  /** Those of the loop's variable. */
  values?: readonly string[];
  fed?: Pick<Context, 'input' | 'pipedFrom'>;
}

function roundsOfFor({ wordlist }: For, { rounds }: Context, state: ShellState): Round[] {
  const values = wordlist?.flatMap((word) => state.split(word)) ?? state.valuesOf('@');
  // A wildcard, an array, or what a command lists, stands for any number of values.
  const isOpen =
    !values ||
    wordlist?.some(({ text }) => /\$\(|`|\[[@*]\]/.test(text)) ||
    values.some((value) => /[$`]|\{\}/.test(value) || hasWildcard(value));
  const isShort = values && values.length * rounds <= MOST_ROUNDS;
  return (isShort ? values.map((value) => [value]) : [values]).map((own) => ({
    values: own,
    count: isOpen ? ANY_NUMBER : (own?.length ?? 1),
  }));
}

/** `while read` gets the lines of a known text one by one. */
function roundsOfWhile(node: Loop, { input, pipedFrom = [], rounds }: Context, state: ShellState): Round[] {
  const test = node.type === 'While' ? node.clause.commands[0]?.command : undefined;
  const [first] = test?.type === 'AndOr' ? test.commands : [test];
  const reads = first?.type === 'Command' && first.name?.value === 'read' && !state.filesListedBy(pipedFrom);
  const lines = (reads && itemsIn(input, ['read'])) || [];
  if (lines.length === 0 || lines.length * rounds > MOST_ROUNDS) return [{ count: ANY_NUMBER }];
  return lines.map((line) => ({ count: ANY_NUMBER, fed: { input: line, pipedFrom: undefined } }));
}

/** The steps that were found, and why there may be others. */
export interface Walk {
  steps: Step[];
  /** What is wrong with the syntax. */
  error?: string;
  /** Which limit the code is over. */
  excess?: string;
}

export function stepsOf(code: string, surroundings: Surroundings): Walk {
  const walker = new StepWalker(new Accidents(Boolean(surroundings.seesDisk)));
  const position = { isTested: !surroundings.heedsErrexit };
  const context = { position, times: 1, rounds: 1, depth: 0, substitutions: 0, callers: [] };
  try {
    walker.read(code, context, new ShellState(surroundings), surroundings.language);
    for (const work of walker.deferred) work();
    return { steps: walker.steps, error: walker.error?.message };
  } catch (error) {
    if (error instanceof BadSyntax) return { steps: walker.steps, error: error.message };
    if (!(error instanceof RangeError)) throw error;
    return { steps: walker.steps, excess: error instanceof OverLimit ? error.message : 'it is nested too deeply' };
  }
}
