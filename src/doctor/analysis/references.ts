import { realPath } from '../../support/files.js';
import { basename, dirname, extname, join, relative } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import type { DoctorContext } from '../context.js';
import type { Disk } from '../disk.js';

// Finds which scripts refer to which. The match is by name, and errs towards "the script may be run".

const LISTS_FOLDER = /\*|readdir|listdir|scandir|iterdir|glob|run-parts|\bfind\s/;
const LISTS_OWN_FOLDER = /\/[\w-]*\*[\w-]*\.(sh|py|js)\b|readdirSync\(__dirname/;

export const stemOf = (path: string) => basename(path, extname(path));
/** Names, with and without their extensions, that a text holds as whole words. */
const namesIn = (text: string) =>
  new Set([/[\p{L}\p{N}_.-]+/gu, /[\p{L}\p{N}_-]+/gu].flatMap((word) => text.match(word) ?? []));

export interface Mentions {
  text: string;
  names: Set<string>;
}

export const mentionsOf = (text: string): Mentions => ({ text, names: namesIn(text) });

/** What a script names outside its comments. */
export const mentionsIn = (path: string, disk: Disk) =>
  mentionsOf((disk.text(path) ?? '').replace(/^[ \t]*(#|\/\/|\/?\*).*$/gm, ''));

export function namesFile({ text, names }: Mentions, path: string): boolean {
  const name = basename(path);
  return /^[\p{L}\p{N}_.-]+$/u.test(name) ? names.has(name) : text.includes(name);
}

/** A bare word is a module only in an import, in a path or in quotes of its own. Elsewhere it is prose. */
function namesModule(line: string, stem: string): boolean {
  const at = line.indexOf(stem);
  if (at < 0 || /^\s*(echo|printf?|console\.)/.test(line)) return false;
  if (/^\s*(import|from|for|run\w*)\s/.test(line)) return true;
  return /["'/(]$/.test(line.slice(0, at)) && /^(\.[cm]?js)?["')]/.test(line.slice(at + stem.length));
}

/** Whether code may run a file: by its name, as a module, or as one of a folder's. */
export function mayRun(code: Mentions, from: string, path: string): boolean {
  if (namesFile(code, path)) return true;
  const folder = dirname(path);
  const isBeside = folder === dirname(from);
  const namesFolder = code.names.has(basename(folder)) && basename(folder) !== 'hooks';
  if (!isBeside && namesFolder && LISTS_FOLDER.test(code.text)) return true;
  if (isBeside && LISTS_OWN_FOLDER.test(code.text)) return true;
  const stem = stemOf(path);
  return code.names.has(stem) && code.text.split('\n').some((line) => namesModule(line, stem));
}

/** Every script that a registered hook runs, or that one of those may run in turn. */
export function reachedScripts({ hooks, disk, project }: DoctorContext, scripts: readonly string[]): Set<string> {
  const commands = hooks.flatMap(({ command }) => command ?? []);
  const launched = commands.flatMap(({ launches }) => launches.flatMap(({ path }) => path ?? []));
  // A wrapper is given the real script as an argument, perhaps without its folder or extension.
  const loose = commands.flatMap(({ traces, launches }) =>
    traces.flatMap(({ calls }) =>
      calls.flatMap((call) =>
        call.values.filter(
          (_, index) => !launches.some((each) => each.call === call && each.index === index && each.path),
        ),
      ),
    ),
  );
  // An entry may have a command for another shell, beside its own or in its place.
  const foreign = hooks.flatMap(({ command, commandKey, fields }) => {
    const isTraced = command?.traces.every(({ error }) => !error);
    return Object.entries(fields)
      .filter(([key]) => !isTraced || (key !== commandKey && /windows|powershell|linux|osx/i.test(key)))
      .map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value)));
  });
  const given = mentionsOf([...loose, ...foreign].join('\n'));
  const words = new Set(loose.map((value) => basename(value)));
  const isGiven = (path: string) =>
    namesFile(given, path) ||
    words.has(stemOf(path)) ||
    loose.some((value) => value.endsWith(`hooks.${stemOf(path)}`) || value.replace(/\/$/, '') === dirname(path)) ||
    commands.some(({ code }) => code.includes(`${basename(dirname(path))}/*`));
  // A dotfiles repository has, under its own root, the scripts that it has installed in the home folder.
  const atHome = project ? launched.map((path) => join(project, relative(homeFolder(), path))) : [];
  const real = new Set([...launched.map(realPath), ...atHome]);
  const reached = new Set([...launched, ...scripts.filter((path) => real.has(realPath(path)) || isGiven(path))]);
  let waiting = scripts.filter((path) => !reached.has(path));
  for (const from of reached) {
    if (waiting.length === 0) break;
    const code = mentionsIn(from, disk);
    for (const path of waiting) if (mayRun(code, from, path)) reached.add(path);
    waiting = waiting.filter((path) => !reached.has(path));
  }
  return reached;
}
