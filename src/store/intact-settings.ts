// A copy of the settings file as hookctl last left it. While the file equals the copy, the client loads the entry in it,
// which does all of a session start's work. So a version 2 `run` script ends the repair plugin's call without Node.

import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { writePrivate } from '../support/files.js';
import { isCurrent, readSyncMark } from './marks.js';
import { stateHome } from './scope.js';

/** A client that started this long after a repair has read the repaired file. One that started sooner may not have. */
const SETTLED_MS = 30_000;

export const intactFolder = () => join(stateHome(), 'intact');

/** The scripts that users commit spell this name too. Projects of one name share it, which costs only time. */
const copyOf = ({ kind, root }: Scope) => join(intactFolder(), kind === 'user' ? kind : `${kind}-${basename(root)}`);

export function markIntact(scope: Scope, file: string): void {
  const mark = readSyncMark(scope);
  if (!mark?.isComplete || !(file in mark.stamps) || Date.now() - (mark.repairedAt ?? 0) < SETTLED_MS) return;
  const bytes = readFileSync(file);
  if (isCurrent(mark)) writePrivate(copyOf(scope), bytes);
}

export function forgetIntact(scope: Scope): void {
  rmSync(copyOf(scope), { force: true });
}
