// Whether a glob takes what a shell command changes. The command may name a wildcard, or a folder above the glob's.

import { basename, extname } from 'node:path';
import type { SimpleCommand } from '../../shell/commands.js';
import { hasWildcard, instanceOf, namesFor } from '../../shell/wildcards.js';
import { CallDisk } from './disk.js';
import { PlacedGlob } from './globs.js';
import { below, type CallSite, holds } from './paths.js';
import type { Glob, Match } from './types.js';

interface Change {
  path: string;
  /** What lies below the path changes too. */
  isDeep: boolean;
  /** A file that it could stand for counts, whether or not there is one. */
  isCautious: boolean;
}

const depthOf = (way: string) => (way === '' ? 0 : way.split('/').length);

/** Whether a folder holds a file that the glob takes, and that `picks` takes by its way from the folder. */
function holdsFile(glob: PlacedGlob, folder: string, disk: CallDisk, picks = (_way: string) => true): boolean {
  if (!disk.isFolder(folder)) return false;
  return disk.spellings(folder).some((spelling) => {
    const depths = glob.roots.map(({ path, depth }) => {
      const way = below(path, spelling);
      return way === undefined ? 0 : depth - depthOf(way);
    });
    const depth = Math.max(...depths);
    const takes = (way: string) => glob.takes(`${spelling.replace(/\/$/, '')}/${disk.folded(way)}`) && picks(way);
    return depth > 0 && disk.contents(folder, depth).some(takes);
  });
}

/** Whether a search for a name, at any depth of a folder, finds a file on disk that a glob takes, or a folder with one. */
function finds(glob: PlacedGlob, top: string, name: string, isDeep: boolean, disk: CallDisk): boolean {
  const isNamed = namesFor(name);
  const picks = (way: string) => (isDeep ? way.split('/') : [basename(way)]).some(isNamed);
  const inside = glob.roots.filter(({ path }) => disk.spellings(top).some((spelling) => holds(spelling, path)));
  return (
    inside.some(({ path, onDisk, depth }) =>
      depth === 0 ? isNamed(basename(onDisk)) && glob.takes(path) : holdsFile(glob, onDisk, disk, picks),
    ) || holdsFile(glob, top, disk, picks)
  );
}

/** Whether a path stands for one of the glob's roots, or for a folder above one, whether or not that is on disk. */
function meetsRoot(glob: PlacedGlob, spellings: readonly string[], isWild: boolean, { isDeep, isCautious }: Change) {
  for (const root of glob.roots) {
    for (const spelling of spellings) {
      const path = isWild ? instanceOf(spelling, root.path) : spelling;
      if (holds(path, root.path) ? isDeep || glob.takes(path) : isCautious && glob.takes(path)) return true;
      if (isCautious && isDeep && !Number.isFinite(root.depth) && holds(root.path, path) && !extname(path)) return true;
    }
  }
  return false;
}

function reaches(globs: readonly PlacedGlob[], change: Change, disk: CallDisk): boolean {
  const { path, isDeep } = change;
  const [, top = '', name] = (path.includes('**/') && /^(.*\/|)\*\*\/([^/]+)$/.exec(path)) || [];
  if (name) {
    const isFound = (glob: PlacedGlob) => finds(glob, disk.absolute(top), name, isDeep, disk);
    return reaches(globs, { ...change, path: top + name }, disk) || globs.some(isFound);
  }
  const file = disk.absolute(path);
  const spellings = disk.spellings(file);
  if (globs.some((glob) => glob.takesFile(file, spellings))) return true;
  const isWild = hasWildcard(file);
  if (!isDeep && !isWild) return false;
  if (globs.some((glob) => meetsRoot(glob, spellings, isWild, change))) return true;
  const onDisk = isWild ? disk.expanded(file) : [];
  if (onDisk.some((each) => globs.some((glob) => glob.takesFile(each)))) return true;
  const folders = isDeep ? [file, ...onDisk].filter(disk.isFolder) : [];
  return folders.some((folder) => globs.some((glob) => holdsFile(glob, folder, disk)));
}

/**
 * A `guess` rests on what the command may change, and does not name. With `isCautious` all of that counts, and without
 * it only the copies that a wildcard may make.
 */
export function takesChange(
  globs: readonly Glob[],
  { writes, removes, mayWrite, mayCopy }: SimpleCommand,
  site: CallSite,
  isCautious: boolean,
): Match {
  const guessed = isCautious ? mayWrite : mayCopy;
  if (writes.length + guessed.length === 0) return undefined;
  const disk = CallDisk.of(site);
  const placed = globs.map((glob) => PlacedGlob.of(glob, disk));
  const takes = (path: string, isDeep: boolean) => reaches(placed, { path, isDeep, isCautious }, disk);
  const removed = new Set(removes);
  if (writes.some((path) => takes(path, removed.has(path)))) return 'sure';
  return guessed.some((path) => takes(path, isCautious)) ? 'guess' : undefined;
}
