// A script, a code generator, another session or the user can change a file without a call that names it.

import { statOf } from '../../support/files.js';
import { dirname, join, relative } from '../../support/path.js';
import { CallDisk } from '../calls/disk.js';
import { PlacedGlob } from '../calls/globs.js';
import type { Pattern } from '../calls/types.js';
import type { BuiltinCall } from '../types.js';

const isOfAnyEdit = ({ orShell, commands, input, result }: Pattern) => orShell && !commands && !input && !result;

/**
 * A file of a work tree that one of the patterns takes, and that was written or deleted after a time. Only tracked files
 * count, since a log or a cache may change on every call, and the gate could then never be open.
 */
export async function changedSince(
  time: string,
  tree: string,
  patterns: readonly Pattern[],
  call: BuiltinCall,
): Promise<string | undefined> {
  const disk = CallDisk.of(call);
  const globs = patterns
    .filter(isOfAnyEdit)
    .flatMap(({ paths = [] }) => paths.map((glob) => PlacedGlob.of(glob, disk)));
  if (globs.length === 0 || !disk.repositoryOf(tree)) return undefined;
  const { trackedFiles } = await import('../../support/git.js');
  const files = await trackedFiles(tree).catch(() => {
    call.note('git could not list the files, so only the calls of this session were looked at');
    return [];
  });
  const since = Date.parse(time);
  return files.find((file) => {
    const own = disk.folded(join(disk.checkout ?? disk.project, relative(tree, file)));
    const stat = globs.some((glob) => glob.takes(own)) ? (statOf(file) ?? statOf(dirname(file))) : undefined;
    const written = Math.floor(stat?.mtimeMs ?? 0);
    // A time in the future would keep the gate closed until then.
    return written > since && written <= Date.now();
  });
}
