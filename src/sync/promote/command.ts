// The `promote` commands that notices name. Each must do what its notice says when it is pasted.

import type { Change } from '../../model/change.js';
import type { Plan } from '../../plan/compile.js';
import type { Backup } from '../../store/backups.js';
import { commandFor } from '../../store/scope.js';
import { groupBy, isObject, sameValue } from '../../support/json.js';
import { basename } from '../../support/path.js';
import { maskSecrets } from '../../support/secrets.js';
import { shellQuote } from '../../support/text.js';

const keyOf = ({ key, file, target }: Change) => shellQuote(target.type === 'text' ? basename(file) : key);

const promote = (changes: readonly Change[]) => `promote ${[...new Set(changes.map(keyOf))].join(' ')}`;

function fileOption({ files }: Plan, file: string): string {
  const isPlain = files.filter(({ path }) => basename(path) === basename(file)).length === 1;
  return ` --file ${shellQuote(isPlain ? basename(file) : file)}`;
}

/** A key alone may then also mean a value in another client's file. */
const hasSeveralFiles = ({ files }: Plan) => files.filter((file) => file.kind === 'data' && file.section).length > 1;

/** The arguments that make the baseline agree with what was withheld in one file. */
export function promoteWithheld(plan: Plan, changes: readonly Change[], file: string): string {
  const hasOverrides = plan.files.some(({ kind }) => kind === 'overrides');
  return promote(changes) + (hasSeveralFiles(plan) || hasOverrides ? fileOption(plan, file) : '');
}

/** Nobody is invited to put a secret into the baseline. From a map, `promote` leaves it out by itself. */
function isNewSecret({ target, live, kind }: Change): boolean {
  if (live === undefined || isObject(live) || !('path' in target) || kind !== 'extra') return false;
  return !sameValue(maskSecrets(live, target.path), live);
}

function isEdit(change: Change): boolean {
  const { origin, isLost, target, pinned } = change;
  if (origin !== 'live' || isLost || isNewSecret(change)) return false;
  return ['text', 'key', 'member', 'direct'].includes(target.type) || (target.type === 'hook' && !pinned);
}

/** The command line that keeps the edits in a file. A pin is left out, since it may be reset at any moment. */
export function promoteLive(plan: Plan, changes: readonly Change[], file: string): string | undefined {
  const edits = changes.filter((change) => isEdit(change) && !change.pinned);
  return edits.length > 0 ? commandFor(plan.scope, promoteWithheld(plan, edits, file)) : undefined;
}

/** The command line that keeps the edits which these changes replaced. It names every key, as `--all` passes some by. */
export function promoteReset(plan: Plan, applied: readonly Change[], backup: Backup): string | undefined {
  const edits = applied.filter(isEdit);
  const localFile = plan.files.find(({ kind }) => kind === 'overrides')?.path;
  const keysIn = (isLocal: boolean) =>
    edits.filter(({ file }) => (file === localFile) === isLocal).map(({ key }) => key);
  // Where a pin was edited in both files, the local file's value was the one in effect.
  const contested = keysIn(true).filter((key) => keysIn(false).includes(key));
  const from = hasSeveralFiles(plan) || contested.length > 0 ? ` --from ${backup.id}` : '';
  const commands = [...groupBy(edits, ({ key }) => contested.includes(key))].map(([isContested, some]) =>
    commandFor(plan.scope, promote(some) + from + (isContested && localFile ? fileOption(plan, localFile) : '')),
  );
  return commands.join(' && ') || undefined;
}
