import { existsSync, lstatSync } from 'node:fs';
import { folderToClear, type SessionLaunch } from '../../plan/clear.js';
import type { Plan } from '../../plan/compile.js';
import type { Backup } from '../../store/backups.js';
import { withScopeLock } from '../../store/lock.js';
import { isLive, listSessions, type SessionRecord } from '../../store/sessions.js';
import { describeError, isExpected, UserError } from '../../support/errors.js';
import { listFolder, statOf } from '../../support/files.js';
import { trackedFiles } from '../../support/git.js';
import { join } from '../../support/path.js';
import { displayPath, isInside } from '../../support/paths.js';
import { moveAside } from '../write/move.js';

export interface ClearResult {
  /** The folders from which something was taken. */
  folders: string[];
  problems: string[];
  backup?: Backup;
}

/** What can go of a path: the path itself, or else those of its parts that hold nothing of git's. */
function looseParts(path: string, tracked: ReadonlySet<string>): string[] {
  const stat = lstatSync(path, { throwIfNoEntry: false });
  // A socket or pipe holds no content, and some running program may depend on it.
  if (!stat || stat.isSocket() || stat.isFIFO() || tracked.has(path)) return [];
  if (!stat.isDirectory()) return [path];
  if (existsSync(join(path, '.git'))) return [];
  const children = listFolder(path).map((name) => join(path, name));
  const parts = children.map((child) => looseParts(child, tracked));
  return parts.every(([first], index) => first === children[index]) ? [path] : parts.flat();
}

async function looseContent(folder: string): Promise<string[]> {
  const stat = statOf(folder);
  if (!stat) return [];
  if (!stat.isDirectory()) throw new UserError('it is not a folder.');
  const names = listFolder(folder).filter((name) => name !== '.git');
  const tracked = new Set(names.length > 0 ? await trackedFiles(folder) : []);
  return names.flatMap((name) => looseParts(join(folder, name), tracked));
}

/** Whether a session's own start would have cleared this folder, a part of it, or one that holds it. */
function uses({ client, project }: SessionRecord, folder: string, launch: SessionLaunch, plan: Plan): boolean {
  return plan.clear
    .flatMap((name) => folderToClear(name, { client, project: project ?? launch.project }, plan).folder ?? [])
    .some((own) => isInside(own, folder) || isInside(folder, own));
}

/** Moves the content of the baseline's `clear` folders into one backup. Tracked files, repositories and folders in use stay. */
export function clearFolders(plan: Plan, launch: SessionLaunch, session: string): Promise<ClearResult> {
  return withScopeLock(plan.scope, async () => {
    const result: ClearResult = { folders: [], problems: [] };
    const contents: string[][] = [];
    const running = listSessions(plan.scope).filter((other) => other.id !== session && isLive(other));
    for (const name of plan.clear) {
      const { folder, problem } = folderToClear(name, launch, plan);
      if (problem) result.problems.push(problem);
      if (!folder) continue;
      try {
        const content = await looseContent(folder);
        if (content.length === 0) continue;
        const user = running.find((other) => uses(other, folder, launch, plan));
        if (user) throw new UserError(`session ${user.id} uses it, and has not ended.`);
        result.folders.push(folder);
        contents.push(content);
      } catch (error) {
        if (!isExpected(error)) throw error;
        result.problems.push(`${displayPath(folder)} was not cleared: ${describeError(error)}`);
      }
    }
    const { backup, problems } = await moveAside(plan.scope, 'clear', [...new Set(contents.flat())]);
    return { ...result, backup, problems: [...result.problems, ...problems] };
  });
}
