import { existsSync } from 'node:fs';
import { readJsonLines } from '../../formats/json-lines.js';
import type { Scope } from '../../model/plan.js';
import { PROJECT_FOLDER } from '../../store/scope.js';
import { isExpected } from '../../support/errors.js';
import { listFolder, statOf } from '../../support/files.js';
import type { Json, JsonObject } from '../../support/json.js';
import { join } from '../../support/path.js';
import { ancestors, isInside } from '../../support/paths.js';

/** Whether a session that was started in `cwd` belongs to the scope. A nested checkout is another project. */
export function belongs(scope: Scope, cwd: unknown): boolean {
  if (scope.kind === 'user') return true;
  if (typeof cwd !== 'string' || !isInside(scope.root, cwd)) return false;
  const between = ancestors(cwd).filter((folder) => !isInside(folder, scope.root));
  return between.every(
    (folder) => existsSync(folder) && ![PROJECT_FOLDER, '.git'].some((name) => existsSync(join(folder, name))),
  );
}

/** The JSON Lines files in a folder, and in those below it down to `depth`. */
export function transcriptsIn(folder: string, depth = 0): string[] {
  return (statOf(folder)?.isDirectory() ? listFolder(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    if (name.endsWith('.jsonl')) return statOf(path)?.isFile() ? path : [];
    return depth > 0 ? transcriptsIn(path, depth - 1) : [];
  });
}

/** The first line that passes the test. Undefined too when the file cannot be read. */
export function firstLine(path: string, test: (line: JsonObject) => unknown): JsonObject | undefined {
  try {
    for (const line of readJsonLines(path)) if (test(line)) return line;
  } catch (error) {
    if (!isExpected(error)) throw error;
  }
  return undefined;
}

export const timeOf = (stamp: Json | undefined) => Date.parse(String(stamp)) || 0;
