// A project's state is found by its path. This tells whether the folder at that path is still the same project.

import type { Scope } from '../model/plan.js';
import { statOf } from '../support/files.js';
import { sameValue } from '../support/json.js';
import { join } from '../support/path.js';
import { readSyncMark } from './applied.js';
import { identityFromStamps } from './migrations.js';
import { RecordFile } from './record.js';
import { PROJECT_FOLDER } from './scope.js';

export interface Identity {
  root: string;
  /** The inode and birth time of the root, and of its `.git`. They outlast a move within one file system. */
  folder?: string;
  git?: string;
  /** The size and time of the `run` script. They outlast a move to another file system, and a restore from a backup. */
  script?: string;
}

export const identityFile = (state: string) =>
  new RecordFile<Identity>(join(state, 'project.json'), {
    version: 1,
    isSound: ({ root }) => typeof root === 'string',
  });

const RUN_SCRIPT = join(PROJECT_FOLDER, 'run');

function birthMark(path: string): string | undefined {
  const stat = statOf(path);
  // File systems give a new folder the inode of one that was just deleted.
  return stat && `${stat.ino}:${stat.birthtimeMs}`;
}

export function identify(root: string): Identity {
  const script = statOf(join(root, RUN_SCRIPT));
  return {
    root,
    folder: birthMark(root),
    git: birthMark(join(root, '.git')),
    script: script && `${script.size}:${Math.round(script.mtimeMs)}`,
  };
}

export function isSameProject(recorded: Identity, now: Identity): boolean {
  const agrees = (mark: keyof Identity) => recorded[mark] !== undefined && recorded[mark] === now[mark];
  return agrees('script') || (agrees('folder') && (agrees('git') || !recorded.git || !now.git));
}

export function readIdentity(state: string): Identity | undefined {
  return identityFile(state).peek() ?? identityFromStamps(readSyncMark({ kind: 'project', state })?.stamps ?? {});
}

export function recordIdentity({ kind, root, state }: Scope): void {
  const now = kind === 'project' && identify(root);
  if (now && !sameValue(identityFile(state).peek(), now)) identityFile(state).write(now);
}
