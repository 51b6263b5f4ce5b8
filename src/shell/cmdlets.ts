// The commands of PowerShell and cmd for files and folders, as the POSIX commands that do the same.

import { type Arguments, argumentsOf } from './cmdlet-arguments.js';
import { among } from './options.js';
import { ANY_VALUE, LIST_MARK } from './translation.js';
import { programOf } from './wrappers.js';

type Words = readonly string[];
type AsPosix = (given: Arguments, onWindows: boolean) => string[];

/** PowerShell's drives that hold no files. */
const NO_FILE = /^((env|alias|function|variable|hk\w\w|cert|wsman):|registry::)/i;
const TAKES_SLASHES = 'cd chdir rd rmdir del erase copy move dir';

const atAnyDepth = (path: string) => path.replace(/[^/]*\*[^/]*$/, '**/$&');
const parentOf = (path: string) => (/[^/]\/+[^/]/.test(path) ? path.replace(/\/+[^/]+\/*$/, '') : '.');

/** What `-Filter` or `-Include` picks in these folders. */
function picked(folders: Words, { named, options }: Arguments, names = named('Filter Include')): string[] | undefined {
  const depth = options.includes('-r') ? '**/' : '';
  if (names.length === 0) return undefined;
  return folders.flatMap((folder) => names.map((name) => `${folder.replace(/(^|\/)\*$/, '$1.')}/${depth}${name}`));
}

const removal: AsPosix = (given, onWindows) => {
  const paths = [...given.paths, ...given.rest];
  const files = (picked(paths, given) ?? paths).filter((path) => !NO_FILE.test(path));
  // To Windows, a name that begins with a dot is like any other.
  const dotted = onWindows ? files.filter((path) => /(^|\/)\*(\.\*)?$/.test(path)) : [];
  const all = [...files, ...dotted.map((path) => path.replace(/[^/]+$/, '.*'))];
  // Without a path, it takes them from the pipe.
  return [
    ...(paths.length > 0 ? [] : ['xargs']),
    'rm',
    ...given.options,
    ...(given.has('/s') ? all.map(atAnyDepth) : all),
  ];
};

const listing: AsPosix = (given) => {
  const folders = given.paths.length > 0 ? given.paths : ['.'];
  const isDeep = given.options.includes('-r');
  const listed = (path: string) => (path.includes('*') ? (isDeep ? atAnyDepth(path) : path) : `${path}/*`);
  const names = [...given.named('Filter Include'), ...given.rest];
  return ['ls', '-d', ...(picked(folders, given, names) ?? folders.map(listed))];
};

const transfer =
  (program: string): AsPosix =>
  (given) => {
    const { named, paths, rest, options } = given;
    const target = named('Destination');
    if (paths.length === 0) return ['xargs', program, ...options, '-t', ...target];
    const others = [...rest, ...target];
    return [program, ...options, ...(picked(paths, given) ?? paths), ...(others.length > 0 ? others : ['.'])];
  };

/** The new name counts from the file's own folder. */
const renaming: AsPosix = ({ paths: [path], rest, named }) => {
  const [name = ''] = [...named('NewName'), ...rest];
  if (path === undefined) return ['xargs', 'mv', '-t', ANY_VALUE];
  return ['mv', path, name.includes('/') ? name : `${parentOf(path)}/${name}`];
};

const creation: AsPosix = ({ paths, named }) => {
  const [name] = named('Name');
  const made = name === undefined ? paths : (paths.length > 0 ? paths : ['.']).map((path) => `${path}/${name}`);
  return [/^d/i.test(named('ItemType')[0] ?? '') ? 'mkdir' : 'touch', ...made];
};

/** `setsid`, too, starts a program and does not wait for its exit code. */
const start: AsPosix = ({ paths, rest, named }) => {
  const args = [...rest, ...named('ArgumentList')].flatMap((each) => each.match(/(?:"[^"]*"|\S)+/g) ?? []);
  const folder = named('WorkingDirectory').flatMap((each) => ['env', '-C', each]);
  return ['setsid', ...folder, ...paths, ...args.map((word) => word.replaceAll('"', ''))];
};

const writing: AsPosix = ({ paths }) => ['tee', ...paths.filter((path) => !NO_FILE.test(path))];
const printing = (texts: Words) => ['echo', ...texts];

/** Each cmdlet's name and aliases, its own parameters, and what it does. */
const CMDLETS: [names: string, parameters?: string, asPosix?: AsPosix][] = [
  ['Set-Location sl chdir cd', '', ({ paths }) => ['cd', ...paths]],
  ['Push-Location pushd', '', ({ paths }) => ['pushd', ...paths]],
  ['Pop-Location popd', '', () => ['popd']],
  ['Get-Location gl', '', () => ['pwd']],
  ['Remove-Item ri rm del erase rd rmdir', 'Recurse Force', removal],
  ['Get-ChildItem gci dir ls', 'Recurse Force File Directory Name Depth= Attributes=', listing],
  ['Get-Item gi', 'Force', ({ paths }) => ['ls', '-d', ...paths]],
  ['Copy-Item cpi copy cp', 'Recurse Force Destination=', transfer('cp')],
  ['Move-Item mi move mv', 'Force Destination=', transfer('mv')],
  ['Rename-Item rni ren rename', 'Force NewName=', renaming],
  ['New-Item ni', 'Force Name= ItemType= Value= Target=', creation],
  ['Set-Content sc', 'Force NoNewline Value=', writing],
  ['Add-Content ac', 'Force NoNewline Value=', writing],
  ['Clear-Content clc', 'Force', writing],
  ['Out-File', 'Force Append NoNewline FilePath= InputObject= Width=', writing],
  ['Tee-Object tee', 'Append FilePath= InputObject= Variable=', writing],
  ['Export-Csv epcsv', 'Force Append InputObject= Delimiter=', writing],
  ['Export-Clixml', 'Force InputObject= Depth=', writing],
  [
    'Expand-Archive',
    'Force DestinationPath=',
    ({ rest, named }) => ['unzip', '-d', [...named('DestinationPath'), ...rest][0] ?? '.'],
  ],
  ['Invoke-WebRequest iwr', 'OutFile=', ({ named }) => ['tee', ...named('OutFile')]],
  ['Invoke-RestMethod irm', 'OutFile=', ({ named }) => ['tee', ...named('OutFile')]],
  [
    'Start-Process saps start',
    'Wait FilePath= ArgumentList= WorkingDirectory= WindowStyle= Verb= RedirectStandardOutput= RedirectStandardError=',
    start,
  ],
  [
    'Join-Path',
    'ChildPath=',
    ({ paths, rest, named }) => printing([[...paths, ...named('ChildPath'), ...rest].join('/')]),
  ],
  [
    'Split-Path',
    'Parent Leaf',
    ({ paths, has }) => printing(has('Leaf') ? [ANY_VALUE] : paths.map((path) => `${path}/..`)),
  ],
  ['Resolve-Path rvpa', '', ({ paths }) => printing(paths)],
  ['Convert-Path cvpa', '', ({ paths }) => printing(paths)],
  ['Get-Command gcm', '', ({ paths }) => printing(paths)],
  ['Write-Output write', '', ({ paths, rest }) => printing([...paths, ...rest])],
  ['Get-Content gc cat type', 'Raw Tail= TotalCount=', ({ paths }) => ['cat', ...paths]],
  ['Stop-Process spps kill', 'Force Name= Id='],
  ['Invoke-Expression iex'],
  ['Invoke-Command icm'],
  ['Where-Object where ?'],
  ['Select-Object select'],
];
/** Elsewhere, these are the system's own programs. */
const ALIASES_ON_WINDOWS = 'ls cat tee kill rmdir sc rename type where write';

/** robocopy and xcopy copy what is in a folder, as rsync does. */
function mirroring(args: Words): string[] {
  const isSwitch = (word: string) => /^\/\/?[a-z]+(:.*)?$/i.test(word);
  const has = (names: string) =>
    args.some((word) => isSwitch(word) && among(names, word.replace(/^\/+/, '').toLowerCase()));
  const [source = '', target = ''] = args.filter((word) => !isSwitch(word));
  const effects = { l: '-n', 'mir purge': '--delete', 'mov move': '--remove-source-files' };
  const options = Object.entries(effects).flatMap(([names, option]) => (has(names) ? option : []));
  if (/\.\w+$|\*/.test(source) && options.length === 0) return ['cp', source, target];
  return ['rsync', ...options, `${source}/`, target];
}

function cmdletOf(words: Words, onWindows: boolean) {
  const name = (words[0] ?? '').toLowerCase().replace(/^microsoft\.powershell\.\w+\//, '');
  const isAlias = onWindows || !among(ALIASES_ON_WINDOWS, name);
  const [names, parameters = '', asPosix] = (isAlias && CMDLETS.find(([all]) => among(all.toLowerCase(), name))) || [];
  if (!names) return undefined;
  const given = argumentsOf(words.slice(1), parameters, among(TAKES_SLASHES, name));
  return { name: names.replace(/ .*/, ''), given, asPosix };
}

/** A cmdlet by its own name and with those of its parameters in full: `ri -r a` as `Remove-Item -Recurse a`. */
export function inFull(words: Words, onWindows: boolean): string[] | undefined {
  const cmdlet = cmdletOf(words, onWindows);
  return cmdlet && [cmdlet.name, ...cmdlet.given.spelt];
}

/** A command of PowerShell's or cmd's, as a POSIX shell would be given it. */
export function asPosixCommand(words: Words, onWindows: boolean): string[] {
  const [first = '', ...args] = words.flatMap((word) => word.split(LIST_MARK));
  // `cd..`, `cd\` and `D:` need no space.
  const [, folder] = /^(?:cd(?=[./])|(?=[a-z]:$))([./]+|.:)$/i.exec(first) ?? [];
  if (folder) return ['cd', folder];
  if (/^(robocopy|xcopy)$/i.test(programOf(words))) return mirroring(args);
  const cmdlet = cmdletOf(words, onWindows);
  if (cmdlet?.given.has('WhatIf')) return [':'];
  if (cmdlet?.asPosix) return cmdlet.asPosix(cmdlet.given, onWindows);
  return words.length > 0 ? [(cmdlet?.name ?? first).toLowerCase(), ...args] : [];
}
