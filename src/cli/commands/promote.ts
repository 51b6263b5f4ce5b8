import { commandFor } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { displayPath } from '../../support/paths.js';
import { count, someOf } from '../../support/text.js';
import type { Change } from '../../sync/change.js';
import { select } from '../../sync/choose.js';
import { describeReason, localTime } from '../../sync/history.js';
import { looksSecret } from '../../sync/promote.js';
import { commit, propose, takeSurvey } from '../../sync/settle.js';
import { printWrites, sayRescued } from '../changes.js';
import { EXIT, say } from '../output.js';
import { type CommonOptions, scopeFor } from '../scope.js';

interface PromoteOptions extends CommonOptions {
  all?: boolean;
  file?: string;
  from?: string;
  before?: string;
  dryRun?: boolean;
}

const keysOf = (changes: readonly Change[]) => someOf([...new Set(changes.map(({ key }) => key))], 6);

export function promote(keys: string[], { all, file, from, before, dryRun, ...options }: PromoteOptions): number {
  const scope = scopeFor(options);
  if (Boolean(all) === keys.length > 0)
    throw new UserError(`Name the keys to promote, or give --all. \`${commandFor(scope, 'diff')}\` lists them.`);
  const survey = takeSurvey(scope);
  const selection = select(survey, { keys, file, from, before });
  const promoted = selection.promote.map(({ change }) => change);
  if (before !== undefined && !promoted.some(({ target }) => target.type === 'hook'))
    throw new UserError('--before places a hook in its chain, and no hook is being promoted.');

  const problems = survey.drifts.flatMap(({ problem }) => problem ?? []);
  const left = selection.skipped.map(
    ({ change, reason }) => `${displayPath(change.file)}: ${change.key} was not promoted: ${reason}.`,
  );
  const proposal = propose(survey, selection);
  const { backup, rescued } = dryRun || proposal.writes.length === 0 ? {} : commit(proposal, 'promote');
  printWrites(proposal.writes);
  for (const line of new Set([...problems, ...left])) say(line);
  for (const source of new Set(promoted.flatMap((change) => selection.sources.get(change) ?? []))) {
    const found = promoted.filter((change) => selection.sources.get(change) === source);
    say(
      `Found ${keysOf(found)} in backup ${source.backup.id} (${describeReason(source.backup)}, ${localTime(source.backup)}).`,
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
  sayRescued(scope, rescued);
  const isRefused = !all && left.length > 0 && promoted.length === 0;
  return isRefused || (all && problems.length > 0) ? EXIT.couldNotRun : EXIT.fine;
}
