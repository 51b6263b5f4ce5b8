import { delimiter, isAbsolute, join } from 'node:path';
import { statOf } from '../support/files.js';
import { isInside } from '../support/paths.js';

const TOOL_LIMIT_MS = 10_000;

export function isExecutable(path: string): boolean {
  const stat = statOf(path);
  return Boolean(stat?.isFile() && stat.mode & 0o111);
}

/** Every copy of a program on a search path, in order. */
export function findProgram(name: string, searchPath = process.env.PATH ?? ''): string[] {
  const places = name.includes('/') ? [name] : searchPath.split(delimiter).map((folder) => join(folder, name));
  return places.filter((path) => isAbsolute(path) && isExecutable(path));
}

/** A copy that doctor may run: npm and virtual environments put the project's own folders on the search path. */
export function findTool(name: string, project: string | undefined): string | undefined {
  return findProgram(name).find((path) => !project || !isInside(project, path));
}

/** What a tool printed. Undefined when it could not run, or ended with a code above 1. */
export function runTool(
  program: string,
  args: readonly string[],
  { input = '', env }: { input?: string; env?: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const options = { cwd: '/', env: { ...process.env, ...env }, timeout: TOOL_LIMIT_MS };
  return new Promise((resolve) => {
    const child = execFile(program, args, options, (error, stdout) =>
      resolve(error && error.code !== 1 ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
