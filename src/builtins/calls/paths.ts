import { basename, dirname, join, relative, resolve } from 'node:path';
import { type HookInput, textField } from '../../model/verdict.js';
import { expandBraces } from '../../shell/braces.js';
import { hasWildcard } from '../../shell/wildcards.js';
import { ignoresCase, realPath } from '../../support/files.js';
import { isObject } from '../../support/json.js';
import { ancestors, expandPath, homeFolder, isInside, safeName } from '../../support/paths.js';
import { commonGitFolder, repositoryOf } from '../../support/repository.js';
import { escapeRegex } from '../../support/text.js';
import type { BuiltinCall } from '../types.js';
import { type Glob, SESSION_MARK } from './types.js';

export type CallSite = Pick<BuiltinCall, 'input' | 'project' | 'session'>;

export function absolutePath(path: string, { input, project }: CallSite): string {
  return resolve(textField(input, 'cwd') ?? project, path.replace(/^~(?=\/|$)/, homeFolder));
}

/** The file that a tool's input names, as the model wrote it. */
export function namedFile({ tool_input: input }: HookInput): string | undefined {
  if (!isObject(input)) return undefined;
  return textField(input, 'file_path') ?? textField(input, 'notebook_path') ?? textField(input, 'path');
}

/** The same file in the project's own checkout, for one that lies in another worktree of its repository. */
function inOwnCheckout(file: string, project: string): string | undefined {
  const ours = repositoryOf(realPath(project));
  // The file may lie in a repository of its own, inside the worktree.
  const theirs = [...new Set(ancestors(file).flatMap((folder) => repositoryOf(folder) ?? []))].find(
    (top) => ours && (top === ours || commonGitFolder(top) === commonGitFolder(ours)),
  );
  return ours && theirs && join(ours, relative(theirs, file));
}

/** The places in the project's own checkout that stand for a file, by its path or by where its links lead. */
function counterpartsOf(file: string, project: string): string[] {
  return [...new Set([file, join(realPath(dirname(file)), basename(file)), realPath(file)])].flatMap(
    (spelling) => inOwnCheckout(spelling, project) ?? [],
  );
}

export const spellingsOf = (file: string, project: string) => [...new Set([file, ...counterpartsOf(file, project)])];

/** Whether a folder is the project's or a worktree's, lies in it, or holds it within one repository. */
export function isOfProject(path: string, place: CallSite): boolean {
  const [folder, project] = [realPath(absolutePath(path, place)), realPath(place.project)];
  const counterpart = inOwnCheckout(folder, project);
  if (isInside(project, folder)) return true;
  return counterpart !== undefined && (isInside(project, counterpart) || isInside(counterpart, project));
}

export const folderOf = ({ from }: Glob, { project, session }: CallSite) =>
  expandPath(from, { base: project, project, session });

export const regexOf = ({ regex }: Glob, { project, session }: CallSite) =>
  new RegExp(regex.replaceAll(SESSION_MARK, escapeRegex(safeName(session))), ignoresCase(project) ? 'i' : '');

type FixedPart = { path: string; real: string };

/** One call may name thousands of files, so a glob's links are followed once for each call. */
const fixedParts = new WeakMap<CallSite, Map<Glob, FixedPart[]>>();

/** For each choice in a glob's braces, the path up to its first wildcard. All that it takes lies there or below. */
function fixedPartsOf(glob: Glob, place: CallSite): FixedPart[] {
  const { project, session } = place;
  const known = fixedParts.get(place) ?? new Map<Glob, FixedPart[]>();
  const parts =
    known.get(glob) ??
    expandBraces(glob.text).map((text) => {
      const names = text.split('/');
      const end = names.findIndex((name) => hasWildcard(name.replaceAll('[*]', '')));
      const fixed = names.slice(0, end < 0 ? undefined : end).join('/') || (text.startsWith('/') ? '/' : '.');
      const path = expandPath(fixed.replaceAll('[*]', '*'), { base: project, project, session });
      return { path, real: realPath(path) };
    });
  fixedParts.set(place, known.set(glob, parts));
  return parts;
}

export const fixedPaths = (glob: Glob, place: CallSite) =>
  fixedPartsOf(glob, place).flatMap(({ path, real }) => [...new Set([path, real])]);

/** The paths by which a glob knows a file, where a name in the glob is a link that leads to it. */
export const linksTo = (file: string, glob: Glob, place: CallSite) =>
  fixedPartsOf(glob, place)
    .filter(({ path, real }) => path !== real && isInside(real, file))
    .map(({ path, real }) => join(path, relative(real, file)));

/** Whether a glob takes a file: by the path as it is written, by where its or the glob's links lead, or in a worktree. */
export function takesPath(globs: readonly Glob[], path: string, place: CallSite): boolean {
  const file = absolutePath(path, place);
  const real = realPath(file);
  const counterparts = counterpartsOf(file, place.project);
  return globs.some((glob) => {
    const [folder, test] = [folderOf(glob, place), regexOf(glob, place)];
    const ways = [
      ...[file, ...linksTo(real, glob, place)].map((end) => [folder, end] as const),
      ...[real, ...counterparts].map((end) => [realPath(folder), end] as const),
    ];
    if (ways.some(([start, end]) => isInside(start, end) && test.test(relative(start, end)))) return true;
    // `**/.env` means anywhere, but `**/test/**` must not take a whole project that lies in a folder named test.
    return glob.text.startsWith('**/') && !isInside(realPath(folder), real) && test.test(real.slice(1));
  });
}
