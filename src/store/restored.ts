// The direct SessionStart hooks whose entries a start has just put back. Other clients may have started without them too.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { statOf, writePrivate } from '../support/files.js';

const pathOf = ({ state }: Scope) => join(state, 'claims', 'restored');

export const saveRestored = (scope: Scope, ids: readonly string[]) => writePrivate(pathOf(scope), ids.join(' '));

export function restoredWithin(scope: Scope, ms: number): string[] {
  const isRecent = Date.now() - (statOf(pathOf(scope))?.mtimeMs ?? 0) < ms;
  return isRecent ? readFileSync(pathOf(scope), 'utf8').split(' ') : [];
}
