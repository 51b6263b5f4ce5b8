// A glob at the place of one call. All of its paths are folded, as the disk compares them.

import { expandBraces } from '../../shell/braces.js';
import { hasWildcard } from '../../shell/wildcards.js';
import { fromWindows, withoutDrive } from '../../shell/windows/paths.js';
import { toList } from '../../support/json.js';
import { expandPath, safeName } from '../../support/paths.js';
import { escapeRegex } from '../../support/text.js';
import { CallDisk } from './disk.js';
import { below, type CallSite, holds } from './paths.js';
import { type Glob, SESSION_MARK } from './types.js';

/** One choice of a glob's braces, up to its first wildcard. All that the choice takes lies there or below. */
export interface Root {
  path: string;
  /** As the disk spells it. */
  onDisk: string;
  /** How far below it the glob reaches. */
  depth: number;
}

/** A folded path and the folders above it. */
const holdersOf = (path: string) => [
  path,
  ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index).replace(/^([a-z]:)?$/, '$&/')),
];

const placed = new WeakMap<CallDisk, Map<Glob, PlacedGlob>>();

export class PlacedGlob {
  readonly roots: Root[] = [];
  /** The roots, and the folders above them. */
  readonly holders: ReadonlySet<string>;
  /** Where a name in the glob is a link: the path by which the glob knows what it leads to. */
  private readonly links: { path: string; real: string }[] = [];
  private readonly starts: string[];
  private readonly regex: RegExp;
  /** `**\/.env` means anywhere. */
  private readonly isAnywhere: boolean;

  private constructor(
    readonly glob: Glob,
    private readonly disk: CallDisk,
  ) {
    const { project, session } = disk.site;
    const isAbsolute = disk.onWindows && /^([a-z]:)?\//i.test(glob.text);
    const expand = (path: string) =>
      expandPath(isAbsolute ? fromWindows(path.replaceAll('/', '\\'), project) : path, {
        base: project,
        project,
        session,
      });
    const isOnAnyDrive = isAbsolute && glob.text.startsWith('/');
    const folded = (path: string) => (isOnAnyDrive ? withoutDrive(disk.folded(path)) : disk.folded(path));
    const both = (path: string) => [...new Set([path, disk.real(path)])];
    this.isAnywhere = glob.text.startsWith('**/');
    this.starts = both(expand(glob.from)).map(folded);
    const source = glob.regex.normalize().replaceAll(SESSION_MARK, escapeRegex(safeName(session)));
    this.regex = new RegExp(source, disk.ignoresCase ? 'i' : '');
    for (const text of expandBraces(glob.text.replace(/(?<=.)\/$/, '/**'))) {
      const names = text.split('/');
      const end = names.findIndex((name) => hasWildcard(name.replaceAll('[*]', '')));
      const fixed =
        names
          .slice(0, end < 0 ? undefined : end)
          .join('/')
          .replace(/^[a-z]:$/i, '$&/') || (text.startsWith('/') ? '/' : '.');
      const depth = text.includes('**') ? Number.POSITIVE_INFINITY : end < 0 ? 0 : names.length - end;
      const [path = '', real] = both(expand(fixed.replaceAll('[*]', '*')));
      for (const each of real ? [path, real] : [path]) this.roots.push({ path: folded(each), onDisk: each, depth });
      if (real) this.links.push({ path: folded(path), real: folded(real) });
    }
    this.holders = new Set(this.roots.flatMap(({ path }) => holdersOf(path)));
  }

  static of(glob: Glob, disk: CallDisk): PlacedGlob {
    const known = placed.get(disk) ?? new Map<Glob, PlacedGlob>();
    const found = known.get(glob) ?? new PlacedGlob(glob, disk);
    placed.set(disk, known.set(glob, found));
    return found;
  }

  private takesAsSpelt(file: string): boolean {
    for (const start of this.starts) {
      const way = below(start, file);
      if (way !== undefined && this.regex.test(way)) return true;
    }
    return false;
  }

  takes(file: string): boolean {
    return (
      this.takesAsSpelt(file) ||
      this.links.some(({ path, real }) => holds(real, file) && this.takesAsSpelt(path + file.slice(real.length)))
    );
  }

  /** Whether it takes a file by any of its spellings. `**\/test/**` must not take a project in a folder named test. */
  takesFile(file: string, spellings = this.disk.spellings(file)): boolean {
    for (const spelling of spellings) if (this.takes(spelling)) return true;
    if (!this.isAnywhere) return false;
    const real = this.disk.folded(this.disk.real(file));
    return !this.starts.some((start) => holds(start, real)) && this.regex.test(real.replace(/^[^/]*\/+/, ''));
  }
}

/** Whether a glob takes a file: by the path as it is written, by where its or the glob's links lead, or in a worktree. */
export function takesPath(globs: readonly Glob[], path: string, site: CallSite, inAnyRepository = false): boolean {
  const disk = CallDisk.of(site);
  const files = [disk.absolute(path), ...toList((inAnyRepository && disk.fromOtherRepository(path)) || undefined)];
  return globs.some((glob) => files.some((file) => PlacedGlob.of(glob, disk).takesFile(file)));
}
