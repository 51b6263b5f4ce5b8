// The files that shell code writes and removes, with those of the functions and scripts that it runs.
// shell/state.ts takes an assignment, `cd` or `shift` in a branch to have run. Here, each leaves an unknown value.

import {
  type AndOr,
  type Assignment,
  type Command,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
  type Word,
} from 'unbash';
import { expandBraces } from '../../../shell/braces.js';
import { optionsIn } from '../../../shell/exit-status.js';
import { readSearch } from '../../../shell/find.js';
import { among, hasOption, operandsOf } from '../../../shell/options.js';
import { scriptPositions } from '../../../shell/scripts.js';
import { SETS_VARIABLES } from '../../../shell/state.js';
import { evaluate, evaluatePart, isKnown, UNKNOWN, type Variables } from '../../../shell/values.js';
import { programOf, programPosition } from '../../../shell/wrappers.js';
import { filesChangedBy } from '../../../shell/writes.js';
import { statOf } from '../../../support/files.js';
import { ancestors } from '../../../support/paths.js';
import { type Code, shebangOf } from '../scripts/code.js';
import { walkProgram } from './program-walk.js';
import { tablesFilledBy } from './sql.js';
import { EffectsWalk, located, ownPath, type Start, unmarked, type Write } from './walk.js';

/** These programs print something, or pass on what they are given. Any other program may be silent when all is well. */
const PRINTS = 'echo printf date pwd env printenv whoami hostname uname';
const PASSES_ON = 'cat tee tr cut head tail sort ts jq sed';
const FILTERS = /\b(select|empty|if)\b|\[\]|^-\w*n\w*$|\/d$/;
const ASKS = '[ test grep';

/** Where a command's input comes from and its output goes. */
interface Streams {
  /** The files that get the command's stdout. */
  sinks: Write[];
  /** What an earlier stage prints, as far as it is known. Empty when that may be nothing. */
  input: string;
  /** A failure here does not end a script that has `set -e`. */
  isTested: boolean;
}

/** The text that a command is sure to print. */
function printedBy(words: readonly string[], input: string): string {
  const [program, args] = [programOf(words), words.slice(1)];
  if (program === 'echo') return `${operandsOf(args).join(' ')}\n`;
  if (among(PRINTS, program)) return program === 'printf' ? (args[0] ?? '').replace(/%\w/g, UNKNOWN) : UNKNOWN;
  if (program === 'tee' || (program === 'cat' && args.length === 0)) return input;
  const isFilter = args.some((arg) => FILTERS.test(arg) && !(program === 'jq' && arg.startsWith('-')));
  const readsFile = among('cat head tail sort', program) && operandsOf(args, '-n -c').length > 0;
  return among(PASSES_ON, program) && input && !isFilter && !readsFile ? UNKNOWN : '';
}

function repositoryAround(folder: string): string {
  const isTop = (each: string) => statOf(`${unmarked(each)}/.git`);
  return (isKnown(folder) && ancestors(folder).find(isTop)) || UNKNOWN;
}

class ShellWalk extends EffectsWalk {
  private values = new Map<string, string>();
  private readonly exported = new Set<string>();
  private readonly functions = new Map<string, { body: SyntaxNode; code: Code }>();
  /** The values that the current function's local variables had outside the function. */
  private shadowed = new Map<string, string>();
  /** What the last command printed, for the next stage of a pipeline. */
  private printed = '';
  private stopsOnFailure = false;

  constructor(
    start: Start,
    private code: Code,
    /** `$0`, `$1` and so on. */
    private args: readonly string[],
  ) {
    super(start);
    this.values.set('BASH_SOURCE', args[0] ?? UNKNOWN);
    this.stopsOnFailure = Boolean(optionsIn(shebangOf(code.text)?.slice(1) ?? []).errexit);
  }

  /** Walks a whole script, in this shell. */
  file(code: Code, streams: Streams): void {
    this.start.effects.reached.add(code);
    if (code.trace?.error) this.loseTrack();
    else this.within(code, parse(code.text), streams);
  }

  private within(code: Code, node: SyntaxNode, streams: Streams): void {
    const outer = this.code;
    this.code = code;
    this.enter(() => this.visit(node, streams));
    this.code = outer;
  }

  private get variables(): Variables {
    const { folder, code } = this;
    const get = (name: string) => {
      if (/^\d$/.test(name)) return this.args[Number(name)];
      // An empty value is replaced by a default, which `evaluate` does not handle.
      return name === 'PWD' ? folder : (this.values.get(name) ?? this.start.environment(name)) || undefined;
    };
    return {
      get,
      folder,
      get repository() {
        return /\bgit -C.*--show-toplevel/.test(code.bare) ? UNKNOWN : repositoryAround(folder);
      },
    };
  }

  private evaluate = (word: Word | undefined) => (word ? evaluate(word, this.variables) : UNKNOWN);

  private assigned({ value, append, index }: Assignment): string {
    return value.type === 'Word' && !append && !index ? this.evaluate(value) : UNKNOWN;
  }

  private subshell(work: () => void): void {
    const { values, folder, mayHaveExited, mayHaveReturned, stopsOnFailure } = this;
    this.values = new Map(values);
    work();
    Object.assign(this, { values, folder, mayHaveExited, mayHaveReturned, stopsOnFailure });
  }

  private redirected(redirects: readonly Redirection[], streams: Streams): Streams {
    let { sinks, input } = streams;
    for (const each of redirects) {
      if (each.descriptor && !(each.descriptor.type === 'FileDescriptor' && each.descriptor.value <= 1)) continue;
      if (each.type === 'HereDoc')
        input = each.body.parts?.map((part) => evaluatePart(part, this.variables)).join('') ?? each.body.text;
      else if (each.type === 'HereString') input = this.evaluate(each.target);
      else if (each.operator.startsWith('<')) input = '';
      else if (each.operator === '>&') sinks = [];
      else sinks = [{ path: located(this.folder, this.evaluate(each.target)), code: this.code, start: each.pos }];
    }
    return { ...streams, sinks, input };
  }

  private callFunction({ body, code }: { body: SyntaxNode; code: Code }, words: string[], streams: Streams): void {
    const { args, shadowed } = this;
    this.args = [args[0] ?? UNKNOWN, ...words.slice(1)];
    this.shadowed = new Map();
    this.within(code, body, streams);
    for (const [name, value] of this.shadowed) this.values.set(name, value);
    Object.assign(this, { args, shadowed });
  }

  private codeAt(path: string): Code | undefined {
    return this.start.all.find(({ file }) => file === unmarked(path));
  }

  private source(name: string, streams: Streams): void {
    const path = located(this.folder, name);
    const code = this.codeAt(path);
    const outer = this.values.get('BASH_SOURCE') ?? UNKNOWN;
    this.values.set('BASH_SOURCE', ownPath(path));
    if (code?.trace) this.file(code, streams);
    else this.loseTrack();
    this.values.set('BASH_SOURCE', outer);
  }

  /** Walks the script that a command starts, or the code that it gives an interpreter. */
  private launch(node: Command, words: string[], streams: Streams): void {
    const { effects, all } = this.start;
    const position = scriptPositions(words).findLast((at) => this.codeAt(located(this.folder, words[at] ?? '')));
    const path = position === undefined ? UNKNOWN : located(this.folder, words[position] ?? '');
    const isGiven = ({ file, text, trace }: Code) =>
      !file &&
      text !== this.code.text &&
      (trace ? node.args.some((arg) => 'value' in arg && arg.value === text) : words.includes(text));
    const code = this.codeAt(path) ?? all.find(isGiven);
    if (!code) return;
    const given = new Map(
      node.prefix.flatMap((each) => (each.type === 'Assignment' ? [[each.name, this.assigned(each)]] : [])),
    );
    const environment = (name: string) => {
      if (words.some((word) => word.startsWith(`${name}=`))) return undefined;
      const own = this.values.has(name) && !this.exported.has(name) ? UNKNOWN : this.values.get(name);
      return given.get(name) ?? own ?? this.start.environment(name);
    };
    const isCertain = this.isCertain && !words.some((word) => among('xargs flock sudo --directory --cwd', word));
    const start = { effects, all, folder: this.folder, environment, isCertain };
    const own = code.file ? ownPath(path) : UNKNOWN;
    this.enter(() => {
      if (code.program) walkProgram(code.program, own, start);
      else if (code.trace)
        new ShellWalk(start, code, [own, ...words.slice((position ?? words.length) + 1)]).file(code, streams);
    });
  }

  /** What a command does to the shell itself. */
  private builtin([name = '', ...args]: readonly string[], streams: Streams): void {
    if (name === 'exit' || name === 'exec') this.mayHaveExited = true;
    else if (name === 'return') this.mayHaveReturned = true;
    else if (name === 'eval') this.loseTrack();
    else if (name === 'source' || name === '.') this.source(args[0] ?? UNKNOWN, streams);
    else if (among('cd pushd popd', name)) this.moveTo(operandsOf(args)[0] ?? UNKNOWN);
    else if (name === 'shift' || (name === 'set' && args.includes('--'))) this.args = this.args.slice(0, 1);
    else if (name === 'set') this.stopsOnFailure = optionsIn(args).errexit ?? this.stopsOnFailure;
    else if (name === 'export') for (const each of args) this.exported.add(each);
    else if (among(`${SETS_VARIABLES} unset`, name) || (name === 'printf' && args[0] === '-v'))
      for (const each of args) this.values.set(each, UNKNOWN);
    else if (name === 'trap') this.subshell(() => this.maybe(() => this.visit(parse(args[0] ?? ''), streams)));
  }

  /** What a program does to files. */
  private program(words: readonly string[], start: number, { sinks, input }: Streams): void {
    const [program, args] = [programOf(words), words.slice(1)];
    const { code } = this;
    this.printed = args[0] === '-v' ? '' : printedBy(words, input);
    const copies = program === 'tee' ? operandsOf(args).map((path) => ({ path, code, start })) : [];
    if (this.printed) for (const each of [...sinks, ...copies]) this.write(each);
    if (program === 'sqlite3') {
      const [path = UNKNOWN, ...sql] = operandsOf(args.filter((_, at) => !among('-cmd -init', args[at - 1] ?? '')));
      for (const table of tablesFilledBy(sql.join(';') || input)) this.write({ path, table, code, start });
    }
    const search = readSearch(words);
    const cleared = search?.deletes ? search.found.map((path) => path.replace(/\{\}$/, '*')) : [];
    const emptied = among('truncate gzip', program) ? operandsOf(args, '-s') : [];
    const removed = [...filesChangedBy(words).removes, ...cleared, ...emptied];
    for (const path of removed.flatMap(expandBraces)) this.remove(path);
  }

  private command(node: Command, outer: Streams): void {
    this.children(node, outer);
    const streams = this.redirected(node.redirects, outer);
    const given = node.name ? [node.name, ...node.args] : [];
    const words = given.flatMap((word) => (word.type === 'Word' ? this.evaluate(word) : []));
    const [name = ':'] = words;
    for (const each of node.name ? node.args : node.prefix) {
      const variable = each.type === 'Assignment' ? each.name : each.type === 'Word' ? each.value : '';
      if (among('local declare', name) && !this.shadowed.has(variable))
        this.shadowed.set(variable, this.variables.get(variable) ?? UNKNOWN);
      if (each.type !== 'Assignment') continue;
      if (name === 'export') this.exported.add(each.name);
      this.values.set(each.name, this.settled(this.assigned(each)));
    }
    const own = this.functions.get(name);
    if (own) this.callFunction(own, words, streams);
    else {
      const inner = words.slice(programPosition(words, { throughRunners: false }));
      const isFed = words.includes('xargs');
      this.program(isFed ? [...inner, UNKNOWN] : inner, node.pos, isFed ? { ...streams, input: '' } : streams);
      this.launch(node, words, streams);
      if (name !== 'exec' || words.length > 1) this.builtin(words, streams);
      else outer.sinks = this.isDirect ? streams.sinks : [];
    }
    const empties = among(': true', name) || /^(echo -n|printf|cat \/dev\/null) ?$/.test(words.join(' '));
    if (empties && node.redirects.some(({ operator, descriptor }) => operator === '>' && !descriptor))
      for (const { path } of streams.sinks) this.remove(path);
    if (among(ASKS, name) || (name === 'jq' && hasOption(words, '-e'))) this.mayFail(outer);
  }

  private mayFail({ isTested }: Streams): void {
    this.mayHaveExited ||= this.stopsOnFailure && !isTested;
  }

  /** Whether a command prepares for later work, and is not a test. */
  private isPreparation(node: SyntaxNode): boolean {
    if (node.type !== 'Command') return false;
    if (!node.name) return /^\w+=("?\$\((cat|date[^|)]*)\)"?|[^`(]*)$/.test(this.code.text.slice(node.pos, node.end));
    if (node.name.value === 'cd') return isKnown(this.folder) && Boolean(statOf(unmarked(this.folder)));
    return among('mkdir touch echo printf', node.name.value);
  }

  private list({ commands, operators }: AndOr, streams: Streams): void {
    let hasSucceeded = true;
    for (const [index, node] of commands.entries()) {
      const visit = () => this.visit(node, index < operators.length ? { ...streams, isTested: true } : streams);
      const isFallback = operators[index - 1] === '||';
      if (!hasSucceeded) this.maybe(visit);
      else if (!isFallback) {
        visit();
        hasSucceeded = this.isPreparation(node);
      }
    }
  }

  private pipeline({ commands }: Pipeline, streams: Streams): void {
    let { input } = streams;
    for (const node of commands) {
      const sinks = node === commands.at(-1) ? streams.sinks : [];
      this.printed = '';
      this.subshell(() => this.visit(node, { sinks, input, isTested: true }));
      input = node.type === 'Command' && !this.functions.has(node.name?.value ?? '') ? this.printed : '';
    }
    if (!input) this.mayFail(streams);
  }

  private children(node: SyntaxNode, streams: Streams): void {
    forEachChild(node, (child) => this.visit(child, streams));
  }

  private visit(node: SyntaxNode, streams: Streams): void {
    switch (node.type) {
      case 'Command':
        this.command(node, streams);
        break;
      case 'Function':
        this.functions.set(node.name.value, { body: node.body, code: this.code });
        break;
      case 'Redirected':
        this.visit(node.command, this.redirected(node.redirects, streams));
        break;
      case 'AndOr':
        this.list(node, streams);
        break;
      case 'Pipeline':
        this.pipeline(node, streams);
        break;
      case 'Statement':
        if (node.background) this.subshell(() => this.children(node, { ...streams }));
        else this.children(node, streams);
        break;
      case 'Subshell':
        this.subshell(() => this.children(node, { ...streams }));
        break;
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        this.subshell(() => this.children(node, { ...streams, sinks: [] }));
        break;
      case 'If':
        this.visit(node.clause, { ...streams, isTested: true });
        this.maybe(() => forEachChild(node, (child) => child !== node.clause && this.visit(child, streams)));
        break;
      case 'Elif':
      case 'While':
        this.maybe(() => this.children(node, { ...streams, isTested: true }));
        break;
      case 'For':
      case 'Select':
        this.values.set(node.name.value, UNKNOWN);
        this.maybe(() => this.children(node, streams));
        break;
      case 'ArithmeticFor':
      case 'Case':
      case 'Coproc':
        this.maybe(() => this.children(node, streams));
        break;
      case 'TestCommand':
        this.mayFail(streams);
        break;
      case 'ParameterExpansion':
        this.mayHaveExited ||= /^\$\{\w+:?\?/.test(node.text) && !this.variables.get(node.parameter);
        break;
      default:
        this.children(node, streams);
    }
  }
}

export function walkCommand(code: Code, start: Start): void {
  new ShellWalk(start, code, []).file(code, { sinks: [], input: UNKNOWN, isTested: false });
}
