import type { Scope } from '../../../model/plan.js';
import { fileLabel, type Profile, profileNameOf } from '../../../model/profile.js';
import { planInForce } from '../../../store/applied.js';
import { type Backup, backupIds, hasBackup, listBackups } from '../../../store/backups.js';
import { commandFor } from '../../../store/scope.js';
import { UserError } from '../../../support/errors.js';
import { printable, someOf } from '../../../support/text.js';
import { backupTime, describeReason, editsIn } from '../../../sync/undo/history.js';
import { undo } from '../../../sync/undo/undo.js';
import { EXIT, paint, print, say } from '../../output.js';
import { scopeFor, scopeWith, userHas } from '../../scope.js';
import type { UndoOptions } from './command.js';

const FILES_NAMED = 20;

/** A backup may name a profile that has since been removed from the baseline. */
function labeller(profiles: readonly Profile[], { files }: Backup): (path: string) => string {
  const recorded = new Map(files.map(({ path, changes }) => [path, changes.find(({ profile }) => profile)?.profile]));
  return (path) => fileLabel(path, { profile: profileNameOf(profiles, path) ?? recorded.get(path) });
}

const profilesIn = (scope: Scope) => planInForce(scope)?.profiles ?? [];

const hasBackups = (scope: Scope) => backupIds(scope).length > 0;

function contents(backup: Backup, label: (path: string) => string): string {
  const files = someOf(
    backup.files.map(({ path }) => label(path)),
    3,
  );
  const keys = [...new Set(editsIn(backup).map(({ key }) => key))];
  return printable(keys.length > 0 ? `${files} (reset ${someOf(keys, 4)})` : files);
}

function list(scope: Scope): number {
  const profiles = profilesIn(scope);
  const { backups, problems } = listBackups(scope);
  const reasonWidth = Math.max(...backups.map((backup) => describeReason(backup).length));
  for (const backup of backups) {
    const id = paint('bold', backup.id.padStart(backups[0]?.id.length ?? 0));
    print(
      `${id}  ${paint('dim', backupTime(backup))}  ${describeReason(backup).padEnd(reasonWidth)}  ${contents(backup, labeller(profiles, backup))}`,
    );
  }
  problems.forEach(say);
  if (backups.length + problems.length === 0) say('hookctl has replaced nothing here.');
  return EXIT.fine;
}

/** Without an id, nothing says that the user's files are meant, so they are left alone. */
async function scopeToUndo(id: string | undefined, options: UndoOptions): Promise<Scope> {
  if (id !== undefined) return scopeWith(options, (scope) => hasBackup(scope, id));
  const scope = await scopeFor(options);
  if (hasBackups(scope) || !(await userHas(scope, hasBackups))) return scope;
  throw new UserError(
    "There is nothing to undo: hookctl has replaced nothing in this project. `hookctl undo --list` shows the backups of the user's files.",
  );
}

export async function runUndo(id: string | undefined, options: UndoOptions): Promise<number> {
  if (options.list && id !== undefined) throw new UserError('Give an id or --list, not both.');
  if (options.list) return list(await scopeWith(options, hasBackups));

  const scope = await scopeToUndo(id, options);
  const profiles = profilesIn(scope);
  const { undone, files, overwritten, isTemporary, problems, notes = [], backup } = await undo(scope, id);
  const label = labeller(profiles, undone);
  const what = `backup ${undone.id} (${describeReason(undone)}, ${backupTime(undone)})`;
  if (files.length + notes.length === 0) say(`Nothing to do: the files are as ${what} has them.`);
  for (const { path, removed } of problems.length > 0 ? [] : files.slice(0, FILES_NAMED))
    say(`${removed ? 'Removed' : 'Put back'} ${label(path)}`);
  if (files.length > FILES_NAMED) say(`…and ${files.length - FILES_NAMED} more.`);
  [...problems, ...notes].forEach(say);
  if (!backup) return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
  if (overwritten.length > 0)
    say(`A later edit of ${someOf(overwritten.map(label), 3)} was overwritten. That edit is in backup ${backup.id}.`);
  say(`Undid ${what}. \`${commandFor(scope, `undo ${backup.id}`)}\` undoes this.`);
  if (isTemporary)
    say(
      undone.moved
        ? 'The next fresh start clears it again.'
        : `What was put back stays until the next session start or apply. To keep a value: ${commandFor(scope, 'promote KEY')}`,
    );
  return problems.length > 0 ? EXIT.couldNotRun : EXIT.fine;
}
