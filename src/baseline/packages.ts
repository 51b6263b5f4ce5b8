// Installed npm packages. They are found by hand: a package is data here, and none of its code may run.

import { existsSync } from 'node:fs';
import { readText } from '../formats/read.js';
import { isFile, listFolder, realPath } from '../support/files.js';
import { isObject, type JsonObject, tryParseJson, valueAt } from '../support/json.js';
import { join, relative } from '../support/path.js';
import { ancestors } from '../support/paths.js';
import { mainCheckout, repositoryOf } from '../support/repository.js';
import { shellQuote } from '../support/text.js';

const INSTALLERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

export const packageOf = (name: string) => /^(@[^/]+\/)?[^/]+/.exec(name)?.[0] ?? name;

/** The folder of the installed package that holds a file. */
export const packageFolderOf = (file: string) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+(?=\/)/.exec(file)?.[0];

/** A folder's package.json, which is empty when there is none. */
export function packageAt(folder: string): JsonObject {
  const file = join(folder, 'package.json');
  const value = isFile(file) ? tryParseJson(readText(file) ?? '') : undefined;
  return isObject(value) ? value : {};
}

/** Under Plug'n'Play, Yarn keeps a package in an archive unless it is unplugged. */
function unplugged(folder: string, name: string): string[] {
  const store = join(folder, '.yarn', 'unplugged');
  const prefix = `${packageOf(name).replace('/', '-')}-`;
  return listFolder(store).flatMap((each) => (each.startsWith(prefix) ? join(store, each, 'node_modules', name) : []));
}

/**
 * Where a package, or a path in one, may be. pnpm keeps a package's own dependencies beside its real folder, and a worktree
 * may rely on its main checkout's.
 */
export function placesOfPackage(name: string, from: string): string[] {
  const top = repositoryOf(from);
  const inMain = top ? join(mainCheckout(top), relative(top, from)) : from;
  const folders = [...new Set([from, realPath(from), inMain].flatMap(ancestors))];
  return folders.flatMap((folder) => [join(folder, 'node_modules', name), ...unplugged(folder, name)]);
}

const isAbove = (from: string, file: string) => ancestors(from).some((folder) => isFile(join(folder, file)));

/** The package manager that a folder's project uses. */
export function installerAt(from: string): string {
  const declared = ancestors(from).map((folder) => /^(npm|pnpm|yarn|bun)@/.exec(`${packageAt(folder).packageManager}`));
  const locked = Object.entries(INSTALLERS).find(([lockFile]) => isAbove(from, lockFile));
  return locked?.[1] ?? declared.find(Boolean)?.[1] ?? 'npm';
}

/** Whether a package.json in this folder or above it depends on a package. */
export const isDependency = (name: string, from: string) =>
  ancestors(from)
    .map(packageAt)
    .some((manifest) =>
      Object.keys(manifest).some((key) => /dependencies$/i.test(key) && valueAt(manifest, [key, name])),
    );

/** What the user types to get a package's files into the project. */
export function installCommand(name: string, from: string): string {
  const installer = installerAt(from);
  const isListed = isDependency(name, from);
  if (isListed && installer === 'yarn' && isAbove(from, '.pnp.cjs')) return `yarn unplug ${shellQuote(name)}`;
  if (isListed) return `${installer} install`;
  const project = ancestors(from).find((folder) => existsSync(join(folder, 'package.json'))) ?? from;
  const atRoot = installer === 'pnpm' && isFile(join(project, 'pnpm-workspace.yaml')) ? ' -w' : '';
  return `${installer} ${installer === 'npm' ? 'install --save-dev' : 'add -D'}${atRoot} ${shellQuote(name)}`;
}
