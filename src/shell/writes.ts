import { basename, isAbsolute, join } from '../support/path.js';
import { among, hasOption, operandsOf, valuesOf } from './options.js';
import { manifestsChangedBy } from './packages.js';
import { hasWildcard, namesFile } from './wildcards.js';
import { programOf, withoutGlobalOptions } from './wrappers.js';

/** What a command's words show of the files that it changes. */
export interface Changes {
  /** The files and folders that it names, and changes. */
  writes: string[];
  /** Those of them that go away, with all that is in them. */
  removes: string[];
  /** Files and folders in which it may change anything, as a formatter or a merge does. */
  mayWrite: string[];
  /** Wildcards for the copies of files that are not on disk to be looked at, as for `cp "$FROM"/*.sql .` */
  mayCopy: string[];
}

/** The files on disk that a wildcard stands for. */
type FileFinder = (wildcard: string) => string[];

const REMOVES = 'rm unlink rimraf trash trash-put';
const OVERWRITES = 'tee touch truncate shred sponge';
const COPIES = 'cp mv ln install rsync';
const OUTPUT_OPTIONS = new Map([
  ['curl', '-o --output'],
  ['wget', '-O --output-document'],
  ['sort', '-o --output'],
]);
/** Any program that has one of these may write there. */
const OUTPUT_PLACES = '-o --out --output --outfile --out-file --outdir --outDir --out-dir --output-dir';
const EDITORS = 'ed ex vi vim nvim';
const STREAM_EDITORS = 'sed perl ruby yq';
const SCRIPT_OPTIONS = '-e -f --expression --file';

const FORMATTERS = 'black isort rustfmt pyupgrade jscodeshift';
const REWRITING = '--write --fix --in-place --inplace --autocorrect';
const REWRITING_BY_LETTER = new Map([
  ...['prettier', 'gofmt', 'goimports', 'shfmt'].map((program) => [program, '-w'] as const),
  ...['clang-format', 'autopep8', 'yapf'].map((program) => [program, '-i'] as const),
  ['rubocop', '-a -A'],
]);
/** Programs whose subcommand or task of such a name rewrites the sources. */
const TOOLCHAINS = 'npm pnpm yarn bun deno make just cargo go ruff biome dotnet mix dart terraform';
const FORMATTING_TASK = /^(fmt|format|fix|.*[:-](fix|write))$/;
const ONLY_LOOKING = '--check -check --diff --dry-run --help --version --verify-no-changes';

const GIT_CHANGES_TREE = 'am apply cherry-pick merge pull rebase revert stash switch checkout';
const INTERPRETER = /^(python[\d.]*|node|bun|ruby|perl|php)$/;
const WRITING_CODE =
  /(?<!std(out|err)\.)\b(write|append_?file|unlink|rename|rmtree|rmSync)|\bopen\(.*["'][wa]b?\+?["']/i;

function copied(program: string, args: readonly string[], find: FileFinder): Partial<Changes> {
  const isSync = program === 'rsync';
  const operands = operandsOf(args, isSync ? '-e --exclude --include --filter' : '-t -m -o -g -S --target-directory');
  const target = (isSync ? undefined : valuesOf(args, '-t --target-directory')[0]) ?? operands.pop();
  if (target === undefined) return {};
  if (isSync && hasOption(args, '-n --dry-run')) return {};
  const copyOf = (source: string) => (isSync && source.endsWith('/') ? target : join(target, basename(source)));
  const replaced =
    isSync && args.some((word) => /^--del(ete(-(?!missing).+)?)?$/.test(word)) ? operands.map(copyOf) : [];
  const isMove = program === 'mv' || hasOption(args, '--remove-source-files --remove-sent-files');
  // A wildcard picks among the sources, and not among the files that are at the target.
  const sources = operands.map((word) => ({ word, files: hasWildcard(basename(word)) ? find(word) : [word] }));
  const copies = sources.flatMap(({ files }) => files.map(copyOf));
  const unseen = sources.flatMap(({ word, files }) => (files.length > 0 ? [] : copyOf(word)));
  const isDeep = isSync || hasOption(args, '-r -R -a --recursive --archive');
  return {
    // The target may be a file, or a folder to put the sources in.
    writes: isSync && unseen.length === 0 ? copies : [target, ...copies],
    removes: isMove ? [...operands, ...replaced] : replaced,
    mayWrite: [...(isDeep ? copies : []), ...unseen],
    // A lone `*` says nothing of the names.
    mayCopy: unseen.filter((path) => basename(path) !== '*'),
  };
}

function editedInPlace(program: string, args: readonly string[]): string[] | undefined {
  if (program === 'awk' && valuesOf(args, '-i').includes('inplace')) return operandsOf(args, '-i -v -F').slice(1);
  if (!among(STREAM_EDITORS, program) || !args.some((word) => /^(-[Enprsz0-7l]*i|--in-?place)/.test(word)))
    return undefined;
  const operands = operandsOf(args, SCRIPT_OPTIONS);
  // Without such an option, the first operand is the script.
  return valuesOf(args, SCRIPT_OPTIONS).length > 0 ? operands : operands.slice(1);
}

/** All that lies in these may change. One that names a file is sure to be written. */
const rewritten = (paths: string[]): Partial<Changes> => ({
  writes: paths.filter(namesFile),
  mayWrite: paths,
});

function changedByGit([verb = '', ...args]: readonly string[], find: FileFinder): Partial<Changes> {
  const operands = operandsOf(args, '-s --source');
  if (hasOption(args, '--cached --check --dry-run --help')) return {};
  if (verb === 'worktree' && among('add move', args[0] ?? ''))
    return {
      mayWrite: operandsOf(args, '-b -B --reason')
        .slice(args[0] === 'add' ? 1 : 2)
        .slice(0, 1),
    };
  if (verb === 'clone') return { mayWrite: operandsOf(args, '-b -o -c -j --branch --depth --origin').slice(1, 2) };
  if (verb === 'rm') return { removes: operands };
  if (verb === 'mv') return copied('mv', args, find);
  if (verb === 'restore')
    return hasOption(args, '-S --staged') && !hasOption(args, '-W --worktree') ? {} : rewritten(operands);
  if (verb === 'checkout' && args.includes('--')) return rewritten(args.slice(args.indexOf('--') + 1));
  if (verb === 'checkout' && hasOption(args, '--ours --theirs')) return rewritten(operands);
  const onlyBranches = among('checkout switch', verb) && hasOption(args, '-b -B -c -C') && operands.length === 1;
  const onlyLooks = verb === 'stash' && among('list show drop clear', args[0] ?? '');
  const discards =
    (verb === 'reset' && hasOption(args, '--hard --merge --keep')) || (verb === 'clean' && !hasOption(args, '-n'));
  return discards || (among(GIT_CHANGES_TREE, verb) && !onlyBranches && !onlyLooks) ? { mayWrite: ['.'] } : {};
}

/** The paths that a formatter or a fixer is given, or else its whole folder. */
function reformatted(program: string, args: readonly string[]): string[] {
  const operands = operandsOf(
    args.filter((word) => word !== '--'),
    '-c --config --ext --ignore-path --ignore-pattern --exclude --extend-exclude --skip --plugin',
  );
  const task = operands[operands[0] === 'run' ? 1 : 0] ?? '';
  const isToolchain = among(TOOLCHAINS, program);
  const rewrites =
    among(FORMATTERS, program) ||
    hasOption(args, `${REWRITING} ${REWRITING_BY_LETTER.get(program) ?? REWRITING}`) ||
    (isToolchain && FORMATTING_TASK.test(task));
  if (
    !rewrites ||
    args.some((word) => among(ONLY_LOOKING, word.replace(/=.*/s, ''))) ||
    among('echo printf grep rg', program)
  )
    return [];
  const paths = operands.map((word) => word.replace(/\/\.\.\.$/, ''));
  // A bare word may be a subcommand as well as a folder.
  return paths.some((word) => /[./]/.test(word)) ? paths : ['.'];
}

/** What an archiver deletes once it has packed it. */
function packedAway(program: string, args: readonly string[]): string[] | undefined {
  if (program === 'zip' && hasOption(args, '-m --move')) return operandsOf(args).slice(1);
  if (program !== 'tar' || !hasOption(args, '--remove-files')) return undefined;
  // tar's first letters need no dash.
  const dashed = args.map((word, at) => (at === 0 ? word.replace(/^(?!-)/, '-') : word));
  const [folder = '.'] = valuesOf(dashed, '-C --directory');
  return operandsOf(dashed, '-f -C --file --directory --exclude').map((path) =>
    isAbsolute(path) ? path : join(folder, path),
  );
}

function unpacked(program: string, args: readonly string[]): string[] | undefined {
  const isExtracting = program === 'tar' && (hasOption(args, '-x --extract') || /^x/.test(args[0] ?? ''));
  if (isExtracting) return [valuesOf(args, '-C --directory')[0] ?? '.'];
  if (program === 'unzip' && !hasOption(args, '-l -t -p')) return [valuesOf(args, '-d')[0] ?? '.'];
  if (program !== 'patch' || hasOption(args, '--dry-run')) return undefined;
  return [operandsOf(args, '-i -p -d')[0] ?? valuesOf(args, '-d')[0] ?? '.'];
}

/** The quoted paths in a program's text, if it writes any file. */
function mentionedIn(code: string): string[] {
  const paths = [...code.matchAll(/["'`]([\w~@./-]*[./][\w@./-]*\w)["'`]/g)].map(([, path = '']) => path);
  return WRITING_CODE.test(code) ? paths : [];
}

function changesOf(words: readonly string[], stdin: string | undefined, find: FileFinder): Partial<Changes> {
  const [program, args] = [programOf(words), words.slice(1)];
  if (among(REMOVES, program)) return { removes: operandsOf(args) };
  if (among(OVERWRITES, program)) return { writes: operandsOf(args, program === 'truncate' ? '-s -r' : undefined) };
  if (among(COPIES, program)) return copied(program, args, find);
  if (program === 'dd') return { writes: args.flatMap((word) => /^of=(.*)/s.exec(word)?.[1] ?? []) };
  if (program === 'git') return changedByGit(withoutGlobalOptions(words).slice(1), find);
  if (/^(gh pr|glab mr) checkout /.test(`${program} ${args.join(' ')}`)) return { mayWrite: ['.'] };
  if (OUTPUT_OPTIONS.has(program)) return { writes: valuesOf(args, OUTPUT_OPTIONS.get(program)) };
  if (among(EDITORS, program)) return { mayWrite: operandsOf(args, '-c') };
  const packed = packedAway(program, args);
  if (packed) return { removes: packed };
  const manifests = manifestsChangedBy(program, args);
  if (manifests) return { mayWrite: manifests };
  const edited = editedInPlace(program, args);
  // The files may come from `xargs`, or from a substitution.
  if (edited) return { writes: edited, mayWrite: edited.every((path) => /^[$`]|^\{\}$/.test(path)) ? ['.'] : [] };
  if (/^python[\d.]*$/.test(program) && args[0] === '-m') return changesOf(args.slice(1), stdin, find);
  const code = INTERPRETER.test(program) ? (valuesOf(args, '-c -e -r --eval')[0] ?? stdin) : undefined;
  if (code) return { mayWrite: mentionedIn(code) };
  // `--output json` and `-o jsonpath=.items` name a format.
  const outputs = valuesOf(args, OUTPUT_PLACES).filter((path) => /^[^=]*[./]/.test(path));
  const folders = unpacked(program, args);
  if (folders) {
    const named = folders.filter((folder) => folder !== '.');
    return {
      mayWrite: [...outputs, ...folders],
      mayCopy: named.map((path) => (namesFile(path) ? path : join(path, '{}'))),
    };
  }
  const { writes, mayWrite = [] } = rewritten(reformatted(program, args));
  return { writes, mayWrite: [...outputs, ...mayWrite] };
}

/** What the common programs change. What any other does cannot be seen from its words. */
export function filesChangedBy(words: readonly string[], stdin?: string, find: FileFinder = () => []): Changes {
  const { writes = [], removes = [], mayWrite = [], mayCopy = [] } = changesOf(words, stdin, find);
  return { writes: [...new Set([...writes, ...removes])], removes, mayWrite, mayCopy };
}
