// What there is of hookctl's in a scope, by its files alone. It needs no baseline.

import { BASELINE_NAMES } from '../../../baseline/find.js';
import { SCHEMA_NAME } from '../../../baseline/starter.js';
import { namesRunScript } from '../../../clients/common/entry-text.js';
import { isUsersSkill } from '../../../clients/common/skill.js';
import { CLIENTS } from '../../../clients/index.js';
import { readBytes } from '../../../formats/read.js';
import type { Scope } from '../../../model/plan.js';
import { isFile, linkTarget, listFolder } from '../../../support/files.js';
import { join } from '../../../support/path.js';

const callsScript = (path: string) => isFile(path) && namesRunScript(readBytes(path));

/** Whether there is a `run` script, or a client's shared file calls one. */
export const usesHookctl = (scope: Scope) =>
  isFile(join(scope.folder, 'run')) ||
  Object.values(CLIENTS).some((client) => callsScript(client.files(scope).hooks.path));

/** No pull takes the entries out of a local file. */
export const localEntryFiles = (scope: Scope) =>
  Object.values(CLIENTS).flatMap((client) => {
    const { overrides } = client.files(scope);
    return overrides && callsScript(overrides.path) ? { client: client.id, ...overrides } : [];
  });

/** Nor does it remove a repair plugin that git ignores. */
export function companionFiles(scope: Scope): string[] {
  const paths = Object.values(CLIENTS).flatMap((client) =>
    Object.keys(client.companions(scope, {}, { hasPins: false })),
  );
  return [...new Set(paths)]
    .filter((path) => isFile(path) && !linkTarget(path) && readBytes(path)?.includes('hookctl'))
    .filter((path) => !isUsersSkill(path, readBytes(path)));
}

const FOR_HOOKCTL_ALONE = [...BASELINE_NAMES, SCHEMA_NAME, 'run.conf', 'tests', '.gitignore', '.gitattributes'];

/** The names in the baseline's folder. A plain entry may still run one of the `others`. */
export function folderContents({ folder }: Scope): { unused: string[]; others: string[] } {
  const names = listFolder(folder).sort();
  const unused = names.filter((name) => FOR_HOOKCTL_ALONE.includes(name));
  return { unused, others: names.filter((name) => !unused.includes(name)) };
}
