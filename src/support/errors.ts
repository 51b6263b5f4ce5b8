import { environment, variable } from './environment.js';
import type { KeyPath } from './json.js';
import { displayPath } from './paths.js';
import { isWindows } from './system.js';

export interface Place {
  file: string;
  line?: number;
  column?: number;
}

/** A problem that the user can fix, which is printed as a message without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';

  constructor(
    readonly reason: string,
    readonly place?: Place,
  ) {
    super(place ? `${formatPlace(place)}: ${reason}` : reason);
  }
}

export function formatPlace({ file, line, column }: Place): string {
  return [displayPath(file), line, column].filter((part) => part !== undefined).join(':');
}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission denied. Check its owner and mode',
  EPERM: isWindows
    ? 'another program has it open, or permission is denied. Close that, and try again'
    : 'permission denied. Check its owner and mode',
  EBUSY: 'another program is using it. Close that, and try again',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full. Free some space',
  EDQUOT: 'the disk quota is used up. Free some space',
  EFBIG: 'the file size limit is reached. Free some space',
  EISDIR: 'it is a folder, where a file is needed',
  ENOTDIR: 'a part of the path is a file, where a folder is needed',
  EEXIST: 'a file is in the way',
  ELOOP: 'its symbolic links form a loop',
  ENOENT: 'no such file',
};

/** Any error as one sentence, with the system's error codes put into words. */
export function describeError(error: unknown): string {
  const cause = SYSTEM_CAUSES[errorCode(error) ?? ''];
  if (!cause) return error instanceof Error ? error.message : String(error);
  const { path, syscall } = error as { path?: string; syscall?: string };
  if (syscall === 'uv_cwd') return 'the current folder no longer exists. Change to one that does.';
  return path ? `${displayPath(path)}: ${cause}.` : `${cause}.`;
}

/** Whether an error has a cause outside hookctl's own code. The name is checked, since each bundle has its own class. */
export function isExpected(error: unknown): boolean {
  return error instanceof Error && (error.name === 'UserError' || 'syscall' in error);
}

/** The caller's working folder, for work that cannot do without one. */
export function workingFolder(): string {
  const { cwd } = environment();
  if (cwd === undefined) throw new UserError('the current folder no longer exists. Change to one that does.');
  return cwd;
}

export const isDebugging = () => variable('HOOKCTL_DEBUG') === '1';

function describeBug(error: unknown): string {
  const message = (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
  const details =
    isDebugging() && error instanceof Error ? `\n${error.stack}` : ' HOOKCTL_DEBUG=1 shows where it happened.';
  return `this is a bug in hookctl (${message}). Please report it.${details}`;
}

/** As `describeError`, for a place that catches everything, and so hookctl's own bugs too. */
export function describeFailure(error: unknown): string {
  return isExpected(error) ? describeError(error) : describeBug(error);
}

/** Throws a UserError for the value at this path of a user's file. */
export type Fail = (path: KeyPath, message: string) => never;
