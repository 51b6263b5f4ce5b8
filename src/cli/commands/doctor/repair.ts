import type { Diagnosis } from '../../../doctor/diagnose.js';
import { makeRepairs, type Repair } from '../../../doctor/fix.js';
import type { Scope } from '../../../model/plan.js';
import { type Backup, joinBackups } from '../../../store/backups.js';
import { readChains } from '../../../store/plan.js';
import { commandFor } from '../../../store/scope.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { say } from '../../output.js';

/** One repair can bring the next fault to light, as when a file parses again. */
const FIX_ROUNDS = 4;

/** Only the user's own `apply` puts a baseline in force on a machine for the first time. */
async function applyMended(scope: Scope): Promise<Backup | undefined> {
  if (!readChains(scope)) {
    say(`\`${commandFor(scope, 'apply')}\` puts the mended baseline in force.`);
    return undefined;
  }
  const { loadPlan } = await import('../../../plan/compile.js');
  const { sync } = await import('../../../sync/apply/sync.js');
  const { problems, backup } = await sync(loadPlan(scope), {
    reason: 'doctor --fix',
    mode: 'edits',
    isAutomatic: true,
  });
  problems.forEach(say);
  return backup;
}

/** Makes the safe repairs, with one backup for them all, and returns what is left. */
export async function repairAll(scope: Scope, examine: () => Promise<Diagnosis>): Promise<Diagnosis> {
  const done: Repair[] = [];
  let whole: Backup | undefined;
  try {
    for (let round = 0; ; round++) {
      const diagnosis = await examine();
      const { made, backup } = await makeRepairs(scope, round < FIX_ROUNDS ? diagnosis.findings : []);
      if (!backup) {
        if (round === 0) say('There is nothing that --fix can safely repair.');
        return diagnosis;
      }
      for (const line of new Set(made.map(({ file, summary }) => `Fixed ${displayPath(file)}: ${summary}`)))
        say(maskText(line));
      done.push(...made);
      whole = joinBackups(scope, whole, backup);
      const applied = made.some(({ kind }) => kind === 'baseline') ? await applyMended(scope) : undefined;
      whole = joinBackups(scope, whole, applied);
    }
  } finally {
    if (whole && done.some(({ kind }) => kind !== 'executable'))
      say(`\`${commandFor(scope, `undo ${whole.id}`)}\` puts the old text back.\n`);
  }
}
