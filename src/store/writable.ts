import { accessSync, constants } from 'node:fs';
import { errorCode, UserError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { ancestors, displayPath } from '../support/paths.js';

export interface Obstacle {
  /** A clause that names the folder. */
  why: string;
  /** The system refuses whatever the folder's owner and mode are, as it does to a command in a sandbox. */
  isConfined?: boolean;
}

export const MAKE_WRITABLE = 'Make it writable, or point XDG_STATE_HOME at a folder that is.';
export const LEAVE_SANDBOX = "If this is an agent's sandbox, run the command outside it.";

/** What keeps this process from writing in a folder, or from making it. */
export function obstacleTo(folder: string): Obstacle | undefined {
  const nearest = ancestors(folder).find((path) => statOf(path)) ?? folder;
  const [stat, name] = [statOf(nearest), displayPath(nearest)];
  if (!stat?.isDirectory()) return { why: `${name} is not a folder` };
  if ((stat.mode & 0o222) === 0) return { why: `${name} is read-only` };
  try {
    accessSync(nearest, constants.W_OK);
    return undefined;
  } catch (error) {
    const isConfined = errorCode(error) === 'EROFS' || errorCode(error) === 'EPERM';
    return { why: isConfined ? `${name} is read-only here` : `this user may not write to ${name}`, isConfined };
  }
}

/** Throws, in words that name the folder and the cause, unless hookctl can keep state there. */
export function requireWritable(folder: string): void {
  const obstacle = obstacleTo(folder);
  if (!obstacle) return;
  const ways = obstacle.isConfined ? LEAVE_SANDBOX : MAKE_WRITABLE;
  throw new UserError(`this has to write to hookctl's state folder, but ${obstacle.why}. ${ways}`);
}
