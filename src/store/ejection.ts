import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Scope } from '../model/plan.js';
import { listBackups } from './backups.js';
import { planFile } from './plan.js';
import { RecordFile } from './record.js';
import { commandFor } from './scope.js';

/** There while an eject is under way. */
export const ejectionFile = (scope: Scope) =>
  new RecordFile<object>(join(scope.state, 'ejecting.json'), { version: 1, isSound: () => true });

/** False from the first step of an eject on. Ask with the scope's lock held. */
export function isInForce(scope: Scope): boolean {
  return !existsSync(ejectionFile(scope).path) && [join(scope.folder, 'run'), planFile(scope).path].some(existsSync);
}

/** Whether an eject has finished here. Only its backup outlasts it. */
export const wasEjected = (scope: Scope) =>
  !isInForce(scope) &&
  !existsSync(ejectionFile(scope).path) &&
  listBackups(scope).backups.some(({ reason }) => reason === 'eject');

export function unfinishedEject(scope: Scope): string[] {
  const ways = `Run \`${commandFor(scope, 'eject')}\` to finish it, or \`${commandFor(scope, 'apply')}\` to go back.`;
  return existsSync(ejectionFile(scope).path) ? [`An eject was interrupted, so no file is repaired. ${ways}`] : [];
}
