// Node's `path`, for paths as hookctl keeps them: with `/` between their parts on every system, and a drive's letter in
// capitals. Windows takes that form too. So paths can be compared, matched and committed without a thought for the system.

import native from 'node:path';
import { isWindows } from './system.js';

/** A path that comes from outside, such as from a variable, a payload or the file system, in hookctl's form. */
export const ownForm = (path: string) =>
  isWindows
    ? path
        .replaceAll('\\', '/')
        .replace(/^\/\/\?\/(?=[a-z]:)/i, '')
        .replace(/^[a-z]:/, (drive) => drive.toUpperCase())
    : path;

/** A path as the system's own programs write it. */
export const nativeForm = (path: string) => (isWindows ? path.replaceAll('/', '\\') : path);

const inOwnForm = <Args extends string[]>(work: (...args: Args) => string) =>
  isWindows ? (...args: Args) => ownForm(work(...args)) : work;

export const join = inOwnForm(native.join);
export const resolve = inOwnForm(native.resolve);
export const relative = inOwnForm(native.relative);
export const dirname = inOwnForm(native.dirname);
export const normalize = inOwnForm(native.normalize);
export const { basename, delimiter, extname, isAbsolute } = native;
