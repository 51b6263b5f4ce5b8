// Where hookctl and Node are, so that a `run` script finds them when neither is on the client's PATH.
// The script reads Node from the first line, and a copy of hookctl from each of the next two.

import { readFileSync } from 'node:fs';
import { isFile, writePrivate } from '../support/files.js';
import { packageRoot } from '../support/package.js';
import { join } from '../support/path.js';
import { nodePath } from '../support/system.js';
import { stateHome } from './scope.js';

export const locationPath = () => join(stateHome(), 'location');

const isCopy = (folder: string) => isFile(join(folder, 'dist', 'dispatch.cjs'));

/** pnpm, Bun and Yarn 1 keep their global packages as the dependencies of a project of their own. */
const GLOBAL_PROJECT = /\/(pnpm|install|yarn)\/global(\/|$)/;

/** A project's dependency, or a copy in npx's cache, can be deleted at any time. */
function isDependency(folder: string): boolean {
  const [owner = '', ...inside] = folder.split(/\/(?:node_modules|\.yarn\/unplugged)\//);
  return inside.length > 0 && !GLOBAL_PROJECT.test(owner) && isFile(join(owner, 'package.json'));
}

/** Every project reads this record, so a lasting copy keeps its place ahead of one project's own. */
export function recordLocation(): void {
  // A vendored copy has no command. It is one repository's code, which no other project may run.
  if (!isFile(join(packageRoot, 'bin', 'hookctl.js'))) return;
  const before = isFile(locationPath()) ? readFileSync(locationPath(), 'utf8') : '';
  const [, ...recorded] = before.split('\n');
  const copies = [...new Set([packageRoot, ...recorded.filter((folder) => folder && isCopy(folder))])];
  copies.sort((a, b) => Number(isDependency(a)) - Number(isDependency(b)));
  const text = [nodePath, ...copies.slice(0, 2), ''].join('\n');
  // Every resident dispatcher makes way for a new one when this file changes.
  if (text !== before) writePrivate(locationPath(), text);
}
