import { fileLabel, profileNameOf } from '../../../model/profile.js';
import { loadPlan } from '../../../plan/compile.js';
import { commandFor } from '../../../store/scope.js';
import { displayPath } from '../../../support/paths.js';
import { eject, ejectLeftovers } from '../../../sync/adopt/eject/eject.js';
import { EXIT, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { EjectOptions } from './command.js';

export async function runEject(options: EjectOptions): Promise<number> {
  const scope = await scopeFor(options);
  const leftovers = await ejectLeftovers(scope);
  if (leftovers?.length) {
    for (const { path } of leftovers)
      say(`The project was ejected elsewhere. Took hookctl's remaining entries out of ${fileLabel(path)}`);
    return EXIT.fine;
  }
  const plan = loadPlan(scope);
  const { wasApplied, written, losses } = await eject(plan);
  if (!wasApplied) say('Nothing to eject: this baseline is not applied.');
  for (const { path, after } of written)
    say(`${after ? 'Wrote' : 'Removed'} ${fileLabel(path, { profile: profileNameOf(plan.profiles, path) })}`);
  losses.forEach(say);
  say(
    `${displayPath(plan.baseline.file)} is kept and does nothing. \`${commandFor(plan.scope, 'apply')}\` takes it up again.`,
  );
  return EXIT.fine;
}
