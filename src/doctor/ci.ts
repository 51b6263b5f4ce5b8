// Filters the findings for `--ci`, which keeps only those that hold for every clone of the repository.

import { type Environment, environment, variable } from '../support/environment.js';
import { isIgnored } from '../support/git.js';
import { join, relative, resolve } from '../support/path.js';
import { isInside } from '../support/paths.js';
import { repositoryOf } from '../support/repository.js';
import { isWindows } from '../support/system.js';
import { GENERATED_FOLDER } from './analysis/repository.js';
import type { DoctorContext } from './context.js';
import type { Finding } from './finding.js';

const NOWHERE = '/nonexistent';

/** No home folder and no variables, so that none of the user's settings, plugins or records is found. */
export function withoutUser(): Environment {
  const { cwd } = environment();
  const ofWindows = isWindows && { SystemRoot: variable('SystemRoot'), USERPROFILE: resolve(NOWHERE) };
  return { env: { PATH: variable('PATH'), HOME: NOWHERE, ...ofWindows }, cwd };
}

export async function ofRepository(findings: readonly Finding[], { scope, disk }: DoctorContext): Promise<Finding[]> {
  const top = repositoryOf(scope.root) ?? scope.root;
  const submodules = [...(disk.text(join(top, '.gitmodules')) ?? '').matchAll(/^\s*path\s*=\s*(.*\S)/gm)];
  const isOwn = (path: string) =>
    isInside(top, path) &&
    !GENERATED_FOLDER.test(`/${relative(top, path)}`) &&
    !submodules.some(([, folder = '']) => isInside(join(top, folder), path));
  const judged = findings
    .filter(({ file, absent }) => (!file || isInside(top, file)) && (!absent || isOwn(absent)))
    .map(async (finding): Promise<Finding> => {
      if (!finding.absent || finding.severity === 'info' || !(await isIgnored(finding.absent))) return finding;
      const fix = 'Git ignores it. Unless a build or an installer makes it, take it out of .gitignore and commit it.';
      return { ...finding, severity: 'info', fix };
    });
  return Promise.all(judged);
}
