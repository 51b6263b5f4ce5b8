import { existsSync } from 'node:fs';
import { findBaseline, requireBaseline } from '../../../baseline/find.js';
import type { Scope } from '../../../model/plan.js';
import { fileLabel, profileNameOf } from '../../../model/profile.js';
import { loadPlan } from '../../../plan/compile.js';
import { isEjected } from '../../../store/ejection.js';
import { commandFor } from '../../../store/scope.js';
import { displayPath } from '../../../support/paths.js';
import { eject, ejectLeftovers } from '../../../sync/adopt/eject/eject.js';
import { folderContents, usesHookctl } from '../../../sync/adopt/eject/remains.js';
import { isVendored } from '../../../sync/vendor/write.js';
import { EXIT, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { EjectOptions } from './command.js';

async function ejectBaseline(scope: Scope): Promise<boolean> {
  const plan = loadPlan(scope);
  const { wasApplied, written, losses } = await eject(plan);
  for (const { path, after } of written)
    say(`${after ? 'Wrote' : 'Removed'} ${fileLabel(path, { profile: profileNameOf(plan.profiles, path) })}`);
  losses.forEach(say);
  return wasApplied;
}

function sayWhatStays(scope: Scope): void {
  const baseline = findBaseline(scope);
  if (baseline)
    say(`${displayPath(baseline)} is kept and does nothing. \`${commandFor(scope, 'apply')}\` turns it on again.`);
  const [folder, { unused, others }] = [displayPath(scope.folder), folderContents(scope)];
  const names = unused.join(', ');
  if (names)
    say(
      `To be rid of hookctl for good, delete ${others.length > 0 ? `these from ${folder}: ${names}` : `${folder}, which holds only ${names}`}.`,
    );
  if (others.length > 0) say(`Your hooks may still use these in ${folder}: ${others.join(', ')}.`);
  if (isVendored(scope)) say(`\`${commandFor(scope, 'vendor --remove')}\` takes away the vendored hookctl.`);
  if (existsSync(scope.state))
    say(`You can delete ${displayPath(scope.state)} once you need neither its backups nor its ledger.`);
}

export async function runEject(options: EjectOptions): Promise<number> {
  const scope = await scopeFor(options);
  const isDue = usesHookctl(scope) || (findBaseline(scope) && !isEjected(scope));
  const wasApplied = isDue && (await ejectBaseline(scope));
  const leftovers = await ejectLeftovers(scope);
  if (!leftovers) requireBaseline(scope);
  if (!wasApplied && !leftovers) say('Nothing to eject: this baseline is not applied.');
  if (leftovers) say("The baseline was ejected elsewhere. Removed this machine's records of it.");
  for (const { path, after } of leftovers ?? [])
    say(`${after ? "Took hookctl's entries out of" : 'Removed'} ${fileLabel(path)}`);
  sayWhatStays(scope);
  return EXIT.fine;
}
