// Started as: resident.cjs FOLDER SCOPE_FOLDER. An error that nothing catches ends it, and calls go cold.

import { mkdtempSync, rmdirSync } from 'node:fs';
import type { Scope } from '../model/plan.js';
import { ResidentFolder, startFailureFile } from '../store/resident.js';
import { scopeOfFolder } from '../store/scope.js';
import { describeFailure } from '../support/errors.js';
import { join } from '../support/path.js';
import { Resident } from './resident.js';

/** A hook whose folder has been deleted inherits this process's. In `/` or any real folder it could do harm. */
function enterDeletedFolder(parent: string): void {
  const empty = mkdtempSync(join(parent, 'cwd-'));
  process.chdir(empty);
  rmdirSync(empty);
}

async function main(folder: ResidentFolder, scope: Scope): Promise<void> {
  const resident = new Resident(folder, scope);
  try {
    // Loaded later, it could be another release's.
    await import('../builtins/runtime.js');
    enterDeletedFolder(folder.path);
    resident.open();
    startFailureFile(scope).remove();
  } catch (error) {
    startFailureFile(scope).write({ why: describeFailure(error) });
    throw error;
  }
  await resident.serve();
}

const [path = '', scope = ''] = process.argv.slice(2);
void main(new ResidentFolder(path), scopeOfFolder(scope)).finally(() => process.exit());
