import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cosmiconfigSync, defaultLoadersSync } from 'cosmiconfig';
import { CLIENTS } from '../clients/index.js';
import type { Scope } from '../model/plan.js';
import { projectScope, realFolder, userScope } from '../store/scope.js';
import { UserError } from '../support/errors.js';
import { packageRoot } from '../support/package.js';
import { ancestors, displayPath, homeFolder, isInside } from '../support/paths.js';

export const BASELINE_NAMES = ['baseline.yaml', 'baseline.yml', 'baseline.json'];

/**
 * cosmiconfig runs `.config/config.cjs` of the working folder when an explorer is made, and follows
 * `$import` in what a loader returns. So it is made in a folder of ours, and its loaders return nothing.
 */
function createExplorer() {
  const loaders = Object.fromEntries(Object.keys(defaultLoadersSync).map((extension) => [extension, () => ({})]));
  const workingFolder = process.cwd();
  process.chdir(join(packageRoot, 'dist'));
  try {
    return cosmiconfigSync('hookctl', {
      searchPlaces: BASELINE_NAMES,
      loaders,
      ignoreEmptySearchPlaces: false,
      cache: false,
    });
  } finally {
    process.chdir(workingFolder);
  }
}

let explorer: ReturnType<typeof createExplorer> | undefined;

export function baselineCandidates(scope: Scope): string[] {
  return BASELINE_NAMES.map((name) => join(scope.folder, name));
}

/** The scope's baseline file, if it has one. */
export function findBaseline(scope: Scope): string | undefined {
  if (!existsSync(scope.folder)) return undefined;
  explorer ??= createExplorer();
  return explorer.search(scope.folder)?.filepath;
}

export function requireBaseline(scope: Scope): string {
  const file = findBaseline(scope);
  if (!file) {
    const init = scope.kind === 'user' ? 'hookctl init --user' : 'hookctl init';
    throw new UserError(`There is no baseline in ${displayPath(scope.folder)}. Run \`${init}\` to make one.`);
  }
  const rival = baselineCandidates(scope).find((path) => path !== file && existsSync(path));
  if (rival) throw new UserError(`${displayPath(file)} is a baseline too. Keep one of the two.`, { file: rival });
  return file;
}

/**
 * The scope that a command run in this folder means: the nearest project with a baseline, or else
 * with a client's folder, or else the repository. The search ends at a repository's root and at home.
 */
export function findScope(from: string, { user = false } = {}): Scope {
  const start = realFolder(from);
  const home = realFolder(homeFolder());
  const ownFolders = [userScope().root, ...Object.values(CLIENTS).map((client) => client.folder(userScope()))];
  if (user || start === home || ownFolders.some((folder) => realFolder(folder) === start)) return userScope();

  const below = ancestors(start).filter((folder) => folder === start || !isInside(folder, home));
  const repository = below.findIndex((folder) => existsSync(join(folder, '.git')));
  const scopes = (repository < 0 ? below : below.slice(0, repository + 1)).map(projectScope);
  const usesClient = (scope: Scope) => Object.values(CLIENTS).some((client) => existsSync(client.folder(scope)));
  return scopes.find(findBaseline) ?? scopes.find(usesClient) ?? scopes[repository] ?? projectScope(start);
}
