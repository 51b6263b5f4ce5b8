import { findBaseline } from '../../../baseline/find.js';
import { loadPlan } from '../../../plan/compile.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { displayPath } from '../../../support/paths.js';
import { suggestion } from '../../../support/suggest.js';
import { removeHook } from '../../../sync/adopt/remove.js';
import { followUps } from '../../../sync/apply/describe.js';
import { printChanges } from '../../changes.js';
import { EXIT, say } from '../../output.js';
import { scopeWith } from '../../scope.js';
import type { RemoveOptions } from './command.js';

export async function runRemove(id: string, options: RemoveOptions): Promise<number> {
  const scope = await scopeWith(
    options,
    (each) => findBaseline(each) && loadPlan(each).hooks.some((hook) => hook.id === id),
  );
  const { hooks } = loadPlan(scope);
  const hook = hooks.find((each) => each.id === id);
  if (!hook) {
    const ids = hooks.map((each) => each.id);
    throw new UserError(`The baseline has no hook "${id}". ${suggestion(id, ids)}`);
  }
  const { plan, backup, synced } = await removeHook(scope, id);
  printChanges(synced.applied);
  [...followUps(plan, synced.applied), ...synced.problems].forEach(say);
  const script = 'scripts' in hook.action ? ' No script was deleted.' : '';
  const way = `\`${commandFor(scope, `undo ${backup?.id}`)}\` brings it back.`;
  say(`Removed "${id}" from ${displayPath(plan.baseline.file)}.${script} ${way}`);
  return synced.problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
