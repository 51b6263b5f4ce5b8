// Whether a glob takes what a shell command changes. The command may name a wildcard, or a folder above the glob's.

import { basename, extname, relative } from 'node:path';
import type { SimpleCommand } from '../../shell/commands.js';
import { expandWildcards, filesBelow, hasWildcard, instanceOf, standsFor } from '../../shell/wildcards.js';
import { realPath } from '../../support/files.js';
import { isInside } from '../../support/paths.js';
import {
  absolutePath,
  type CallSite,
  fixedPaths,
  folderOf,
  linksTo,
  regexOf,
  spellingsOf,
  takesPath,
} from './paths.js';
import type { Glob, Match } from './types.js';

interface Change {
  path: string;
  /** What lies below the path changes too. */
  isDeep: boolean;
  /** A file that it could stand for counts, whether or not there is one. */
  isCautious: boolean;
}

/** A test that is cheap enough for many files, because it follows no links of theirs. */
function testOf(glob: Glob, place: CallSite): (file: string) => boolean {
  const [folder, regex] = [folderOf(glob, place), regexOf(glob, place)];
  const starts = [folder, realPath(folder)];
  const takes = (file: string) => starts.some((start) => isInside(start, file) && regex.test(relative(start, file)));
  return (file) => takes(file) || linksTo(file, glob, place).some(takes);
}

/** Whether a search for a name, at any depth of a folder, finds a file on disk that a glob takes. */
function finds(globs: readonly Glob[], top: string, name: string, place: CallSite): boolean {
  return globs.some((glob) => {
    const isOneFile = !hasWildcard(glob.text.replaceAll('[*]', ''));
    return fixedPaths(glob, place)
      .filter((fixed) => isInside(absolutePath(top, place), fixed))
      .flatMap((fixed) => (isOneFile ? fixed : filesBelow(fixed)))
      .filter((file) => standsFor(name, basename(file)))
      .some(testOf(glob, place));
  });
}

function reaches(globs: readonly Glob[], change: Change, place: CallSite): boolean {
  const { path, isDeep, isCautious } = change;
  const [, top = '', name] = /^(.*\/|)\*\*\/([^/]+)$/.exec(path) ?? [];
  if (name) return reaches(globs, { ...change, path: top + name }, place) || finds(globs, top, name, place);
  if (takesPath(globs, path, place)) return true;
  if (!isDeep && !hasWildcard(path)) return false;
  const spellings = spellingsOf(absolutePath(path, place), place.project);
  const onDisk = spellings.flatMap(expandWildcards);
  return globs.some((glob) => {
    const takes = testOf(glob, place);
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
