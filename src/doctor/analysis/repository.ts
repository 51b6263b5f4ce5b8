import { existsSync } from 'node:fs';
import { manifestPath } from '../../baseline/vendored.js';
import { CLIENTS } from '../../clients/index.js';
import { isExpected } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { runGit } from '../../support/git.js';
import { dirname, join, relative } from '../../support/path.js';
import { ancestors, isInside } from '../../support/paths.js';
import { type DoctorContext, memoised } from '../context.js';
import type { FoundHook } from '../hooks.js';

/** What git says of the files that a project's shared hooks need. Names are relative to the project. */
export interface GitState {
  /** The clients' files that register the hooks. */
  hookFiles: string[];
  /** The baseline, the `run` script and the hooks' scripts. */
  needed: string[];
  /** The hook files and needed files that git ignores. */
  ignored: string[];
  /** The scripts that are run directly, and that git has without the execute permission. */
  notExecutable: string[];
}

export const GENERATED_FOLDER = /\/(node_modules|\.?venv|vendor\/bin|dist|build|target)\//;

/** The hooks that everyone who clones the project gets. */
function sharedHooks({ scope, plan, hooks }: DoctorContext): FoundHook[] {
  const isShared = (file: string) => Object.values(CLIENTS).some((client) => client.files(scope).hooks.path === file);
  return hooks.filter(({ origin }) =>
    'plan' in origin ? origin.plan === plan : isShared(origin.source.path) || origin.source.isPublished,
  );
}

function scriptsInProject(hooks: readonly FoundHook[], { scope: { root }, disk }: DoctorContext) {
  const belongsInGit = (path: string) =>
    isInside(root, path) &&
    realPath(path) === path &&
    disk.isFile(path) &&
    !GENERATED_FOLDER.test(path.slice(root.length));
  return hooks
    .flatMap(({ command }) => command?.launches ?? [])
    .flatMap(({ path, interpreter, optional }) =>
      path && !optional && belongsInGit(path) ? { name: relative(root, path), isDirect: !interpreter } : [],
    );
}

async function askGit(root: string, args: string[], input?: string): Promise<string[] | undefined> {
  try {
    const env = { GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };
    return await runGit(root, args, { input, answers: [0, 1], env });
  } catch (error) {
    if (!isExpected(error)) throw error;
    return undefined;
  }
}

/** A clone or a worktree gets only what git tracks. Undefined when there is no repository, or nothing to ask. */
export const gitState = memoised(async (context): Promise<GitState | 'unreadable' | undefined> => {
  const { scope, plan } = context;
  const { root } = scope;
  if (scope.kind === 'user' || !ancestors(root).some((folder) => existsSync(join(folder, '.git')))) return undefined;
  const shared = sharedHooks(context);
  const scripts = scriptsInProject(shared, context);
  const clients = new Set([...(plan?.clients ?? []), ...shared.map(({ client }) => client)]);
  const hookFiles = [...clients].map((client) => relative(root, CLIENTS[client].files(scope).hooks.path));
  const vendored = plan?.baseline.vendored ? [manifestPath(scope)] : [];
  const own = plan
    ? [plan.baseline.file, join(scope.folder, 'run'), ...vendored].map((path) => relative(root, path))
    : [];
  const needed = [...new Set([...own, ...scripts.map(({ name }) => name)])];
  if (needed.length === 0) return undefined;

  // Git refuses a path that lies behind a link.
  const isDirect = (name: string) => realPath(dirname(join(root, name))) === dirname(join(realPath(root), name));
  const names = [...hookFiles, ...needed].filter(isDirect);
  if (names.length === 0) return undefined;
  const [ignored, staged] = await Promise.all([
    askGit(root, ['check-ignore', '--stdin', '-z'], names.join('\0')),
    askGit(root, ['--literal-pathspecs', 'ls-files', '--stage', '-z', '--', ...needed]),
  ]);
  if (!ignored || !staged) return 'unreadable';
  const plainFiles = staged.flatMap((entry) => /^100644 \S+ \d\t(.*)/s.exec(entry)?.[1] ?? []);
  return {
    hookFiles,
    needed,
    ignored: names.filter((name) => ignored.includes(name)),
    notExecutable: plainFiles.filter((name) => scripts.some((script) => script.name === name && script.isDirect)),
  };
});
