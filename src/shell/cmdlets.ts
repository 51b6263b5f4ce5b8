// PowerShell's commands for files and folders, as the POSIX commands that do the same.

import { among } from './options.js';
import { programOf } from './wrappers.js';

type Words = readonly string[];

/** The parameters that take a value. PowerShell accepts the start of a name, in any case. */
const VALUED =
  'path literalpath filepath destination newname name value itemtype type encoding inputobject include exclude filter argumentlist workingdirectory windowstyle erroraction depth'.split(
    ' ',
  );

interface Arguments {
  /** The values of these parameters. */
  named(parameters: string): string[];
  paths: string[];
  /** The operands, less the first if that is the path. */
  rest: string[];
  /** As a POSIX program would take them. */
  options: string[];
}

function argumentsOf(args: Words): Arguments {
  const values: [parameter: string, value: string][] = [];
  const [operands, options]: [string[], string[]] = [[], []];
  let parameter: string | undefined;
  for (const word of args) {
    const [, name = '', joined] = /^-(-?[\w-]+)(?::(.*))?$/s.exec(word.toLowerCase()) ?? [];
    const valued = name.length > 2 ? VALUED.find((each) => each.startsWith(name)) : undefined;
    const taker = parameter;
    parameter = undefined;
    if (taker) values.push(...word.split(LIST_MARK).map((each): [string, string] => [taker, each]));
    else if (valued && joined) values.push([valued, word.slice(-joined.length)]);
    else if (valued) parameter = valued;
    else if (/^\/s$/i.test(word) || (name && 'recurse'.startsWith(name))) options.push('-r');
    else if (/^-(-.+|[a-zA-Z]{1,4})$/.test(word)) options.push(word);
    else if (!name && !/^\/[fqy]$/i.test(word)) operands.push(word);
  }
  const named = (parameters: string) => values.flatMap(([name, value]) => (among(parameters, name) ? value : []));
  const given = named('path literalpath filepath');
  const paths = given.length > 0 ? given : (operands.shift()?.split(LIST_MARK) ?? []);
  return { named, paths, rest: operands.flatMap((each) => each.split(LIST_MARK)), options };
}

/** Joins the items of a list such as `a, b` into one word. */
export const LIST_MARK = '\x1f';

/** What `-Filter` or `-Include` picks in these folders. */
function picked(folders: Words, { named, options }: Arguments): string[] | undefined {
  const depth = options.includes('-r') ? '**/' : '';
  const names = named('filter include');
  if (names.length === 0) return undefined;
  return folders.flatMap((folder) => names.map((name) => `${folder.replace(/(^|\/)\*$/, '$1.')}/${depth}${name}`));
}

function removal(given: Arguments): string[] {
  const paths = [...given.paths, ...given.rest];
  // Without a path, it takes them from the pipe.
  return [...(paths.length > 0 ? [] : ['xargs']), 'rm', ...given.options, ...(picked(paths, given) ?? paths)];
}

function listing(given: Arguments): string[] {
  const folders = given.paths.length > 0 ? given.paths : ['.'];
  const depth = given.options.includes('-r') ? '**/' : '';
  const listed = (path: string) => (path.includes('*') ? path.replace(/[^/]*$/, `${depth}$&`) : `${path}/*`);
  return ['ls', '-d', ...(picked(folders, given) ?? folders.map(listed))];
}

const transfer =
  (program: string) =>
  ({ named, paths, rest, options }: Arguments) => [
    program,
    ...options,
    ...paths,
    ...rest,
    ...named('destination newname'),
  ];

const CMDLETS: [names: string, asPosix: (given: Arguments) => string[]][] = [
  ['set-location sl chdir cd', ({ paths }) => ['cd', ...paths]],
  ['push-location', ({ paths }) => ['pushd', ...paths]],
  ['pop-location', () => ['popd']],
  ['remove-item ri rm del erase rd', removal],
  ['get-childitem gci dir', listing],
  ['copy-item cpi copy cp', transfer('cp')],
  ['move-item mi move mv rename-item ren', transfer('mv')],
  ['set-content add-content ac clear-content out-file tee-object export-csv', ({ paths }) => ['tee', ...paths]],
  ['new-item ni', ({ paths, named }) => ['touch', [...paths, ...named('name')].join('/')]],
  [
    'start-process saps start',
    ({ paths, rest, named }) => [...paths, ...[...rest, ...named('argumentlist')].flatMap((each) => each.split(' '))],
  ],
];

/** A command of a PowerShell line, as a POSIX shell would be given it. */
export function asPosixCommand(words: Words): string[] {
  const [name, args] = [programOf(words).toLowerCase(), words.slice(1)];
  const [, asPosix] = CMDLETS.find(([names]) => among(names, name)) ?? [];
  if (!asPosix) return words.flatMap((word, at) => (at === 0 ? word.toLowerCase() : word.split(LIST_MARK)));
  return args.some((word) => /^-whatif$/i.test(word)) ? [':'] : asPosix(argumentsOf(args));
}
