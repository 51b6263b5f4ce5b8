import { layerNotes } from '../../../baseline/own-layer.js';
import { EditedCopy } from '../../../baseline/vendored.js';
import { editedFiles } from '../../../doctor/analysis/vendor-edits.js';
import { outdatedCopies } from '../../../doctor/analysis/vendor-lags.js';
import { Disk } from '../../../doctor/disk.js';
import { noteEntries } from '../../../doctor/records/note-entries.js';
import type { Change } from '../../../model/change.js';
import type { Scope } from '../../../model/plan.js';
import { loadPlan, type Plan } from '../../../plan/compile.js';
import { ChangedLayer } from '../../../plan/lock/layer-error.js';
import { readChains } from '../../../store/applied.js';
import { isEjected } from '../../../store/ejection.js';
import { withScopeLock } from '../../../store/lock.js';
import { pruneBackups } from '../../../store/prune.js';
import { commandFor } from '../../../store/scope.js';
import { count } from '../../../support/text.js';
import { usesHookctl } from '../../../sync/adopt/eject/remains.js';
import { refreshSchema } from '../../../sync/adopt/schema-file.js';
import { describeWithheld } from '../../../sync/apply/describe.js';
import { previewSync, syncLocked } from '../../../sync/apply/sync.js';
import { printChanges, sayGaps } from '../../changes.js';
import { EXIT, say } from '../../output.js';
import { sayFormerProfiles, sayProfiles } from '../../profiles.js';
import { scopeFor } from '../../scope.js';
import type { ApplyOptions } from './command.js';
import { finishApply } from './finish.js';

const UP_TO_DATE = 'The live files agree with the baseline.';

/** The entries for a launch from a subfolder are not committed, so a fresh clone lacks them. */
function isForThisMachine({ file, target }: Change, { files }: Plan): boolean {
  return target.type === 'entries' && files.some(({ kind, path }) => kind === 'overrides' && path === file);
}

/** A check accepts no changed layer, and counts one as a finding. */
function planToCheck(scope: Scope): Plan | undefined {
  try {
    return loadPlan(scope, { enrols: true });
  } catch (error) {
    if (!(error instanceof ChangedLayer || error instanceof EditedCopy)) throw error;
    say(error.message);
    return undefined;
  }
}

export async function runApply(options: ApplyOptions): Promise<number> {
  const scope = await scopeFor(options);
  layerNotes(scope).forEach(say);
  if (options.check && isEjected(scope) && !usesHookctl(scope)) {
    say('The baseline has been ejected, so there is nothing to check.');
    return EXIT.fine;
  }
  const accepts = options.force ? 'any' : 'newer';
  const plan = options.check ? planToCheck(scope) : loadPlan(scope, { enrols: true, accepts });
  if (!plan) return EXIT.found;
  sayProfiles(plan);
  sayGaps(plan);
  const ofCopies = [...editedFiles({ scope, disk: new Disk() }), ...outdatedCopies(plan)];
  for (const { message, fix } of ofCopies) say(`${message} ${fix}`);

  if (options.dryRun || options.check) {
    const { changes: all, problems, withheld } = await previewSync(plan, undefined, options.force);
    const changes = options.check && !readChains(scope) ? all.filter((change) => !isForThisMachine(change, plan)) : all;
    printChanges(changes);
    sayFormerProfiles(plan, changes);
    [...problems, ...describeWithheld(plan, withheld)].forEach(say);
    if (problems.length > 0) return options.check ? EXIT.found : EXIT.couldNotRun;
    if (changes.length > 0) say(`\`${commandFor(scope, 'apply')}\` would make ${count(changes.length, 'change')}.`);
    else if (withheld.length === 0) say(UP_TO_DATE);
    const isEdited = ofCopies.some(({ severity }) => severity === 'error');
    return options.check && (changes.length > 0 || isEdited) ? EXIT.found : EXIT.fine;
  }

  await noteEntries(scope);
  const result = await withScopeLock(scope, async () => {
    // The schema is refreshed first, so that the latest backup is the one that the user would undo.
    (await refreshSchema(plan)).forEach(say);
    const synced = await syncLocked(plan, { reason: 'apply', mode: 'all', mayExpose: options.force });
    if (synced.backup) pruneBackups(scope);
    return synced;
  });
  const { applied, problems, backup, withheld = [] } = result;
  const undo = backup && commandFor(scope, `undo ${backup.id}`);
  if (undo)
    return finishApply(plan, result, [
      `Made ${count(applied.length, 'change')}. \`${undo}\` puts back what was replaced.`,
    ]);
  return finishApply(plan, result, problems.length + withheld.length === 0 ? [UP_TO_DATE] : []);
}
