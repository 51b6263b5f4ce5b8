import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, statOf } from '../support/files.js';
import { escapeRegex } from '../support/text.js';

const WILDCARD = /[*?]|\[.+\]|!\(.*\)/;
const MOST_FILES = 2000;

export const hasWildcard = (text: string) => WILDCARD.test(text);

function sourceOf(token: string): string {
  if (token === '?') return '.';
  if (token.startsWith('*') || token.startsWith('!(')) return '.*';
  return token.length > 1 ? token.replaceAll('\\', '\\\\').replace(/^\[!/, '[^') : escapeRegex(token);
}

/** Whether the shell would put this name in place of a word. A leading dot must be spelt out. */
export function standsFor(word: string, name: string): boolean {
  if (word === name) return true;
  if (!hasWildcard(word) || (name.startsWith('.') && !word.startsWith('.'))) return false;
  try {
    return new RegExp(`^${word.replace(/\*+|!\(.*\)|\[[^\]]+\]|./gs, sourceOf)}$`, 's').test(name);
  } catch {
    // A range such as [z-a] takes nothing.
    return false;
  }
}

/** An absolute path with the names of `other` in place of the wildcards that stand for them, whether or not those exist. */
export function instanceOf(path: string, other: string): string {
  const names = other.split('/');
  return path
    .split('/')
    .map((word, at) => (names[at] && standsFor(word, names[at]) ? names[at] : word))
    .join('/');
}

function namesIn(folder: string): string[] {
  try {
    return listFolder(folder);
  } catch {
    // The shell, too, passes over a folder that it cannot read.
    return [];
  }
}

/** The files at any depth of a folder, nearest first, as far as a limit. */
export function filesBelow(folder: string): string[] {
  const found = [folder];
  for (const each of found) {
    if (found.length < MOST_FILES && statOf(each)?.isDirectory())
      found.push(...namesIn(each).map((name) => join(each, name)));
  }
  return found;
}

/** The files on disk that an absolute path's wildcards stand for. */
export function expandWildcards(path: string): string[] {
  if (!hasWildcard(path)) return [];
  const step = (folder: string, word: string) =>
    (hasWildcard(word) ? namesIn(folder).filter((name) => standsFor(word, name)) : [word]).map((name) =>
      join(folder, name),
    );
  let found = ['/'];
  for (const word of path.split('/')) found = found.flatMap((folder) => step(folder, word)).slice(0, MOST_FILES);
  return found.filter(existsSync);
}

/** A name with an extension, such as `a.sql`, `*.sql` or `.env`, is taken for a file's. */
export const namesFile = (path: string) => /\.\w+$/.test(path);
