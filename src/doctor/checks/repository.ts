import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { isExpected } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { runGit } from '../../support/git.js';
import { ancestors, isInside } from '../../support/paths.js';
import { shellQuote, someOf } from '../../support/text.js';
import { isExecutable } from '../../support/tools.js';
import type { DoctorContext } from '../context.js';
import type { Finding } from '../finding.js';

/** Hooks that work here and will not in a clone or a worktree, which get only what git tracks. */
export async function lostInClones({ scope, plan, hooks, disk }: DoctorContext): Promise<Finding[]> {
  const { root } = scope;
  if (scope.kind === 'user' || !ancestors(root).some((folder) => existsSync(join(folder, '.git')))) return [];
  const isShared = (file: string) => Object.values(CLIENTS).some((client) => client.files(scope).hooks.path === file);
  const shared = hooks.filter(({ origin }) => ('plan' in origin ? origin.plan === plan : isShared(origin.source.path)));
  const launches = shared
    .flatMap(({ command }) => command?.launches ?? [])
    .flatMap(({ path, interpreter, optional }) =>
      path &&
      !optional &&
      isInside(root, path) &&
      realPath(path) === path &&
      disk.isFile(path) &&
      !/\/(node_modules|\.?venv|dist|build|target)\//.test(path.slice(root.length))
        ? { name: relative(root, path), isDirect: !interpreter }
        : [],
    );
  const registries = [...new Set([...(plan?.clients ?? []), ...shared.map(({ client }) => client)])].map((client) =>
    relative(root, CLIENTS[client].files(scope).hooks.path),
  );
  const own = plan ? [plan.baseline.file, join(scope.folder, 'run')].map((path) => relative(root, path)) : [];
  const needed = [...new Set([...own, ...launches.map(({ name }) => name)])];
  if (needed.length === 0) return [];

  const git = (args: string[], input?: string) =>
    runGit(root, args, { input, answers: [0, 1], env: { GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' } }).catch(
      (error) => {
        if (!isExpected(error)) throw error;
        return undefined;
      },
    );
  const [ignored, staged] = await Promise.all([
    git(['check-ignore', '--stdin', '-z'], [...registries, ...needed].join('\0')),
    git(['--literal-pathspecs', 'ls-files', '--stage', '-z', '--', ...needed]),
  ]);
  if (ignored === undefined || staged === undefined)
    return [
      {
        id: 'not-checked',
        severity: 'info',
        message: 'What a clone would lack was not checked, because git could not read this repository.',
      },
    ];

  const isPrivate = registries.every((name) => ignored.includes(name));
  const lost = [...registries, ...needed].filter((name) => ignored.includes(name));
  const untracked: Finding = {
    id: 'files-untracked',
    severity: isPrivate || !needed.some((name) => ignored.includes(name)) ? 'info' : 'warning',
    message: `Git ignores ${someOf(lost, 4)}, so in a worktree or a clone the hooks ${isPrivate ? 'are absent' : 'fail'}.`,
    fix: 'If they are meant for everyone, take them out of .gitignore and commit them.',
    file: join(root, lost[0] ?? ''),
  };
  const plain = staged.flatMap((entry) => /^100644 \S+ \d\t(.*)/s.exec(entry)?.[1] ?? []);
  const modes = plain
    .filter((name) => launches.some((each) => each.name === name && each.isDirect) && isExecutable(join(root, name)))
    .map(
      (name): Finding => ({
        id: 'script-not-executable',
        severity: 'warning',
        message: `${name} is executable here but not in git, so it cannot start in a clone.`,
        fix: `Run: git add --chmod=+x ${shellQuote(name)}`,
        file: join(root, name),
      }),
    );
  return [...(lost.length > 0 ? [untracked] : []), ...modes];
}
