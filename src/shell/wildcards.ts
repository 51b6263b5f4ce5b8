import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { basename, join } from '../support/path.js';
import { isWindows } from '../support/system.js';
import { escapeRegex } from '../support/text.js';
import { checkFiles } from './limits.js';

const WILDCARD = /[*?]|\[.+\]|!\(.*\)/;

export const hasWildcard = (text: string) => WILDCARD.test(text);

function sourceOf(token: string): string {
  if (token === '?') return '.';
  if (token.startsWith('*') || token.startsWith('!(')) return '.*';
  return token.length > 1 ? token.replaceAll('\\', '\\\\').replace(/^\[!/, '[^') : escapeRegex(token);
}

/** Whether the shell would put a name in place of this word. A leading dot must be spelt out. */
export function namesFor(word: string): (name: string) => boolean {
  if (!hasWildcard(word)) return (name) => name.normalize() === word.normalize();
  try {
    const regex = new RegExp(
      `^${word.normalize().replace(/\*+|!\(.*\)|\[[^\]]+\]|./gs, sourceOf)}$`,
      isWindows ? 'is' : 's',
    );
    return (name) => name === word || ((word.startsWith('.') || !name.startsWith('.')) && regex.test(name.normalize()));
  } catch {
    // A range such as [z-a] takes nothing.
    return (name) => name === word;
  }
}

/** An absolute path with the names of `other` in place of the wildcards that stand for them, whether or not those exist. */
export function instanceOf(path: string, other: string): string {
  const names = other.split('/');
  return path
    .split('/')
    .map((word, at) => (names[at] && hasWildcard(word) && namesFor(word)(names[at]) ? names[at] : word))
    .join('/');
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // The shell, too, passes over a folder that it cannot read.
    return [];
  }
}

/** What lies in a folder, down to a depth. No link is followed, and no folder named `skipped` is opened. */
export function filesBelow(top: string, depth: number, skipped?: string): string[] {
  const found: string[] = [];
  const folders = [{ path: top.replace(/\/$/, ''), depth }];
  for (const folder of folders) {
    for (const entry of folder.depth > 0 ? entriesOf(`${folder.path}/`) : []) {
      const path = `${folder.path}/${entry.name}`;
      checkFiles(found.push(path));
      if (entry.isDirectory() && entry.name !== skipped) folders.push({ path, depth: folder.depth - 1 });
    }
  }
  return found;
}

/** The files on disk that an absolute path's wildcards stand for. */
export function expandWildcards(path: string): string[] {
  if (!hasWildcard(path)) return [];
  const [root = ''] = (isWindows && /^([a-z]:|\/\/[^/]+\/[^/]+)/i.exec(path)) || [];
  let found = [`${root}/`];
  for (const word of path.slice(root.length).split('/')) {
    const takes = namesFor(word);
    const namesIn = (folder: string) => entriesOf(folder).flatMap(({ name }) => (takes(name) ? name : []));
    found = found.flatMap((folder) => (hasWildcard(word) ? namesIn(folder) : [word]).map((name) => join(folder, name)));
    checkFiles(found.length);
  }
  return hasWildcard(basename(path)) ? found : found.filter(existsSync);
}

/** A name with an extension, such as `a.sql`, `*.sql` or `.env`, is taken for a file's. */
export const namesFile = (path: string) => /\.\w+$/.test(path);
