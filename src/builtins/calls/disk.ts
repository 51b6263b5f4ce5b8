// What the patterns of one call learn from the disk. A call may name thousands of files, so nothing is looked at twice.

import { lstatSync, realpathSync, type Stats } from 'node:fs';
import type { HookInput } from '../../model/verdict.js';
import { expandWildcards, filesBelow } from '../../shell/wildcards.js';
import { withoutDrive } from '../../shell/windows/paths.js';
import { ignoresCase, realPath } from '../../support/files.js';
import { basename, dirname, join, ownForm } from '../../support/path.js';
import { commonGitFolder, isLinkedWorktree, repositoryOf } from '../../support/repository.js';
import { isWindows } from '../../support/system.js';
import { absolutePath, below, type CallSite, holds, isOnWindows } from './paths.js';

function remembering<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, find(key));
    return known.get(key) as T;
  };
}

function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A short name such as `PROGRA~1` in full, and the folder that a drive stands for. */
function longForm(path: string): string {
  try {
    return ownForm(realpathSync.native(path));
  } catch {
    return path;
  }
}

const disks = new WeakMap<HookInput, CallDisk>();

export class CallDisk {
  readonly project: string;
  /** The top of the project's own work tree. */
  readonly checkout: string | undefined;
  readonly ignoresCase: boolean;
  readonly onWindows: boolean;

  private constructor(readonly site: CallSite) {
    this.onWindows = isOnWindows(site);
    this.project = isWindows ? this.real(realPath(ownForm(site.project))) : realPath(site.project);
    this.checkout = repositoryOf(this.project);
    this.ignoresCase = this.onWindows || ignoresCase(site.project);
  }

  static of(site: CallSite): CallDisk {
    const disk = disks.get(site.input) ?? new CallDisk(site);
    disks.set(site.input, disk);
    return disk;
  }

  /** On Windows the project's folder gets its own case, since a work tree is known by its path. */
  absolute = remembering((path) => {
    const file = absolutePath(path, this.site);
    const { project } = this;
    const isInside = this.onWindows && holds(project.toLowerCase(), file.toLowerCase());
    return isInside ? project + file.slice(project.length) : file;
  });

  /** The form in which paths are compared. macOS takes both of Unicode's forms of a name for one file. */
  folded = (path: string) => (this.ignoresCase ? path.normalize().toLowerCase() : path.normalize());

  /** A path with the links above it followed, where it leads, and what is there. */
  private readonly look = remembering((path): { here: string; real: string; entry?: Stats } => {
    const parent = dirname(path) === path ? undefined : this.look(dirname(path));
    const spelt = parent && parent.real !== dirname(path) ? join(parent.real, basename(path)) : path;
    const here = isWindows && (!parent || basename(path).includes('~')) ? longForm(spelt) : spelt;
    const entry = parent && !parent.entry ? undefined : entryAt(here);
    if (!entry?.isSymbolicLink()) return { here, real: here, entry };
    const real = realPath(here);
    return { here, real, entry: entryAt(real) };
  });

  real = (path: string) => this.look(path).real;

  exists = (path: string) => this.look(path).entry !== undefined;

  isFolder = (path: string) => this.look(path).entry?.isDirectory() ?? false;

  /** The tops of the repositories that hold a path, nearest first. */
  private readonly repositories = remembering((path): string[] => {
    const outer = dirname(path) === path ? [] : this.repositories(dirname(path));
    return this.isFolder(path) && this.exists(join(path, '.git')) ? [path, ...outer] : outer;
  });

  private readonly isOurs = remembering(
    (top) =>
      this.checkout !== undefined && (top === this.checkout || commonGitFolder(top) === commonGitFolder(this.checkout)),
  );

  /** The same file in the project's own checkout, for one in any work tree of its repository. */
  private counterpart(file: string): string[] {
    const top = this.repositories(file).find(this.isOurs);
    return top && this.checkout ? [top === this.checkout ? file : join(this.checkout, below(top, file) ?? '')] : [];
  }

  /** The path in the project's checkout that a path in a separate repository corresponds to. */
  fromOtherRepository(path: string): string | undefined {
    const real = this.real(this.absolute(path));
    const tops = holds(this.project, real) ? [] : this.repositories(real);
    return tops[0] && !tops.some(this.isOurs)
      ? join(this.checkout ?? this.project, below(tops[0], real) ?? '')
      : undefined;
  }

  /** The folded paths that stand for a file: as it is written, by where its links lead, and in the project's checkout. */
  spellings = remembering((file) => {
    const { here, real } = this.look(file);
    const own = file === real ? [file] : [...new Set([file, here, real])];
    const all = [...own, ...own.flatMap((path) => this.counterpart(path))].map(this.folded);
    // A glob that begins with a slash holds on every drive.
    return [...new Set(this.onWindows ? [...all, ...all.map(withoutDrive)] : all)];
  });

  /** The files that a path's wildcards stand for. */
  expanded = remembering(expandWildcards);

  private readonly walks = remembering((skipped) =>
    remembering((depth) => remembering((folder) => filesBelow(folder, Number(depth), skipped))),
  );

  /** What lies in a folder, as ways down from it. A link to a folder holds nothing. */
  contents(folder: string, depth: number, skipped = ''): string[] {
    const { here, real } = this.look(folder);
    return here === real && this.isFolder(folder)
      ? this.walks(skipped)(String(depth))(real).map((file) => below(real, file) ?? '')
      : [];
  }

  /** Whether a folder is the project's or a worktree's, lies in it, or holds it within one repository. */
  isOfProject(path: string): boolean {
    const folder = this.real(this.absolute(path));
    const isNear = (other: string) => holds(this.project, other) || holds(other, this.project);
    return holds(this.project, folder) || this.counterpart(folder).some(isNear);
  }

  /** The project's work tree, or a linked one, that holds a path. A submodule belongs to the tree that it is in. */
  workTreeOf(path: string): string | undefined {
    const real = this.real(this.absolute(path));
    const top = this.repositories(real).find((each) => this.isOurs(each) || isLinkedWorktree(each));
    return top ?? (holds(this.project, real) ? this.project : undefined);
  }

  repositoryOf = (path: string) => this.repositories(this.real(this.absolute(path)))[0];
}
