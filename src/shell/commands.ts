import { uniqueValues } from '../support/json.js';
import { withoutUnset } from './accidents.js';
import { dryRunFlagIn } from './dry-run.js';
import { readSearch } from './find.js';
import { OverLimit } from './limits.js';
import { hasOption } from './options.js';
import { codeIn, readingsOf, reorderingsOf, wrappedReadings } from './readings.js';
import type { ShellState, Surroundings } from './state.js';
import { type Step, stepsOf } from './steps.js';
import { withPlainPrograms } from './windows/programs.js';
import { ownWorkTree, peel, programOf, withoutGlobalOptions } from './wrappers.js';
import { type Changes, filesChangedBy } from './writes.js';

/** One program that a shell line runs. Its paths are from the folder in which the line starts. */
export interface SimpleCommand extends Changes {
  /** Without quotes, assignments, redirections and wrappers. Its program has its usual name, such as `cd`. */
  words: readonly string[];
  /** What every pattern is tried on: the command as written, and again after each wrapper is taken off. */
  spellings: string[];
  /** Its program's name may be written in any case. A cmdlet's parameters may too. */
  ignoresCase: boolean;
  /** What else it may mean. With `reordered`, also with its arguments in other orders. */
  readings(reordered: boolean): string[];
  /** The files that it is redirected to. */
  outputs: string[];
  /** What it changes by an accident that the line does not rule out, and a sentence on how to do so. */
  accident?: Changes & { advice: string };
  /** Where it works. */
  folder: string;
  /** It may also work in any subfolder of these. */
  searched?: string[];
  /** A path in the work tree that git is told to use instead of that folder's. */
  workTree?: string;
  /** Why exit code 0 of the whole line would not show that this command succeeded. */
  unproven?: string;
  /** How often it may run. Infinity where that is not known. */
  times: number;
  /** An option such as `--help`, with which it succeeds without doing its work. */
  dryRunFlag?: string;
  /** It only runs code that is listed as commands of its own, as `bash -c` does. */
  isShell?: boolean;
}

/** The commands in the order that they start, or why the line cannot be read. */
export type ShellLine = { commands: SimpleCommand[]; error?: string; isOverLimit?: boolean };

/** A word with a space in it was quoted, so it is text and no part of the command's own wording. */
function spell(words: readonly string[]): string {
  return words
    .map((word) => (/\s/.test(word) ? `${/^-[\w-]+=/.exec(word)?.[0] ?? ''}"…"` : word))
    .join(' ')
    .normalize();
}

/** A variable of a command's environment that the line gives a value. */
function variableOf(name: string, { node, single, state }: Step): string | undefined {
  const own = node?.prefix.findLast((each) => each.type === 'Assignment' && each.name === name);
  if (own?.type === 'Assignment' && own.value.type === 'Word') return state.expand(own.value)[0];
  return single.findLast((word) => word.startsWith(`${name}=`))?.slice(name.length + 1) ?? state.valuesOf(name)?.[0];
}

function changesOf(words: readonly string[], stdin: string | undefined, here: ShellState): Changes {
  const search = readSearch(words);
  const deleted = search?.deletes ? search.found : [];
  const isEditing = search?.commands
    .map((each) => filesChangedBy(each.words))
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

/** What a command changes, in any of its variants, and also if an unknown option of a wrapper has taken a word. */
function changesInAnyReading(
  layers: readonly (readonly string[])[],
  variants: readonly (readonly string[])[],
  stdin: string | undefined,
  here: ShellState,
): Changes {
  const others = layers.flatMap((layer, at) =>
    wrappedReadings(layer).filter(({ length }) => length !== layers[at + 1]?.length),
  );
  const all = [layers.at(-1) ?? [], ...others, ...variants].map((words) => changesOf(peel(words).words, stdin, here));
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

function accidentOf(step: Step, words: readonly string[], { removes }: Changes): SimpleCommand['accident'] {
  const { state, stdin, stayedIn, knowsVariables } = step;
  if (stayedIn !== undefined) {
    const advice = `There is no folder ${state.folder}, so this would run where the line was before. Join the commands with &&.`;
    return { ...changesOf(words, stdin, state.fork(stayedIn)), advice };
  }
  const isDeep = knowsVariables && removes.length > 0 && hasOption(words, '-r -R --recursive');
  const paths = isDeep ? removes.flatMap((path) => withoutUnset(path, state) ?? []) : [];
  const advice = 'The line does not set the variable in its path, so that may be empty. Set it, or write the path out.';
  return paths.length > 0 ? { writes: paths, removes: paths, mayWrite: [], mayCopy: [], advice } : undefined;
}

function commandOf(step: Step): SimpleCommand {
  const { written, expanded, single, variants = [], state, stdin, outputs, unproven, times, isShell = false } = step;
  const { layers, words } = peel(written);
  const plain = state.onWindows ? peel(withPlainPrograms(written)).layers : [];
  const inFull = step.cmdlet ? [step.cmdlet] : [];
  const actual = peel(expanded);
  const forms = [...layers, ...plain, ...inFull].flatMap((layer) => [
    layer,
    [programOf(layer), ...layer.slice(1)],
    withoutGlobalOptions(layer),
  ]);
  // What a copy is called depends on the last name of its source.
  const slashed = (all: readonly (readonly string[])[]) =>
    state.onWindows ? all.map((each) => each.map((word) => word.replaceAll('\\', '/'))) : all;
  const changes = changesInAnyReading(slashed(actual.layers), slashed(variants), stdin, state);
  const workTree = ownWorkTree(peel(single).words, (name) => variableOf(name, step));
  // Listed files may lie at any depth, which the paths that stand for them do not show.
  const isListed = written.some((word) => word === 'xargs' || /^(\$\(|`)/.test(word));
  if (isListed) changes.mayWrite = changes.mayWrite.concat(changesOf(words, stdin, state).mayWrite);
  const relative = expanded.map((word) => (word === state.folder ? '.' : word));
  return {
    words: step.cmdlet?.[0] === 'Set-Location' ? expanded : (plain.at(-1) ?? words),
    spellings: words.length > 0 ? [...new Set(forms.map(spell))] : [],
    ignoresCase: state.onWindows || state.isForeign,
    readings: lazyReadings(
      words.length > 0 ? uniqueValues([written, expanded, relative, ...variants, ...inFull]) : [],
      isShell,
      stdin,
    ),
    folder: state.folder,
    searched: step.searched,
    workTree: workTree && state.resolve(workTree),
    ...changes,
    writes: [...outputs, ...changes.writes],
    outputs,
    accident: accidentOf(step, actual.words, changes),
    unproven,
    times,
    dryRunFlag: dryRunFlagIn(actual.words),
    isShell,
  };
}

/** Finds every command of a line: through lists, pipes, substitutions, wrappers and `bash -c`. Runs nothing. */
export function readShellLine(line: string, surroundings: Surroundings = { folder: '.' }): ShellLine {
  const { steps, error, excess } = stepsOf(line, surroundings);
  try {
    return { commands: steps.map(commandOf), error: excess ?? error, isOverLimit: excess !== undefined };
  } catch (failure) {
    if (!(failure instanceof OverLimit)) throw failure;
    return { commands: [], error: failure.message, isOverLimit: true };
  }
}
