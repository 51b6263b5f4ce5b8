import type { Change } from '../../../model/change.js';
import { fileLabel } from '../../../model/profile.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { count, someOf } from '../../../support/text.js';
import { followUps } from '../../../sync/apply/describe.js';
import { type Comparison, compareScope } from '../../../sync/compare/comparison.js';
import { looksSecret } from '../../../sync/promote/promote.js';
import { commit, propose } from '../../../sync/promote/proposal.js';
import { type PromoteRequest, type Selection, select } from '../../../sync/promote/select.js';
import { backupTime, describeReason } from '../../../sync/undo/history.js';
import { printWrites, sayOverwritten } from '../../changes.js';
import { refuseOrderAcrossScopes } from '../../other-scope.js';
import { EXIT, say } from '../../output.js';
import { profilesNamed } from '../../profiles.js';
import { scopeFor } from '../../scope.js';
import { hintAtUser } from '../../user-hint.js';
import type { PromoteOptions } from './command.js';

const keysOf = (changes: readonly Change[]) => someOf([...new Set(changes.map(({ key }) => key))], 6);

function profilesOf(changes: readonly Change[]): string {
  const names = [...new Set(changes.flatMap(({ profile }) => profile ?? []))];
  return names.length > 0 ? ` to the ${names.length > 1 ? 'profiles' : 'profile'} ${names.join(', ')}` : '';
}

const hintAtDrift = ({ plan }: Comparison, request: PromoteRequest) =>
  hintAtUser(
    plan.scope,
    async (user) => select(await compareScope(user), request).promote.length > 0,
    "The user's files have such a change: add --user.",
  );

async function selectOrHint(comparison: Comparison, request: PromoteRequest): Promise<Selection> {
  try {
    return select(comparison, request);
  } catch (error) {
    const hint = error instanceof UserError && (await hintAtDrift(comparison, request));
    throw hint ? new UserError(error.message + hint) : error;
  }
}

export async function runPromote(
  keys: string[],
  { all, file, profile, from, before, dryRun, ...options }: PromoteOptions,
): Promise<number> {
  // Only the user's baseline has profiles.
  const scope = await scopeFor({ user: options.user || profile !== undefined });
  const hasKeys = keys.length > 0;
  if (all ? hasKeys : !hasKeys)
    throw new UserError(`Name the keys to promote, or give --all. \`${commandFor(scope, 'diff')}\` lists them.`);
  if (before !== undefined) refuseOrderAcrossScopes(scope, [before]);
  const comparison = await compareScope(scope);
  if (profile !== undefined) profilesNamed(comparison.plan.profiles, profile);
  const selection = await selectOrHint(comparison, { keys, file, profile, from, before });
  const promoted = selection.promote.map(({ change }) => change);
  if (before !== undefined && !promoted.some(({ target }) => target.type === 'hook'))
    throw new UserError('--before places a hook in its chain, and no hook is being promoted.');

  const problems = comparison.drifts.flatMap(({ problem }) => problem ?? []);
  const left = selection.skipped.map(
    ({ change, reason }) => `${fileLabel(change.file, change)}: ${change.key} was not promoted: ${reason}.`,
  );
  const proposal = await propose(comparison, selection);
  const { backup, overwrittenBackup } = dryRun || proposal.writes.length === 0 ? {} : await commit(proposal, 'promote');
  printWrites(proposal.writes);
  for (const line of new Set([...problems, ...left])) say(line);
  for (const source of new Set(promoted.flatMap((change) => selection.sources.get(change) ?? []))) {
    const found = promoted.filter((change) => selection.sources.get(change) === source);
    say(
      `Found ${keysOf(found)} in backup ${source.backup.id} (${describeReason(source.backup)}, ${backupTime(source.backup)}).`,
    );
  }
  const secrets = promoted.filter(looksSecret);
  if (secrets.length > 0) say(`${keysOf(secrets)} seems to hold a secret. Mind that before you commit the baseline.`);

  if (proposal.writes.length === 0) say(`Nothing was promoted.${await hintAtDrift(comparison, { keys })}`);
  else if (!backup) say(`Nothing was written. Without --dry-run, this promotes ${count(promoted.length, 'change')}.`);
  else {
    followUps(
      proposal.plan,
      proposal.writes.flatMap(({ changes }) => changes),
    ).forEach(say);
    if (selection.restore.length > 0)
      say(`Took ${keysOf(selection.restore)} from the baseline instead, since that was no edit to keep.`);
    say(
      `Promoted ${count(promoted.length, 'change')}${profilesOf(promoted)}. \`${commandFor(scope, `undo ${backup.id}`)}\` takes that back.`,
    );
  }
  sayOverwritten(scope, overwrittenBackup);
  const isRefused = !all && left.length > 0 && promoted.length === 0;
  return isRefused || (all && problems.length > 0) ? EXIT.couldNotRun : EXIT.fine;
}
