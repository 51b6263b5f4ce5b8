// hookctl cannot know every program's options. Where a command can be read in several ways, a pattern that restricts
// is tried on each.

import { inlineCode } from './inline-code.js';
import { OverLimit } from './limits.js';
import { among, operandsOf } from './options.js';
import { GLOBAL_OPTIONS, onlyLooksUp, programOf, unwrap, withoutGlobalOptions } from './wrappers.js';

type Words = readonly string[];

/** Subcommands by which a program runs another: `doppler run`, `docker exec`, `git submodule foreach`. */
const RUNS = 'run exec x dlx foreach';
/** Their `run` takes a script of the project's, or the program's own arguments. */
const RUNS_OWN = 'npm pnpm cargo go git make gh';
/** They run a package's program by its bare name, unless that is a subcommand of their own. */
const PACKAGE_MANAGERS = 'yarn pnpm bun';
const THEIR_SUBCOMMANDS =
  'add audit cache config create info init install link list ls outdated pack patch publish remove rm set test unlink up update version why';
/** Options after which a command follows: `nix develop --command`. */
const COMMAND_OPTIONS = '--command --exec';
/** They bundle other programs, and run them by name: `microk8s kubectl`. */
const BUNDLES = 'microk8s minikube k3s k0s';
/** Their arguments are text or files, whatever those look like. */
const TAKES_TEXT = 'echo printf grep rg cat ls cd rm cp mv mkdir touch which';
/** Programs whose subcommands have subcommands, with options between them. */
const NESTED = 'aws az docker gcloud gh glab helm kubectl oc podman';

/** Options that take a value in every program that has them. */
const ALWAYS_VALUED = '--filter --prefix --cwd --dir --namespace --context --package';

/** Those of git's own options that take none. To guess at them would read `git --no-pager stash push` as a push. */
const GIT_FLAGS = /^(-[pPvh]|--(no-.*|.*-pathspecs|paginate|bare|version|help|\w+-path))$/;

const isOption = (word: string | undefined) => word !== undefined && /^[-+]./.test(word);

/** Each place where the operands may begin, since an option may take the next word, unless that is one of `verbs`. */
function operandStarts(words: Words, from: number, verbs = `${RUNS} help`): number[] {
  const reached = new Set([from]);
  for (const at of reached) {
    const [word = '', next = ''] = words.slice(at, at + 2);
    if (!isOption(word) && !/^\w+=/.test(word)) continue;
    if (!among(ALWAYS_VALUED, word)) reached.add(at + 1);
    if (/^-[^=]+$/.test(word) && word !== '--' && !isOption(next) && !among(verbs, next)) reached.add(at + 2);
  }
  return [...reached].filter((at) => at < words.length && !isOption(words[at]) && !/^\w+=/.test(words[at] ?? ''));
}

const isUnknownToGit = (word: string) =>
  /^-[^=]+$/.test(word) && !GIT_FLAGS.test(word) && !among(GLOBAL_OPTIONS.get('git'), word);

/** `kubectl -n prod delete` as `kubectl prod delete` and as `kubectl delete`. */
function withoutLeadingOptions(words: Words): Words[] {
  if (programOf(words) === 'git') {
    const known = withoutGlobalOptions(words);
    const options = words.slice(1, words.length - known.length + 1);
    if (!options.some(isUnknownToGit)) return [known];
  }
  return operandStarts(words, 1, programOf(words) === 'git' ? 'help' : undefined).map((at) => [
    programOf(words),
    ...words.slice(at),
  ]);
}

/** Where a command may begin, in the words of a program that seems to run one. */
function commandStarts(words: Words): number[] {
  const [program, first = ''] = [programOf(words), words[1]];
  const afterName = (from: number) => operandStarts(words, from).flatMap((at) => operandStarts(words, at + 1));
  if (/^python[\d.]*$/.test(program)) return operandStarts(words, 1).filter((at) => words[at - 1] === '-m');
  if (among(BUNDLES, program)) return [1];
  if (program === 'node') return /(^|\/)\.bin\//.test(first) ? [1] : [];
  if (among(TAKES_TEXT, program)) return [];
  if (program === 'ssh') return afterName(1);
  const verb = operandStarts(words, 2).find((at) => among(RUNS, words[at] ?? '') && among(`${NESTED} git`, program));
  const at = among(RUNS, first) ? 1 : verb;
  const afterDashes = words.includes('--') ? [words.indexOf('--') + 1] : [];
  if (at === undefined) {
    if (among(PACKAGE_MANAGERS, program)) return among(THEIR_SUBCOMMANDS, first) ? [] : [1];
    // `with-secrets -e .env -- COMMAND`
    return operandStarts(words, 1).filter((start) => afterDashes.includes(start));
  }
  if (among(RUNS_OWN, program) && words[at] === 'run') return [];
  if (among(`npm ${PACKAGE_MANAGERS}`, program)) return operandStarts(words, at + 1);
  // One word may come first, to name a container, a profile or a folder.
  return [...operandStarts(words, at + 1), ...afterName(at + 1), ...afterDashes];
}

function startsAfterOptions(words: Words): number[] {
  if (among(TAKES_TEXT, programOf(words))) return [];
  const options = /^nix(-shell)?$/.test(programOf(words)) ? `${COMMAND_OPTIONS} -c --run` : COMMAND_OPTIONS;
  return words.flatMap((word, at) => (among(options, word) ? at + 1 : []));
}

/** The commands that a wrapper may run, since one of its options may be unknown. */
export function wrappedReadings(words: Words): Words[] {
  const inner = unwrap(words);
  if (!inner) return [];
  const starts = operandStarts(words, inner.optionsAt, inner.isRunner ? undefined : '');
  return [inner.words, ...starts.flatMap((at) => [...new Set([at, at + inner.operands])]).map((at) => words.slice(at))];
}

function nextReadings(words: Words): Words[] {
  if (unwrap(words)) return wrappedReadings(words);
  if (onlyLooksUp(words)) return [];
  const [program = '', first] = words;
  if (program === 'yarn' && first === 'workspace') return [[program, ...words.slice(3)]];
  if (/^(docker|podman)-compose$/.test(program)) return [[...program.split('-'), ...words.slice(1)]];
  const unversioned = program.replace(/(?<=\w)@[^/]*$/, '');
  return [
    [unversioned, ...words.slice(1)],
    ...withoutLeadingOptions(words),
    ...[...commandStarts(words), ...startsAfterOptions(words)].map((at) => words.slice(at)),
  ];
}

/** The command without its leading options, and what it may run through a package manager or an unknown wrapper. */
export function readingsOf(words: Words): Words[] {
  const found = new Map([[words.join('\0'), words]]);
  for (const reading of found.values()) {
    for (const next of nextReadings(reading)) if (next.length > 0) found.set(next.join('\0'), next);
  }
  return [...found.values()];
}

const isSubcommand = (word: string | undefined) => /^[a-z][\w-]*$/.test(word ?? '');
/** How many subcommands may come before the options: `gcloud compute instances delete`. */
const DEEPEST = 3;
/** Words in all the orders of one command. */
const MOST_TURNED = 500_000;

/** The arguments from `from` on, beginning at each of the places that `starts` picks. What follows `--` stays. */
function turned(words: Words, from: number, starts: (own: Words) => number[]): Words[] {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const places = starts(words.slice(0, end)).filter((at) => at > from);
  if (places.length * words.length > MOST_TURNED) throw new OverLimit('it has too many options');
  return places.map((at) => [
    ...words.slice(0, from),
    ...words.slice(at, end),
    ...words.slice(from, at),
    ...words.slice(end),
  ]);
}

const optionPlaces = (words: Words) => words.flatMap((word, at) => (isOption(word) ? at : []));

/** The same arguments, beginning at another one: `git push origin --force` as `git push --force origin`. */
export function reorderingsOf(words: Words, from = 2): Words[] {
  if (from > DEEPEST + 1 || !isSubcommand(words[from - 1])) return [];
  const isNested = from === 2 && among(NESTED, words[0] ?? '');
  const subcommandFirst = isNested ? turned(words, from, (own) => operandStarts(own, from)) : [];
  return [
    ...turned(words, from, optionPlaces),
    ...subcommandFirst,
    ...[words, ...subcommandFirst].flatMap((each) => reorderingsOf(each, from + 1)),
  ];
}

/** The code that a reading hands to a shell somewhere else: `docker exec app sh -c CODE`, `ssh host CODE`. */
export function codeIn(reading: Words, stdin: string | undefined): string | undefined {
  const [first = '', ...rest] = reading;
  if (programOf(reading) === 'ssh' && operandsOf(rest, '-F -i -J -l -o -p').length === 1) return stdin;
  return rest.length === 0 && /^[\w./-]+[ \t\n]/.test(first) ? first : inlineCode(reading, stdin);
}
