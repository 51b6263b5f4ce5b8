// Whether a glob takes what a shell command changes. The command may name a wildcard, or a folder above the glob's.

import type { SimpleCommand } from '../../shell/commands.js';
import { hasWildcard, instanceOf, namesFor } from '../../shell/wildcards.js';
import { basename, dirname, extname, join } from '../../support/path.js';
import { CallDisk } from './disk.js';
import { PlacedGlob } from './globs.js';
import { below, type CallSite, holds, isUnknown } from './paths.js';
import type { Pattern } from './types.js';

interface FileChange {
  path: string;
  /** What lies below the path changes too. */
  isDeep: boolean;
  /** A file that it could stand for counts, whether or not there is one. */
  isCautious: boolean;
}

const depthOf = (way: string) => (way === '' ? 0 : way.split('/').length);

/** What is installed there is not the project's, so it is searched only for a glob that names it. */
const PACKAGES = 'node_modules';

function firstOf<T, Found>(list: readonly T[], find: (item: T) => Found | undefined): Found | undefined {
  for (const item of list) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

/** A file in a folder that the glob takes, and that `picks` takes by its way from the folder. */
function fileIn(glob: PlacedGlob, folder: string, disk: CallDisk, picks = (_way: string) => true): string | undefined {
  if (!disk.isFolder(folder)) return undefined;
  const skipped = glob.glob.text.includes(PACKAGES) ? undefined : PACKAGES;
  return firstOf(disk.spellings(folder), (spelling) => {
    const depths = glob.roots.map(({ path, depth }) => {
      const way = below(path, spelling);
      return way === undefined || way.split('/').some((name) => name === skipped) ? 0 : depth - depthOf(way);
    });
    const depth = Math.max(...depths);
    const takes = (way: string) => glob.takes(`${spelling.replace(/\/$/, '')}/${disk.folded(way)}`) && picks(way);
    const way = depth > 0 ? disk.contents(folder, depth, skipped).find(takes) : undefined;
    return way && join(folder, way);
  });
}

/** A file on disk that a glob takes, and that a search for a name at any depth of a folder finds, or finds a folder of. */
function foundBy(glob: PlacedGlob, top: string, name: string, isDeep: boolean, disk: CallDisk): string | undefined {
  const isNamed = namesFor(name);
  const picks = (way: string) => (isDeep ? way.split('/') : [basename(way)]).some(isNamed);
  const inside = glob.roots.filter(({ path }) => disk.spellings(top).some((spelling) => holds(spelling, path)));
  return (
    firstOf(inside, ({ path, onDisk, depth }) => {
      if (depth > 0) return fileIn(glob, onDisk, disk, picks);
      return isNamed(basename(onDisk)) && glob.takes(path) ? onDisk : undefined;
    }) ?? fileIn(glob, top, disk, picks)
  );
}

/** Whether a path stands for one of the glob's roots, or for a folder above one, whether or not that is on disk. */
function meetsRoot(
  glob: PlacedGlob,
  spellings: readonly string[],
  isWild: boolean,
  { isDeep, isCautious }: FileChange,
) {
  if (isDeep && !isWild && !isCautious) return spellings.some((spelling) => glob.holders.has(spelling));
  for (const root of glob.roots) {
    for (const spelling of spellings) {
      const path = isWild ? instanceOf(spelling, root.path) : spelling;
      if (holds(path, root.path) ? isDeep || glob.takes(path) : isCautious && glob.takes(path)) return true;
      if (isCautious && isDeep && !Number.isFinite(root.depth) && holds(root.path, path) && !extname(path)) return true;
    }
  }
  return false;
}

/** True where the path itself shows that a glob takes it. Otherwise the file on disk that a glob takes, if there is one. */
function reached(globs: readonly PlacedGlob[], change: FileChange, disk: CallDisk): true | string | undefined {
  const { path, isDeep } = change;
  const [, top = '', name] = (path.includes('**/') && /^(.*\/|)\*\*\/([^/]+)$/.exec(path)) || [];
  if (name) {
    const found = (glob: PlacedGlob) => foundBy(glob, disk.absolute(top), name, isDeep, disk);
    return reached(globs, { ...change, path: top + name }, disk) ?? firstOf(globs, found);
  }
  const file = disk.absolute(path);
  const spellings = disk.spellings(file);
  if (globs.some((glob) => glob.takesFile(file, spellings))) return true;
  const isWild = hasWildcard(file);
  if (!isDeep && !isWild) return undefined;
  if (globs.some((glob) => meetsRoot(glob, spellings, isWild, change))) return true;
  const onDisk = isWild ? disk.expanded(file) : [];
  // After `cd` to a wildcard, a command may make a file that is not there yet.
  const made =
    isWild && change.isCautious ? disk.expanded(dirname(file)).map((each) => join(each, basename(file))) : [];
  const taken = [...onDisk, ...made.filter((each) => !hasWildcard(each))].find((each) =>
    globs.some((glob) => glob.takesFile(each)),
  );
  if (taken || !isDeep) return taken;
  // A slash at the end leads through a link.
  const folders = [file, ...onDisk].map((each) => (path.endsWith('/') ? disk.real(each) : each)).filter(disk.isFolder);
  return firstOf(folders, (folder) => firstOf(globs, (glob) => fileIn(glob, folder, disk)));
}

/** Where a path that is partly unknown may lead. An unknown folder may be the project's top, or a working one any of a glob's. */
function placesOf(path: string, { folder }: SimpleCommand, globs: readonly PlacedGlob[], disk: CallDisk): string[] {
  const rest = path.replace(/^.*[$`)][^/]*\/?/s, '');
  const isWorkingFolder = isUnknown(folder) && path.startsWith(folder);
  const roots = isWorkingFolder ? globs.flatMap((glob) => glob.roots.map(({ onDisk }) => onDisk)) : [];
  return rest || isWorkingFolder ? [disk.project, ...roots].map((top) => join(top, rest)) : [];
}

/**
 * A guess rests on what the command may change, and does not name. With `anyChange` all of that counts, and without it
 * only the copies that a wildcard may make.
 */
export function takesChange(
  { paths = [], anyChange, inAnyRepository }: Pattern,
  command: SimpleCommand,
  site: CallSite,
): { isGuess: boolean; file?: string } | undefined {
  const { writes, removes, mayWrite, mayCopy } = command;
  const isCautious = Boolean(anyChange);
  const guessed = isCautious ? mayWrite : mayCopy;
  if (writes.length + guessed.length === 0) return undefined;
  const disk = CallDisk.of(site);
  const placed = paths.map((glob) => PlacedGlob.of(glob, disk));
  const takes = (path: string, isDeep: boolean) => {
    const other = inAnyRepository && disk.fromOtherRepository(path);
    return firstOf(other ? [path, other] : [path], (each) => reached(placed, { path: each, isDeep, isCautious }, disk));
  };
  const removed = new Set(removes);
  const mayTake = (path: string, isDeep: boolean) =>
    isCautious && isUnknown(path) && placesOf(path, command, placed, disk).some((each) => takes(each, isDeep));
  const sure = firstOf(writes, (path) => takes(path, removed.has(path)));
  const found =
    sure ??
    firstOf(guessed, (path) => takes(path, isCautious) ?? mayTake(path, true)) ??
    writes.some((path) => mayTake(path, removed.has(path)));
  return found ? { isGuess: !sure, file: found === true ? undefined : found } : undefined;
}
