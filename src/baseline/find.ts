import { existsSync } from 'node:fs';
import { CLIENTS } from '../clients/index.js';
import { readBytes } from '../formats/read.js';
import type { Scope } from '../model/plan.js';
import { PROJECT_FOLDER, projectScope, scopeOfFolder, userScope } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { linkTarget, realPath, statOf } from '../support/files.js';
import { basename, dirname, join, ownForm } from '../support/path.js';
import { ancestors, displayPath, homeFolder, isInside } from '../support/paths.js';
import { createExplorer } from './explorer.js';

export const BASELINE_NAMES = ['baseline.yaml', 'baseline.yml', 'baseline.json'];

/** A search only finds the file. A broken baseline still marks its project, and is parsed when it is needed. */
const unparsed = () => ({});

export function baselineCandidates(scope: Scope): string[] {
  return BASELINE_NAMES.map((name) => join(scope.folder, name));
}

/** A search reads each file that it finds, and would never finish with a FIFO or a device. */
function refuseEndless(scope: Scope): void {
  for (const path of baselineCandidates(scope)) {
    const stat = statOf(path);
    if (stat?.isFIFO() || stat?.isCharacterDevice()) readBytes(path);
  }
}

/** The scope's baseline file, if it has one. */
export function findBaseline(scope: Scope): string | undefined {
  refuseEndless(scope);
  const file = createExplorer({ loader: unparsed, searchPlaces: BASELINE_NAMES }).search(scope.folder)?.filepath;
  return file && ownForm(file);
}

/** The nearest project with a baseline, from a folder up to `stopDir`. */
function searchProject(from: string, stopDir: string): Scope | undefined {
  const searchPlaces = BASELINE_NAMES.map((name) => join(PROJECT_FOLDER, name));
  const file = createExplorer({ loader: unparsed, searchPlaces, stopDir }).search(from)?.filepath;
  // cosmiconfig ends by looking for a config.yaml or the like in the user's folder, which is no project's baseline.
  return file && basename(dirname(file)) === PROJECT_FOLDER ? scopeOfFolder(dirname(file)) : undefined;
}

export function requireBaseline(scope: Scope): string {
  const file = findBaseline(scope);
  if (!file) {
    const link = baselineCandidates(scope).find(linkTarget);
    if (link)
      throw new UserError(`this links to ${linkTarget(link)}, which is no file. Put that back.`, { file: link });
    const init = scope.kind === 'user' ? 'hookctl init --user' : 'hookctl init';
    const hint = scope.kind === 'project' && findBaseline(userScope()) ? " For the user's baseline, add --user." : '';
    throw new UserError(`There is no baseline in ${displayPath(scope.folder)}. Run \`${init}\` to make one.${hint}`);
  }
  const competing = baselineCandidates(scope).find((path) => path !== file && existsSync(path));
  if (competing)
    throw new UserError(`${displayPath(file)} is a baseline too. Keep one of the two.`, { file: competing });
  return file;
}

/**
 * The scope that a command run in this folder means: the nearest project with a baseline, or else
 * with a client's folder, or else the repository. The search ends at a repository's root and at home.
 */
export function findScope(from: string, { user = false } = {}): Scope {
  const start = realPath(from);
  const home = realPath(homeFolder());
  const ownFolders = [userScope().root, ...Object.values(CLIENTS).map((client) => client.configDir(userScope()))];
  if (user || start === home || ownFolders.some((folder) => realPath(folder) === start)) return userScope();

  const below = ancestors(start).filter((folder) => folder === start || !isInside(folder, home));
  const repository = below.findIndex((folder) => existsSync(join(folder, '.git')));
  const scopes = (repository < 0 ? below : below.slice(0, repository + 1)).map(projectScope);
  scopes.forEach(refuseEndless);
  const usesClient = (scope: Scope) => Object.values(CLIENTS).some((client) => existsSync(client.configDir(scope)));
  return (
    searchProject(start, scopes.at(-1)?.root ?? start) ??
    scopes.find(usesClient) ??
    scopes[repository] ??
    projectScope(start)
  );
}
