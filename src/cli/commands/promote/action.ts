import type { Change } from '../../../model/change.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { displayPath } from '../../../support/paths.js';
import { count, someOf } from '../../../support/text.js';
import { compareScope } from '../../../sync/compare/comparison.js';
import { looksSecret } from '../../../sync/promote/promote.js';
import { commit, propose } from '../../../sync/promote/proposal.js';
import { select } from '../../../sync/promote/select.js';
import { backupTime, describeReason } from '../../../sync/undo/history.js';
import { printWrites, sayOverwritten } from '../../changes.js';
import { EXIT, say } from '../../output.js';
import { scopeFor } from '../../scope.js';
import type { PromoteOptions } from './command.js';

const keysOf = (changes: readonly Change[]) => someOf([...new Set(changes.map(({ key }) => key))], 6);

export async function runPromote(
  keys: string[],
  { all, file, from, before, dryRun, ...options }: PromoteOptions,
): Promise<number> {
  const scope = scopeFor(options);
  const hasKeys = keys.length > 0;
  if (all ? hasKeys : !hasKeys)
    throw new UserError(`Name the keys to promote, or give --all. \`${commandFor(scope, 'diff')}\` lists them.`);
  const comparison = await compareScope(scope);
  const selection = select(comparison, { keys, file, from, before });
  const promoted = selection.promote.map(({ change }) => change);
  if (before !== undefined && !promoted.some(({ target }) => target.type === 'hook'))
    throw new UserError('--before places a hook in its chain, and no hook is being promoted.');

  const problems = comparison.drifts.flatMap(({ problem }) => problem ?? []);
  const left = selection.skipped.map(
    ({ change, reason }) => `${displayPath(change.file)}: ${change.key} was not promoted: ${reason}.`,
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

  if (proposal.writes.length === 0) say('Nothing was promoted.');
  else if (!backup) say(`Nothing was written. Without --dry-run, this promotes ${count(promoted.length, 'change')}.`);
  else {
    if (selection.restore.length > 0)
      say(`Took ${keysOf(selection.restore)} from the baseline instead, since that was no edit to keep.`);
    say(`Promoted ${count(promoted.length, 'change')}. \`${commandFor(scope, `undo ${backup.id}`)}\` takes that back.`);
  }
  sayOverwritten(scope, overwrittenBackup);
  const isRefused = !all && left.length > 0 && promoted.length === 0;
  return isRefused || (all && problems.length > 0) ? EXIT.couldNotRun : EXIT.fine;
}
