import { existsSync } from 'node:fs';
import { type FSWatcher, watch } from 'chokidar';
import { realPath, type Stamps, stampsOf, unchanged } from '../../support/files.js';
import { dirname } from '../../support/path.js';
import { ancestors, isInside } from '../../support/paths.js';

export interface Follower {
  /**
   * Names the files to follow, as they were when they were last read. With `retry`, it also calls
   * now and then: a broken baseline can be fixed by a file that is not watched yet.
   */
  since(stamps: Stamps, retry: boolean): void;
  close(): Promise<void>;
}

/** An editor's save, or a checkout, is several steps. They are over once nothing has moved for this long. */
const QUIET_MS = 120;
/** Events are lost on network file systems, when the system runs out of watches, and with a folder that is replaced. */
const POLL_MS = 1000;

/** Watches the folders that lead to the files, since a file's own watch would end with its folder. */
function watchFiles(files: readonly string[], onEvent: () => void): FSWatcher {
  const paths = files.flatMap((file) => [file, realPath(file)]);
  const wanted = new Set(paths.flatMap(ancestors));
  const tops = [...new Set(paths.flatMap((path) => ancestors(dirname(dirname(path))).find(existsSync) ?? []))];
  const roots = tops.filter((top) => !tops.some((other) => other !== top && isInside(other, top)));
  return watch(roots, { ignoreInitial: true, ignorePermissionErrors: true, ignored: (path) => !wanted.has(path) })
    .on('all', onEvent)
    .on('error', onEvent);
}

/** Calls `onChange` when any of the files has changed and then come to rest. */
export function followFiles(onChange: () => void): Follower {
  let known: Stamps = {};
  let retries = false;
  let watcher: FSWatcher | undefined;
  let waiting: NodeJS.Timeout | undefined;

  function check(isDue = false): void {
    if (waiting || (!isDue && unchanged(known))) return;
    const seen = stampsOf(Object.keys(known));
    waiting = setTimeout(() => {
      waiting = undefined;
      if (unchanged(seen)) onChange();
      else check();
    }, QUIET_MS);
  }

  const poll = setInterval(() => check(retries), POLL_MS);
  return {
    since(stamps, retry) {
      const isSameFiles = watcher && Object.keys(stamps).join('\0') === Object.keys(known).join('\0');
      known = stamps;
      retries = retry;
      if (isSameFiles) return;
      void watcher?.close();
      watcher = watchFiles(Object.keys(stamps), () => check());
    },
    async close() {
      clearInterval(poll);
      clearTimeout(waiting);
      known = {};
      await watcher?.close();
    },
  };
}
