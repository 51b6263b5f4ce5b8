import { environment, variable } from './environment.js';
import { isAbsolute, join, ownForm, relative, resolve } from './path.js';
import { accountHome, SYSTEM } from './system.js';

export function homeFolder(): string {
  return ownForm(variable(SYSTEM.homeVariable) || accountHome());
}

/** An XDG base folder. The specification tells programs to ignore a relative value. */
export function xdgFolder(name: string, fallback: string): string {
  const value = variable(name);
  return value && isAbsolute(value) ? ownForm(value) : join(homeFolder(), fallback);
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`../`) && !isAbsolute(way);
}

/** A folder and each of its parents, nearest first. */
export function ancestors(folder: string): string[] {
  const parent = resolve(folder, '..');
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

/** The short form of a path for messages: relative to `from`, or to the home folder. */
export function displayPath(path: string, from: string = environment().cwd ?? '/'): string {
  if (!isAbsolute(path)) return path;
  const home = homeFolder();
  if (from !== home && from !== '/' && isInside(from, path)) return relative(from, path).replace(/^~/, './~') || '.';
  return isInside(home, path) ? join('~', relative(home, path)) : path;
}

/** Any text as one harmless file name. Ordinary ids stay as they are. */
export function safeName(text: string): string {
  if (/^\w[\w.-]{0,99}$/.test(text)) return text;
  return `${text.replace(/\W/g, '_').slice(0, 40)}-${shortHash(text)}`;
}

export interface PathContext {
  /** What a relative path is relative to. */
  base: string;
  project: string;
  session: string;
}

/** Resolves a baseline path, which may hold `~`, `{project}` and `{session}`. */
export function expandPath(path: string, { base, project, session }: PathContext): string {
  const expanded = path.replace(/^~(?=[/\\]|$)|\{project\}|\{session\}/g, (token) => {
    if (token === '~') return homeFolder();
    return token === '{project}' ? project : safeName(session);
  });
  return resolve(base, expanded);
}

/**
 * Two 32-bit multiplicative hashes, for names and cache keys. Not for security. This function replaces
 * node:crypto, which the dispatcher would otherwise load on every tool call.
 */
export function shortHash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
