import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { uniqueValues } from '../support/json.js';
import {
  inAndOr,
  inList,
  inPipeline,
  noteEffects,
  optionsIn,
  type Position,
  passesFailureOn,
  type ShellOptions,
  UNPROVEN,
  within,
} from './exit-status.js';
import { readSearch } from './find.js';
import { checkLength, checkWords, OverLimit } from './limits.js';
import { withInput } from './listing.js';
import { operandsOf } from './options.js';
import { givenText } from './printed.js';
import { codeIn, readingsOf, reorderingsOf, wrappedReadings } from './readings.js';
import { rehearsingOption } from './rehearsal.js';
import { ShellState, type Surroundings, stagesOf } from './state.js';
import { inlineCode, ownFolders, ownWorkTree, programOf, unwrap, withoutGlobalOptions } from './wrappers.js';
import { type Changes, filesChangedBy } from './writes.js';

/** One program that a shell line runs. Its paths are from the folder in which the line starts. */
export interface SimpleCommand extends Changes {
  /** Without quotes, assignments, redirections and wrappers. */
  words: string[];
  /** What every pattern is tried on: the command as written, and again after each wrapper is taken off. */
  spellings: string[];
  /** What else it may mean. With `reordered`, also with its arguments in other orders. */
  readings(reordered: boolean): string[];
  /** Where it works. */
  folder: string;
  /** A path in the work tree that git is told to use instead of that folder's. */
  workTree?: string;
  /** Why exit code 0 of the whole line would not show that this command succeeded. */
  unproven?: string;
  /** An option such as `--help`, with which it succeeds without doing its work. */
  rehearsing?: string;
  /** It only runs code that is listed as commands of its own, as `bash -c` does. */
  isShell?: true;
}

/** The commands in the order that they start, or why the line cannot be read. */
export type ShellLine = { commands: SimpleCommand[]; error?: string };

const NESTING_LIMIT = 8;
const WRITING = ['>', '>>', '>|', '&>', '&>>', '<>'];

/** What earlier commands of one shell have changed. */
interface Shell extends ShellOptions {
  state: ShellState;
  depth: number;
  /** The stages before this one, in a pipeline. */
  pipedFrom?: readonly SyntaxNode[];
}

/** A word with a space in it was quoted, so it is text and no part of the command's own wording. */
function spell(words: readonly string[]): string {
  return words
    .map((word) => (/\s/.test(word) ? `${/^-[\w-]+=/.exec(word)?.[0] ?? ''}"…"` : word))
    .join(' ')
    .normalize();
}

const subshell = (shell: Shell, pipedFrom?: readonly SyntaxNode[]): Shell => ({
  ...shell,
  state: shell.state.fork(),
  pipedFrom,
});

function redirectedTo(redirects: readonly Redirection[], { state }: Shell): string[] {
  return redirects
    .flatMap(
      (redirect) => (redirect.type === 'Redirect' && WRITING.includes(redirect.operator) && redirect.target) || [],
    )
    .flatMap((target) => state.expand(target))
    .map((path) => state.resolve(path));
}

/** The stages of the pipeline in `< <(…)`. */
function substitutedInput(redirects: readonly Redirection[]): readonly SyntaxNode[] | undefined {
  const input = redirects.findLast((redirect) => redirect.type === 'Redirect' && redirect.operator === '<');
  const [part] = (input?.type === 'Redirect' && input.target?.parts) || [];
  return part?.type === 'ProcessSubstitution' ? stagesOf(part.script) : undefined;
}

/** The text that a command is fed, as far as the line spells it out. A file in `<(…)` counts too. */
function stdinOf(node: Command, { state, pipedFrom = [] }: Shell): string | undefined {
  const [part] = node.args.flatMap((word) => (word.type === 'Word' && word.parts) || []);
  const file = part?.type === 'ProcessSubstitution' ? stagesOf(part.script) : undefined;
  return givenText(node) ?? state.printedBy(substitutedInput(node.redirects) ?? file ?? pipedFrom);
}

/** A variable of a command's environment that the line gives a value. */
function variableOf(name: string, words: readonly string[], { state }: Shell, node?: Command): string | undefined {
  const own = node?.prefix.findLast((each) => each.type === 'Assignment' && each.name === name);
  if (own?.type === 'Assignment' && own.value.type === 'Word') return state.expand(own.value)[0];
  return words.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ?? state.valuesOf(name)?.[0];
}

/** A command with its wrappers taken off one by one, and the state in which the innermost runs. */
function peel(written: string[], state: ShellState) {
  const layers = [written];
  let [words, here, hidesStatus] = [written, state, false];
  for (let inner = unwrap(words); inner && layers.length <= NESTING_LIMIT; inner = unwrap(words)) {
    words = inner.words;
    layers.push(words);
    hidesStatus ||= Boolean(inner.hidesStatus);
    if (inner.folder) here = here.fork(here.resolve(inner.folder));
  }
  for (const folder of ownFolders(words)) here = here.fork(here.resolve(folder));
  return { layers, words, hidesStatus, here };
}

function changesOf(words: string[], stdin: string | undefined, here: ShellState): Changes {
  const search = readSearch(words);
  const deleted = search?.deletes ? search.found : [];
  const isEditing = search?.commands
    .map((each) => filesChangedBy(each))
    .some(({ writes, mayWrite }) => writes.length + mayWrite.length > 0);
  const { writes, removes, mayWrite, mayCopy } = search
    ? { writes: deleted, removes: deleted, mayWrite: isEditing ? search.folders : [], mayCopy: [] }
    : filesChangedBy(words, stdin, (wildcard) => here.filesFor(wildcard));
  const resolved = (paths: string[]) => paths.map((path) => here.resolve(path));
  return {
    writes: resolved(writes),
    removes: resolved(removes),
    mayWrite: resolved(mayWrite),
    mayCopy: resolved(mayCopy),
  };
}

/** What a command changes, also if an unknown option of a wrapper has taken a word. */
function changesInAnyReading(layers: readonly string[][], stdin: string | undefined, here: ShellState): Changes {
  const others = layers.flatMap((layer, at) =>
    wrappedReadings(layer).filter(({ length }) => length !== layers[at + 1]?.length),
  );
  const all = [layers.at(-1) ?? [], ...others].map((words) => changesOf(peel([...words], here).words, stdin, here));
  const joined = (kind: keyof Changes) => all.flatMap((changes) => changes[kind]);
  return {
    writes: joined('writes'),
    removes: joined('removes'),
    mayWrite: joined('mayWrite'),
    mayCopy: joined('mayCopy'),
  };
}

/** Most lines meet no pattern that needs these, so they are worked out on first use. */
function lazyReadings(commands: readonly string[][], isShell: boolean, stdin?: string): SimpleCommand['readings'] {
  const known = new Map<boolean, string[]>();
  return (reordered) => {
    if (!known.has(reordered)) {
      const readings = commands.flatMap(readingsOf);
      const codes = new Set(isShell ? [] : readings.flatMap((reading) => codeIn(reading, stdin) ?? []));
      const inner = [...codes]
        .flatMap((code) => readShellLine(code).commands)
        .flatMap((each) => each.readings(reordered));
      const all = reordered ? [...readings, ...readings.flatMap((each) => reorderingsOf(each))] : readings;
      known.set(reordered, [...new Set([...all.map(spell), ...inner])]);
    }
    return known.get(reordered) ?? [];
  };
}

class LineReader {
  readonly commands: SimpleCommand[] = [];
  error: string | undefined;
  private words = 0;

  read(code: string, shell: Shell, position: Position): void {
    checkLength(code.length);
    if (shell.depth > NESTING_LIMIT) this.error ??= `it nests shells over ${NESTING_LIMIT} deep`;
    else this.visit(parse(code), shell, position);
  }

  /** `expanded` is `written` with its braces and known variables filled in. */
  private add(written: string[], expanded: string[], shell: Shell, position: Position, node?: Command): void {
    this.words += expanded.length;
    checkWords(this.words);
    const { layers, words, hidesStatus } = peel(written, shell.state);
    const { layers: actualLayers, words: actual, here } = peel(expanded, shell.state);
    if (unwrap(words)) this.error ??= `it has over ${NESTING_LIMIT} wrappers round one command`;
    const unproven =
      position.unproven ??
      (shell.preempted ? UNPROVEN.preempted : undefined) ??
      (hidesStatus ? UNPROVEN.nested : undefined);
    const forms = layers.flatMap((layer) => [
      layer,
      [programOf(layer), ...layer.slice(1)],
      withoutGlobalOptions(layer),
    ]);
    const stdin = node && stdinOf(node, shell);
    // Where a substitution prints the code, the filled-in words have it.
    const isPrinted = /^(\$\(|`)/.test(inlineCode(words, stdin) ?? '');
    const code = inlineCode(isPrinted ? actual : words, stdin);
    const changes = changesInAnyReading(actualLayers, stdin, here);
    const workTree = ownWorkTree(actual, (name) => variableOf(name, expanded, shell, node));
    // Listed files may lie at any depth, which the paths that stand for them do not show.
    const isListed = written.some((word) => word === 'xargs' || /^(\$\(|`)/.test(word));
    if (isListed) changes.mayWrite = changes.mayWrite.concat(changesOf(words, stdin, here).mayWrite);
    const relative = expanded.map((word) => (word === here.folder ? '.' : word));
    this.commands.push({
      words,
      spellings: words.length > 0 ? [...new Set(forms.map(spell))] : [],
      readings: lazyReadings(
        words.length > 0 ? uniqueValues([written, expanded, relative]) : [],
        code !== undefined,
        stdin,
      ),
      folder: here.folder,
      workTree: workTree && here.resolve(workTree),
      ...changes,
      writes: [...redirectedTo(node?.redirects ?? [], shell), ...changes.writes],
      unproven,
      rehearsing: rehearsingOption(actual),
      ...(code !== undefined && { isShell: true }),
    });
    const isEval = programOf(words) === 'eval';
    const { pipefail = false, errexit = false } = isEval ? {} : optionsIn(words.slice(1));
    // A shell that reads its code from the pipe leaves nothing in it.
    const pipedFrom = code === stdin ? undefined : shell.pipedFrom;
    const child = { ...shell, state: here.fork(), pipefail, errexit, pipedFrom, depth: shell.depth + 1 };
    const inner = { unproven, isTested: isEval && position.isTested };
    if (code !== undefined) this.read(code, child, within(inner));
    for (const found of readSearch(actual)?.commands ?? [])
      this.add(found, found, child, within(inner, UNPROVEN.nested));
    shell.state.follow(/^(builtin|command)$/.test(expanded[0] ?? '') ? actual : expanded);
    noteEffects(shell, written, position);
  }

  private visitCommand(node: Command, shell: Shell, position: Position): void {
    const given = node.name ? [node.name, ...node.args] : [];
    const written = given.map((word) => (word.type === 'Word' ? word.value : word.text));
    const expanded = shell.state.wordsOf(node);
    const fed = written.includes('xargs') && shell.state.listedBy(shell.pipedFrom ?? []);
    this.add(written, fed ? withInput(expanded, fed) : expanded, shell, position, node);
    const lineVariable = written[0] === 'read' && operandsOf(written.slice(1), '-d -n -p -t -u').at(-1);
    if (lineVariable) shell.state.define(lineVariable, shell.state.listedBy(shell.pipedFrom ?? []));
    // An assignment in front of a command lasts only for that command.
    for (const each of node.name ? node.args : node.prefix) if (each.type === 'Assignment') shell.state.assign(each);
  }

  private visit(node: SyntaxNode, shell: Shell, position: Position): void {
    const children = (inner: Position, own = shell) => forEachChild(node, (child) => this.visit(child, own, inner));
    const nested = within(position, UNPROVEN.nested);
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.type === 'Script') this.error ??= node.errors?.[0]?.message;
        for (const [index, child] of node.commands.entries())
          this.visit(child, child.background ? subshell(shell) : shell, inList(node.commands, index, position, shell));
        break;
      case 'AndOr':
        for (const [index, child] of node.commands.entries()) {
          // Nothing that such a handler does is left for a later command to see.
          const isExit = node.operators[index - 1] === '||' && passesFailureOn(child);
          this.visit(child, isExit ? subshell(shell) : shell, inAndOr(node, index, position));
        }
        break;
      case 'Pipeline':
        for (const [index, child] of node.commands.entries()) {
          const own = node.commands.length > 1 ? subshell(shell, node.commands.slice(0, index)) : shell;
          this.visit(child, own, inPipeline(node, index, position, shell));
        }
        break;
      case 'Command':
        children(nested, subshell(shell));
        this.visitCommand(node, shell, position);
        break;
      case 'For':
        shell.state.define(
          node.name.value,
          node.wordlist?.flatMap((word) => shell.state.expand(word)),
        );
        children(nested);
        break;
      case 'Redirected': {
        const writes = redirectedTo(node.redirects, shell);
        const nothing = { words: [], spellings: [], readings: () => [], removes: [], mayWrite: [], mayCopy: [] };
        const { unproven } = position;
        if (writes.length > 0) this.commands.push({ ...nothing, folder: shell.state.folder, writes, unproven });
        const outer = shell.pipedFrom;
        shell.pipedFrom = substitutedInput(node.redirects) ?? outer;
        children(position);
        shell.pipedFrom = outer;
        break;
      }
      case 'Subshell':
        children(within(position), subshell(shell));
        break;
      case 'Statement':
      case 'BraceGroup':
        children(position);
        break;
      default:
        children(nested);
    }
  }
}

/** Finds every command of a line: through lists, pipes, substitutions, wrappers and `bash -c`. Runs nothing. */
export function readShellLine(line: string, surroundings: Surroundings = { folder: '.' }): ShellLine {
  const reader = new LineReader();
  try {
    const shell = { state: new ShellState(surroundings), pipefail: false, errexit: false, preempted: false, depth: 0 };
    reader.read(line, shell, { isTested: !surroundings.heedsErrexit });
  } catch (error) {
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    reader.error = error instanceof OverLimit ? error.message : 'it is nested too deeply';
  }
  return { commands: reader.commands, error: reader.error };
}
