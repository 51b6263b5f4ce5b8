// Whether a glob takes what a shell command changes. The command may name a wildcard, or a folder above the glob's.

import { extname, relative } from 'node:path';
import { expandBraces } from '../../shell/braces.js';
import type { SimpleCommand } from '../../shell/commands.js';
import { expandWildcards, hasWildcard, instanceOf } from '../../shell/wildcards.js';
import { realPath } from '../../support/files.js';
import { expandPath, isInside } from '../../support/paths.js';
import { absolutePath, type CallSite, folderOf, regexOf, spellingsOf, takesPath } from './paths.js';
import type { Glob } from './types.js';

/** For each choice in a glob's braces, the path up to its first wildcard. All that it takes lies there or below. */
function fixedPaths(glob: Glob, { project, session }: CallSite): string[] {
  return expandBraces(glob.text).flatMap((text) => {
    const names = text.split('/');
    const end = names.findIndex((name) => hasWildcard(name.replaceAll('[*]', '')));
    const fixed = names.slice(0, end < 0 ? undefined : end).join('/') || (text.startsWith('/') ? '/' : '.');
    const path = expandPath(fixed.replaceAll('[*]', '*'), { base: project, project, session });
    return [...new Set([path, realPath(path)])];
  });
}

type Reach = 'itself' | 'everything' | 'anything';

function reaches(globs: readonly Glob[], path: string, reach: Reach, place: CallSite): boolean {
  if (takesPath(globs, path, place)) return true;
  if (reach === 'itself' && !hasWildcard(path)) return false;
  const spellings = spellingsOf(absolutePath(path, place), place.project);
  const onDisk = spellings.flatMap(expandWildcards);
  return globs.some((glob) => {
    const [folder, regex] = [folderOf(glob, place), regexOf(glob, place)];
    const takes = (file: string) =>
      [folder, realPath(folder)].some((start) => isInside(start, file) && regex.test(relative(start, file)));
    const mayHoldSome = (file: string) => reach === 'anything' && !extname(file) && glob.text.includes('**');
    const meets = (fixed: string, file: string) =>
      takes(file) || (reach !== 'itself' && isInside(file, fixed)) || (mayHoldSome(file) && isInside(fixed, file));
    return (
      onDisk.some(takes) ||
      fixedPaths(glob, place).some((fixed) => spellings.some((file) => meets(fixed, instanceOf(file, fixed))))
    );
  });
}

/** `orMay` also counts what the command may change without naming it. */
export function takesChange(globs: readonly Glob[], command: SimpleCommand, place: CallSite, orMay: boolean): boolean {
  const { writes, removes, mayWrite } = command;
  return (
    writes.some((path) => reaches(globs, path, removes.includes(path) ? 'everything' : 'itself', place)) ||
    (orMay && mayWrite.some((path) => reaches(globs, path, 'anything', place)))
  );
}
