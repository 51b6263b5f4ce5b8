// macOS and Windows find a file whatever the case of its path, and Linux does not.

import type { Trace } from '../../shell/trace.js';
import { isKnown } from '../../shell/values.js';
import { join, relative, resolve } from '../../support/path.js';
import { isInside } from '../../support/paths.js';
import { memoised } from '../context.js';
import type { Disk } from '../disk.js';

const LOOKS_LIKE_PATH = /^[^\s*?]*(\/[\w.-]+|\w\.\w{1,5})$/;
/** Their arguments are text or patterns, or name files that they make. */
const TAKES_NO_FILE = /^(echo|printf|\[\[?|test|find|git|mkdir|touch|tee|[ef]?grep)$/;

const listings = memoised((_disk: Disk) => new Map<string, string[]>());

function namesIn(folder: string, disk: Disk): string[] {
  const names = listings(disk).get(folder) ?? (disk.stat(folder)?.isDirectory() ? disk.list(folder) : []);
  listings(disk).set(folder, names);
  return names;
}

/** The path from `root` as the disk spells it, if it differs from this one only in case. */
export function trueSpelling(path: string, root: string, disk: Disk): string | undefined {
  if (!isInside(root, path)) return undefined;
  let found = root;
  for (const part of relative(root, path).split('/')) {
    const names = namesIn(found, disk);
    const name = names.includes(part) ? part : names.find((each) => each.toLowerCase() === part.toLowerCase());
    if (!name) return undefined;
    found = join(found, name);
  }
  return found === path ? undefined : relative(root, found);
}

/** The project's files that shell code names in another case. Code that also has the true name tries both. */
export function miscasedPaths({ calls, redirects }: Trace, code: string, root: string, disk: Disk) {
  const named = [
    ...calls.flatMap(({ values, folder, start }) => {
      const isTest = /^(\[\[?|test)$/.test(values[0] ?? '');
      const files = TAKES_NO_FILE.test(values[0] ?? '')
        ? values.filter((_, at) => isTest && /^-[defrsx]$/.test(values[at - 1] ?? ''))
        : values;
      return files.map((target) => ({ target, folder, start }));
    }),
    ...redirects.filter(({ operator }) => operator === '<'),
  ];
  return named.flatMap(({ target, folder, start }) => {
    if (!isKnown(target) || !isKnown(folder) || !LOOKS_LIKE_PATH.test(target)) return [];
    const path = resolve(root, folder, target);
    const spelt = trueSpelling(path, root, disk);
    return spelt && !code.includes(spelt) ? { path, spelt, start } : [];
  });
}
