import { findScope } from '../../../baseline/find.js';
import { hookctl, inFolder } from '../../../doctor/commands.js';
import type { Diagnosis } from '../../../doctor/diagnose.js';
import { makeRepairs, type Repair } from '../../../doctor/fix.js';
import { placesOf } from '../../../doctor/fold.js';
import type { Scope } from '../../../model/plan.js';
import { readChains } from '../../../store/applied.js';
import { type Backup, joinBackups } from '../../../store/backups.js';
import { workingFolder } from '../../../support/errors.js';
import { groupBy } from '../../../support/json.js';
import { displayPath } from '../../../support/paths.js';
import { maskText } from '../../../support/secrets.js';
import { say } from '../../output.js';

/** One repair can reveal the next fault, as when a file parses again. */
const FIX_ROUNDS = 4;

/** A command that reaches this scope from the folder that the user is in. */
function commandFromHere(scope: Scope, command: string): string {
  const isReached = scope.kind === 'user' || findScope(workingFolder()).root === scope.root;
  return isReached ? hookctl(scope, command) : inFolder(hookctl(scope, command), scope.root);
}

/** Only the user's own `apply` may apply a baseline on a machine for the first time. */
async function applyRepaired(scope: Scope): Promise<Backup | undefined> {
  if (!readChains(scope)) {
    say(`${commandFromHere(scope, 'apply')} applies the fixed baseline.`);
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

/** What has been repaired in one scope, over all rounds. */
class Repairs {
  private whole: Backup | undefined;
  private hasChangedText = false;

  constructor(private readonly scope: Scope) {}

  /** False if no repair changed anything. */
  async make(repairs: readonly Repair[]): Promise<boolean> {
    const { scope } = this;
    const { made, backup } = await makeRepairs(scope, repairs);
    if (!backup) return false;
    for (const line of new Set(made.map(({ file, summary }) => `Fixed ${displayPath(file)}: ${summary}`)))
      say(maskText(line));
    this.hasChangedText ||= made.some(({ kind }) => kind !== 'executable');
    this.whole = joinBackups(scope, this.whole, backup);
    const applied = made.some(({ kind }) => kind === 'baseline') ? await applyRepaired(scope) : undefined;
    this.whole = joinBackups(scope, this.whole, applied);
    return true;
  }

  sayUndo(): void {
    if (!this.whole || !this.hasChangedText) return;
    const what = this.scope.kind === 'user' ? 'the old text of your own files' : 'the old text';
    say(`${commandFromHere(this.scope, `undo ${this.whole.id}`)} puts ${what} back.\n`);
  }
}

/** Makes the safe repairs, with one backup for all those of a scope, and returns what is left. */
export async function repairAll(examine: () => Promise<Diagnosis[]>): Promise<Diagnosis[]> {
  const byRoot = new Map<string, Repairs>();
  try {
    for (let round = 0; round < FIX_ROUNDS; round++) {
      const diagnoses = await examine();
      const wanted = diagnoses
        .flatMap(({ findings }) => findings.flatMap(placesOf))
        .flatMap(({ repair }) => repair ?? []);
      let hasChanged = false;
      for (const [root, repairs] of groupBy(wanted, ({ scope }) => scope.root)) {
        const [first] = repairs;
        if (first && !byRoot.has(root)) byRoot.set(root, new Repairs(first.scope));
        if (await byRoot.get(root)?.make(repairs)) hasChanged = true;
      }
      if (hasChanged) continue;
      if (round === 0) say('There is nothing that --fix can safely repair.');
      return diagnoses;
    }
    return await examine();
  } finally {
    for (const repairs of byRoot.values()) repairs.sayUndo();
  }
}
