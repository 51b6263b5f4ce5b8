import type { Change } from '../../../model/change.js';
import type { Scope } from '../../../model/plan.js';
import { fileLabel } from '../../../model/profile.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { displayPath } from '../../../support/paths.js';
import { count, someOf } from '../../../support/text.js';
import { followUps } from '../../../sync/apply/describe.js';
import { type Comparison, compareScope } from '../../../sync/compare/comparison.js';
import { looksSecret } from '../../../sync/promote/promote.js';
import { commit, propose } from '../../../sync/promote/proposal.js';
import { type Selection, select } from '../../../sync/promote/select.js';
import { backupTime, describeReason } from '../../../sync/undo/history.js';
import { printWrites, sayOverwritten } from '../../changes.js';
import { refuseOrderAcrossScopes } from '../../other-scope.js';
import { EXIT, say } from '../../output.js';
import { profilesNamed } from '../../profiles.js';
import { sayIfUsers, scopeFor, userHas } from '../../scope.js';
import type { PromoteOptions } from './command.js';
import { keysByScope } from './scopes.js';

const keysOf = (changes: readonly Change[]) => someOf([...new Set(changes.map(({ key }) => key))], 6);

function profilesOf(changes: readonly Change[]): string {
  const names = [...new Set(changes.flatMap(({ profile }) => profile ?? []))];
  return names.length > 0 ? ` to the ${names.length > 1 ? 'profiles' : 'profile'} ${names.join(', ')}` : '';
}

async function sayNothingPromoted(scope: Scope, all: boolean | undefined): Promise<void> {
  const hasEdits = async (user: Scope) => select(await compareScope(user), { keys: [] }).promote.length > 0;
  const users = all && (await userHas(scope, hasEdits));
  say(`Nothing was promoted.${users ? " The user's files have edits, as `hookctl diff --user` shows." : ''}`);
}

async function promoteIn(
  comparison: Comparison,
  selection: Selection,
  { all, dryRun }: PromoteOptions,
): Promise<number> {
  const { scope, baseline } = comparison.plan;
  const promoted = selection.promote.map(({ change }) => change);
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

  if (proposal.writes.length === 0) await sayNothingPromoted(scope, all);
  else if (!backup) say(`Nothing was written. Without --dry-run, this promotes ${count(promoted.length, 'change')}.`);
  else {
    followUps(
      proposal.plan,
      proposal.writes.flatMap(({ changes }) => changes),
    ).forEach(say);
    if (selection.restore.length > 0)
      say(`Took ${keysOf(selection.restore)} from the baseline instead, since that was no edit to keep.`);
    const place = scope.kind === 'user' ? ` in ${displayPath(baseline.file)}` : '';
    say(
      `Promoted ${count(promoted.length, 'change')}${profilesOf(promoted)}${place}. \`${commandFor(scope, `undo ${backup.id}`)}\` takes that back.`,
    );
  }
  sayOverwritten(scope, overwrittenBackup);
  const isRefused = !all && left.length > 0 && promoted.length === 0;
  return isRefused || (all && problems.length > 0) ? EXIT.couldNotRun : EXIT.fine;
}

export async function runPromote(keys: string[], options: PromoteOptions): Promise<number> {
  const { all, file, profile, from, before } = options;
  // Only the user's baseline has profiles.
  const own = await scopeFor({ user: options.user || profile !== undefined });
  const hasKeys = keys.length > 0;
  if (all ? hasKeys : !hasKeys)
    throw new UserError(`Name the keys to promote, or give --all. \`${commandFor(own, 'diff')}\` lists them.`);
  const request = { keys, file, profile, from, before };
  // Every key is looked up before anything is written.
  const parts = (await keysByScope(own, request)).map(({ comparison, keys }) => {
    if (profile !== undefined) profilesNamed(comparison.plan.profiles, profile);
    const selection = select(comparison, { ...request, keys });
    return { comparison, selection, hasHook: selection.promote.some(({ change }) => change.target.type === 'hook') };
  });
  if (before !== undefined) {
    const placed = parts.filter(({ hasHook }) => hasHook);
    for (const { comparison } of placed.length > 0 ? placed : parts)
      refuseOrderAcrossScopes(comparison.plan.scope, [before]);
    if (placed.length === 0) throw new UserError('--before places a hook in its chain, and no hook is being promoted.');
  }
  const codes: number[] = [];
  for (const { comparison, selection } of parts) {
    sayIfUsers(comparison.plan.scope, own);
    codes.push(await promoteIn(comparison, selection, options));
  }
  return Math.max(...codes);
}
