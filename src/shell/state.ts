// What the earlier commands of a line have done to the shell that runs it: its folder and its variables.

import { existsSync } from 'node:fs';
import type { Assignment, Command, ParsedScript, SyntaxNode, Word, WordPart } from 'unbash';
import { realPath } from '../support/files.js';
import { toList } from '../support/json.js';
import { isAbsolute, join } from '../support/path.js';
import { homeFolder } from '../support/paths.js';
import { combine, expandBraces } from './braces.js';
import { asPosixCommand } from './cmdlets.js';
import type { ShellOptions } from './exit-status.js';
import { filesListedBy } from './listing.js';
import { among, hasOption, operandsOf, valuesOf } from './options.js';
import { givenText, printedBy } from './printed.js';
import { ANY_VALUE, type Language } from './translation.js';
import { evaluatePart, isKnown } from './values.js';
import { expandWildcards, hasWildcard } from './wildcards.js';
import { fromWindows } from './windows/paths.js';
import { withPlainPrograms } from './windows/programs.js';
import { windowsVariables } from './windows/variables.js';

/** What is known before the line runs. */
export interface Surroundings {
  /** Where the line starts. */
  folder: string;
  /** What `git rev-parse --show-toplevel` prints there. */
  repository?: string;
  variables?: Record<string, string>;
  /** `set -e` works at the top of the line, which it does not where the client runs that as `eval LINE && …`. */
  heedsErrexit?: boolean;
  /** The default is a POSIX shell's. */
  language?: Language;
  /** Paths and the names of programs are read as Windows reads them. */
  onWindows?: boolean;
  /** The disk is as the line will find it, which it is not for a case or a replay. */
  seesDisk?: boolean;
}

export const UNKNOWN_FOLDER = '$OLDPWD';
/** Stands for a temporary file or folder, whose real name does not matter. */
const TEMPORARY = '/tmp/tmp.XXXXXXXXXX';
const USUAL_VARIABLES = { HOME: '~', USERPROFILE: '~', TMPDIR: TEMPORARY, TMP: TEMPORARY, TEMP: TEMPORARY };
/** They give the variables that they name a value which the line does not show. */
export const SETS_VARIABLES = 'read mapfile readarray getopts local declare';
/** How many values a variable keeps from the branches that may not have run. */
const MOST_ALTERNATIVES = 8;
/** How many words the variants of one command may have together. */
const MOST_VARIANT_WORDS = 1000;

/** What `mktemp` prints. A template with no option that names a folder counts from the working folder. */
function madeByMktemp(args: readonly string[]): string {
  const [template] = operandsOf(args, '-p --suffix');
  const [folder] = valuesOf(args, '-p --tmpdir').filter((value) => value !== template);
  if (template && !hasOption(args, '-p -t --tmpdir')) return template;
  return `${folder ?? TEMPORARY}/${template ?? 'tmp.XXXXXXXXXX'}`;
}

/** The stages of a script that is one pipeline, or one command. */
export function stagesOf(script: ParsedScript | undefined): readonly SyntaxNode[] {
  const only = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  return only?.type === 'Pipeline' ? only.commands : toList(only);
}

export class ShellState implements ShellOptions {
  folder: string;
  pipefail = false;
  errexit = false;
  preempted = false;
  /** The code in hand was translated from another shell's language. */
  isForeign = false;
  readonly onWindows: boolean;
  functions: ReadonlyMap<string, SyntaxNode> = new Map();
  /** `$1` and so on, where they are known. */
  private args: readonly string[] | undefined;
  /** The arguments are what `find` or `xargs` hands out, so `$1` may be any of them. */
  private areArgsHandedOut = false;
  /** The values that the running function's local variables had outside it. */
  private shadowed: ReadonlyMap<string, readonly string[] | undefined> = new Map();
  /** Where the folders before a `..` really are. Subshells share this. */
  private readonly realFolders = new Map<string, string>();
  private readonly given: ReadonlyMap<string, string>;
  private previous = UNKNOWN_FOLDER;
  private stack: readonly string[] = [];
  /** A variable has several values after a branch, the latest first. An array, or a long loop's variable, has all at once. */
  private variables: ReadonlyMap<string, readonly string[]> = new Map();

  constructor(private readonly surroundings: Surroundings) {
    this.folder = surroundings.folder;
    this.onWindows = Boolean(surroundings.onWindows);
    const usual = { ...USUAL_VARIABLES, ...(this.onWindows && windowsVariables()) };
    this.given = new Map(Object.entries({ ...usual, ...surroundings.variables }));
  }

  /** The value of a variable that the code has not set. */
  protected inherited(name: string): string | undefined {
    if (name === 'PWD') return this.folder;
    return name === 'OLDPWD' ? this.previous : this.given.get(name);
  }

  /** Stands for a variable's value where that is not known. */
  protected unknown(name: string): string {
    return `$${name}`;
  }

  /** The state of a subshell, whose changes do not come back. */
  fork(folder = this.folder): ShellState {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, { folder });
  }

  /** The state of a shell that this one starts. `given` has its `$0`, `$1` and so on. */
  child(options: Partial<ShellOptions>, given: readonly string[], areArgsHandedOut: boolean): ShellState {
    const { pipefail = false, errexit = false } = options;
    const args = given.length > 1 ? given.slice(1) : undefined;
    const child: ShellState = Object.assign(this.fork(), { pipefail, errexit, args, areArgsHandedOut });
    if (given.length > 0) child.define('0', areArgsHandedOut ? given : given.slice(0, 1));
    return child;
  }

  /** Walks branches of which one runs, or perhaps none. A `cd` in a branch is taken to have run. */
  either(branches: readonly (() => void)[], isOneSure = false): void {
    const start = this.fork();
    const ends = branches.map((branch) => {
      [this.folder, this.variables] = [start.folder, start.variables];
      branch();
      return this.fork();
    });
    this.folder = ends.findLast(({ folder }) => folder !== start.folder)?.folder ?? start.folder;
    this.join(isOneSure ? ends : [start, ...ends]);
  }

  /** Gives each variable the values that it has in these other states too. */
  join(others: readonly ShellState[]): void {
    const distinct = [...new Map(others.map((each) => [each.variables, each])).values()].reverse();
    if (distinct.every(({ variables }) => variables === this.variables)) return;
    const names = new Set([this, ...distinct].flatMap(({ variables }) => [...variables.keys()]));
    const joined = [...names].map((name) => {
      const [latest = [], ...earlier] = new Set(
        [this, ...distinct].map((each) => each.valuesOf(name)).filter((values) => values !== undefined),
      );
      const further = [...new Set(earlier.flat())].filter((value) => !latest.includes(value));
      if (further.length > MOST_ALTERNATIVES) further.splice(MOST_ALTERNATIVES, further.length, this.unknown(name));
      return [name, further.length > 0 ? [...latest, ...further] : latest] as const;
    });
    this.variables = new Map(joined);
  }

  /** The variables that have been set since an earlier state. */
  changesSince({ variables }: ShellState): [name: string, values: readonly string[]][] {
    return [...this.variables].filter(([name, values]) => values !== variables.get(name));
  }

  inFunction(given: readonly string[] | undefined, work: () => void): void {
    const { args, shadowed } = this;
    [this.args, this.shadowed] = [given, new Map()];
    work();
    const variables = new Map(this.variables);
    for (const [name, values] of this.shadowed) {
      if (values) variables.set(name, values);
      else variables.delete(name);
    }
    this.variables = variables;
    [this.args, this.shadowed] = [args, shadowed];
  }

  /** Gives a PowerShell function's parameters their arguments. A name that ends in `=` takes a value. */
  bind(parameters: readonly string[]): void {
    const [given, rest] = [[...(this.args ?? [])], [] as string[]];
    const values = new Map<string, string | undefined>();
    for (let word = given.shift(); word !== undefined; word = given.shift()) {
      const [, start, joined] = /^-(\w+)(?::(.*))?$/s.exec(word) ?? [];
      const name = start && parameters.find((each) => each.startsWith(start.toUpperCase()));
      if (name) values.set(name, joined ?? (name.endsWith('=') ? given.shift() : undefined));
      else rest.push(word);
    }
    for (const parameter of parameters) {
      const value = values.get(parameter) ?? (parameter.endsWith('=') ? rest.shift() : undefined);
      const name = parameter.replace('=', '');
      // Without an argument it keeps its default.
      this.define(name, value === undefined ? this.variables.get(name) : [value], true);
    }
    this.args &&= rest;
  }

  /** A path from where the line starts. To a program, `..` after a link leads up from the link's target. */
  resolve(path: string): string {
    // Windows takes `..` by the spelling.
    if (this.onWindows) return this.resolveAsSpelt(path);
    const [, before, after] = (path.includes('..') && /^(|.*?\/)\.\.(\/.*|)$/s.exec(path)) || [];
    const start = before === undefined ? '' : this.resolveAsSpelt(before);
    if (!isAbsolute(start) || /[$`*?]/.test(start) || !isKnown(start)) return this.resolveAsSpelt(path);
    const real = this.realFolders.get(start) ?? realPath(start);
    this.realFolders.set(start, real);
    return this.resolve(`${join(real, '..')}${after}`);
  }

  private resolveAsSpelt(path: string): string {
    const own = this.onWindows ? fromWindows(path, this.folder) : path;
    const spelt = own.replace(/^~\+(?=\/|$)/, '.').replace(/^~-(?=\/|$)/, () => this.previous);
    if (isAbsolute(spelt) || /^[~$`]/.test(spelt)) return spelt;
    // `join` would let `..` cancel the `~` or the variable that it follows.
    return /^[~$`]/.test(this.folder) ? `${this.folder}/${spelt}` : join(this.folder, spelt);
  }

  /** The files on disk that a wildcard stands for. */
  filesFor(wildcard: string): string[] {
    const path = this.resolve(wildcard).replace(/^~(?=\/)/, homeFolder);
    return isAbsolute(path) ? expandWildcards(path) : [];
  }

  /** The words that a word becomes. A part whose value is not known stays as it was written. */
  expand(word: Word): string[] {
    return word.parts ? this.expandParts(word.parts) : [word.value];
  }

  /** A command's words. In `single`, one that has several values is unknown. */
  wordsOf({ name, args }: Command): { all: string[]; single: string[] } {
    const words = (name ? [name, ...args] : []).map((word) => {
      const values = word.type === 'Word' ? this.expand(word) : [word.text];
      const all = word.type === 'Word' ? this.split(word, values) : values;
      return { all, single: values.length > 1 && !/\$\{?[@*]/.test(word.text) ? [UNKNOWN_FOLDER] : all };
    });
    const [all, single] = [words.flatMap(({ all }) => all), words.flatMap(({ single }) => single)];
    return { all: this.asPosix(all), single: this.asPosix(single) };
  }

  private asPosix(given: string[]): string[] {
    const words = this.isForeign ? asPosixCommand(given, this.onWindows) : given;
    return this.onWindows ? withPlainPrograms(words) : words;
  }

  /** The commands that one may be, where its variables have several values. The first words are varied first. */
  variantsOf({ name, args }: Command): string[][] {
    const words = name ? [name, ...args] : [];
    // However long the command is, there is room for all values of one variable.
    const most = Math.max(MOST_VARIANT_WORDS / words.length, MOST_ALTERNATIVES + 2);
    let variants: string[][] = [[]];
    for (const word of words) {
      const values = word.type === 'Word' ? this.expand(word) : [word.text];
      const split = (some: string[]) => (word.type === 'Word' ? this.split(word, some) : some);
      if (values.length > 1 && variants.length * values.length <= most && /\$\{?\w(?!\w*\[[@*])/.test(word.text))
        variants = variants.flatMap((variant) => values.map((value) => variant.concat(split([value]))));
      else for (const text of split(values)) for (const variant of variants) variant.push(text);
    }
    return variants.length > 1 ? variants.map((variant) => this.asPosix(variant)) : [];
  }

  /** Paths that stand for the files which the stages of a pipeline print. */
  filesListedBy(stages: readonly SyntaxNode[]): string[] | undefined {
    return filesListedBy(stages.map((stage) => (stage.type === 'Command' ? this.wordsOf(stage).all : [])));
  }

  /** The text that the stages of a pipeline print, if the line spells it out. */
  printedBy(stages: readonly SyntaxNode[]): string | undefined {
    return stages.reduce<string | undefined>((stdin, stage) => this.printedByOne(stage, stdin), undefined);
  }

  assign({ name, value, append, index }: Assignment, isLocal: boolean): void {
    if (value.type === 'Word') this.define(name, append || index ? undefined : this.expand(value), isLocal);
    else {
      const earlier = append ? (this.valuesOf(name) ?? [this.unknown(name)]) : [];
      this.define(name, [...earlier, ...value.elements.flatMap((element) => this.split(element))], isLocal);
    }
  }

  /** `read` gives each variable a field of a line, and the last one the rest. */
  read(names: readonly string[], lines: readonly string[] | undefined): void {
    const rows = lines?.map((line) => line.split(/\s+/));
    for (const [at, name] of names.entries()) {
      const end = at < names.length - 1 ? at + 1 : undefined;
      // A path that stands for a listing has no fields.
      this.define(
        name,
        rows?.map((fields) => fields.slice(Math.min(at, fields.length - 1), end).join(' ')),
      );
    }
  }

  define(name: string, values: readonly string[] | undefined, isLocal = false): void {
    if (isLocal && !this.shadowed.has(name)) this.shadowed = new Map(this.shadowed).set(name, this.variables.get(name));
    this.variables = new Map(this.variables).set(name, values ?? [this.unknown(name)]);
  }

  /** Follows `cd`, `pushd`, `popd`, `shift` and the commands that set variables. */
  follow([program = '', ...args]: readonly string[]): void {
    const { folder, previous, stack } = this;
    const [operand] = operandsOf(args);
    if (among(`${SETS_VARIABLES} unset`, program))
      for (const name of args.filter((word) => /^\w+$/.test(word))) this.define(name, undefined, program === 'local');
    if (program === 'param' && this.isForeign) this.bind(args);
    if (program === 'shift') this.args = this.args?.slice(Number(operand ?? 1));
    if (program === 'cd') this.folder = args.includes('-') ? previous : this.destination(operand ?? '~', args);
    else if (program === 'popd') [this.folder = folder, ...this.stack] = stack;
    else if (program !== 'pushd') return;
    else if (operand === undefined) [this.folder, this.stack] = [stack[0] ?? folder, [folder, ...stack.slice(1)]];
    else [this.folder, this.stack] = [this.destination(operand, args), [folder, ...stack]];
    this.previous = folder;
  }

  /** `cd` takes `..` by the spelling, unless it has -P or finds no such folder. */
  private destination(path: string, args: readonly string[]): string {
    const spelt = this.resolveAsSpelt(path);
    const [only, ...others] = hasWildcard(path) ? this.filesFor(path) : [];
    if (only && others.length === 0) return only;
    return !this.onWindows && path.includes('..') && (args.includes('-P') || !existsSync(spelt))
      ? this.resolve(path)
      : spelt;
  }

  private printedByOne(node: SyntaxNode, stdin: string | undefined): string | undefined {
    if (node.type === 'Command') return printedBy(this.wordsOf(node).all, givenText(node.redirects) ?? stdin);
    if (node.type === 'Pipeline') return this.printedBy(node.commands);
    if (node.type === 'Statement') return this.printedByOne(node.command, stdin);
    if (node.type === 'BraceGroup' || node.type === 'Subshell') return this.printedByOne(node.body, stdin);
    if (node.type !== 'CompoundList' && node.type !== 'AndOr') return undefined;
    return node.commands.map((child) => this.printedByOne(child, stdin) ?? '').join('') || undefined;
  }

  /** A variable or a substitution without quotes becomes the words that it holds, if they are all known. */
  split(word: Word, values = this.expand(word)): string[] {
    const [only, ...others] = word.parts ?? [];
    const isBare = others.length === 0 && /^(Simple|Parameter|Command)Expansion$/.test(only?.type ?? '');
    return values.flatMap((text) => (isBare && !/[$`]/.test(text) ? (text.match(/\S+/g) ?? []) : text));
  }

  valuesOf(name: string): readonly string[] | undefined {
    if (name === '@' || name === '*') return this.args;
    if (/^[1-9]$/.test(name)) {
      const values = this.args?.slice(Number(name) - 1, this.areArgsHandedOut ? undefined : Number(name));
      return values?.length ? values : undefined;
    }
    const value = this.variables.has(name) ? undefined : this.inherited(name);
    return value === undefined ? this.variables.get(name) : [value];
  }

  private listedIn(script: ParsedScript | undefined): string[] | undefined {
    const stages = stagesOf(script);
    const [only] = stages.length === 1 ? stages : [];
    const isMktemp = only?.type === 'Command' && only.name?.value === 'mktemp';
    if (isMktemp) return [madeByMktemp(this.wordsOf(only).all.slice(1))];
    if (this.isForeign && only?.type === 'Command' && /^(get-location|gl|pwd)$/i.test(only.name?.value ?? ''))
      return [this.folder];
    const printed = this.printedBy(stages);
    return printed === undefined ? this.filesListedBy(stages) : [printed.trimEnd()];
  }

  private expandParts(parts: readonly WordPart[]): string[] {
    const lists = parts.map((part) => this.expandPart(part));
    // An empty array is no word by itself, but leaves the rest of a word as it is.
    return combine(lists.length > 1 ? lists.filter((values) => values.length > 0) : lists);
  }

  private expandPart(part: WordPart): readonly string[] {
    switch (part.type) {
      case 'DoubleQuoted':
        return this.expandParts(part.parts);
      case 'BraceExpansion':
        return (part.parts ? this.expandParts(part.parts).map((list) => `{${list}}`) : [part.text]).flatMap(
          expandBraces,
        );
      case 'SimpleExpansion':
        return this.valuesOf(part.text.slice(1)) ?? [part.text];
      default: {
        const { folder, surroundings } = this;
        const listed = part.type === 'CommandExpansion' && this.listedIn(part.script);
        if (listed) return listed;
        const values = (part.type === 'ParameterExpansion' && this.valuesOf(part.parameter)) || [undefined];
        return values.map((value) => {
          const get = (name: string) => value ?? this.valuesOf(name)?.[0];
          const text = evaluatePart(part, { get, folder, repository: surroundings.repository ?? part.text });
          // The text of a translation means nothing to a shell that is handed it.
          return isKnown(text) ? text : this.isForeign ? ANY_VALUE : part.text;
        });
      }
    }
  }
}
