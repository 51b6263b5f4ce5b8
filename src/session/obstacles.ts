import { editedFiles } from '../doctor/analysis/vendor-edits.js';
import { Disk } from '../doctor/disk.js';
import type { Scope } from '../model/plan.js';
import { loadPlan } from '../plan/compile.js';
import { describeFailure } from '../support/errors.js';
import { printable } from '../support/text.js';

/** What would keep a session from having this baseline as it was committed. It writes nothing. */
export function obstaclesToSession(scope: Scope): string[] {
  const edits = editedFiles({ scope, disk: new Disk() }).filter(({ severity }) => severity === 'error');
  const problems = edits.map(({ message, fix }) => `${message} ${fix}`);
  try {
    loadPlan(scope);
  } catch (error) {
    problems.push(describeFailure(error));
  }
  return problems.map(printable);
}
