import { readText } from '../../formats/read.js';
import { userScope } from '../../store/scope.js';
import { tryParseJson, valueAt } from '../../support/json.js';
import { isAbsolute, join, resolve } from '../../support/path.js';
import { homeFolder } from '../../support/paths.js';
import { mainCheckout, repositoryOf } from '../../support/repository.js';
import { claudeConfigDir } from './runtime.js';

const NAME_LIMIT = 200;

/** The client truncates a long name, and adds a hash of the whole path. */
export function projectFolderName(path: string): string {
  const name = path.replace(/[^a-zA-Z0-9]/g, '-');
  if (name.length <= NAME_LIMIT) return name;
  const hash = path.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);
  return `${name.slice(0, NAME_LIMIT)}-${Math.abs(hash).toString(36)}`;
}

/**
 * A project's settings can move the folder too. hookctl ignores that setting: a clone must not choose what is emptied.
 */
export function claudeMemoryFolder(project: string): string {
  const config = claudeConfigDir(userScope());
  const moved = valueAt(tryParseJson(readText(join(config, 'settings.json')) ?? ''), ['autoMemoryDirectory']);
  const chosen = typeof moved === 'string' ? moved.replace(/^~(?=\/)/, homeFolder) : '';
  if (isAbsolute(chosen)) return resolve(chosen);
  // The worktrees of a repository share the memory of its main checkout.
  const top = repositoryOf(project);
  return join(config, 'projects', projectFolderName(top ? mainCheckout(top) : project), 'memory');
}
