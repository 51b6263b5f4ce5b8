// Whether a glob takes what a shell command changes. The command may name a wildcard, or a folder above the glob's.

import { extname, relative } from 'node:path';
import { expandBraces } from '../../shell/braces.js';
import type { SimpleCommand } from '../../shell/commands.js';
import { expandWildcards, hasWildcard, instanceOf } from '../../shell/wildcards.js';
import { realPath } from '../../support/files.js';
import { expandPath, isInside } from '../../support/paths.js';
import { absolutePath, type CallSite, folderOf, regexOf, spellingsOf, takesPath } from './paths.js';
import type { Glob, Match } from './types.js';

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

interface Change {
  path: string;
  /** What lies below the path changes too. */
  isDeep: boolean;
  /** A file that it could stand for counts, whether or not there is one. */
  isCautious: boolean;
}

function reaches(globs: readonly Glob[], { path, isDeep, isCautious }: Change, place: CallSite): boolean {
  if (takesPath(globs, path, place)) return true;
  if (!isDeep && !hasWildcard(path)) return false;
  const spellings = spellingsOf(absolutePath(path, place), place.project);
  const onDisk = spellings.flatMap(expandWildcards);
  return globs.some((glob) => {
    const [folder, regex] = [folderOf(glob, place), regexOf(glob, place)];
    const starts = [folder, realPath(folder)];
    const takes = (file: string) => starts.some((start) => isInside(start, file) && regex.test(relative(start, file)));
    const meets = (fixed: string, file: string) => {
      if (isInside(file, fixed)) return isDeep || takes(file);
      const mayHoldSome = isDeep && !extname(file) && glob.text.includes('**') && isInside(fixed, file);
      return isCautious && (takes(file) || mayHoldSome);
    };
    return (
      onDisk.some(takes) ||
      fixedPaths(glob, place).some((fixed) => spellings.some((file) => meets(fixed, instanceOf(file, fixed))))
    );
  });
}

/**
 * A `guess` rests on what the command may change, and does not name. With `isCautious` all of that counts, and without
 * it only the copies that a wildcard may make.
 */
export function takesChange(
  globs: readonly Glob[],
  { writes, removes, mayWrite, mayCopy }: SimpleCommand,
  place: CallSite,
  isCautious: boolean,
): Match {
  const takes = (path: string, isDeep: boolean) => reaches(globs, { path, isDeep, isCautious }, place);
  if (writes.some((path) => takes(path, removes.includes(path)))) return 'sure';
  return (isCautious ? mayWrite : mayCopy).some((path) => takes(path, isCautious)) ? 'guess' : undefined;
}
