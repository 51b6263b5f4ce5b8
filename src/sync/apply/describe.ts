import { CLIENTS } from '../../clients/index.js';
import { BLOCK, type Change, WHOLE_FILE } from '../../model/change.js';
import { fileLabel } from '../../model/profile.js';
import type { Plan } from '../../plan/compile.js';
import { commandFor } from '../../store/scope.js';
import { displayPath } from '../../support/paths.js';
import { printable, someOf } from '../../support/text.js';
import type { ClearResult } from './clear.js';
import type { SyncResult } from './sync.js';

const KEYS_NAMED = 4;

function nameOf({ key, target }: Change): string {
  if (target.type === 'entries') return 'hooks';
  return target.type === 'fault' ? `${key} (removed: ${target.message})` : key;
}

function describeFile(file: string, changes: readonly Change[], root: string): string {
  const path = fileLabel(file, { from: root, profile: changes[0]?.profile });
  if (changes.some(({ key }) => key === WHOLE_FILE || key === BLOCK)) return path;
  return `${someOf([...new Set(changes.map(nameOf))], KEYS_NAMED)} in ${path}`;
}

/** The changes that a running session does not take up. */
function lateKeys(plan: Plan, changes: readonly Change[]): string[] {
  const late = changes.filter(({ file, key, kind, target }) => {
    const client = plan.files.find(({ path, kind: fileKind }) => path === file && fileKind !== 'own')?.client;
    return client && target.type !== 'fault' && !CLIENTS[client].reloads(key, kind === 'extra');
  });
  return [
    ...new Set(
      late.map((change) => (change.key === WHOLE_FILE ? displayPath(change.file, plan.scope.root) : nameOf(change))),
    ),
  ];
}

/** What a sync did and could not do, for the user of a running session. Empty when all was well. */
export function describeSync(
  plan: Plan,
  { applied, problems, backup, overwrittenBackup }: SyncResult,
  { beforeLaunch = false } = {},
): string[] {
  const { scope } = plan;
  const lines = problems.map((problem) => `hookctl: ${problem}`);
  if (applied.length > 0) {
    const files = [...new Set(applied.map(({ file }) => file))];
    const what = files
      .map((file) =>
        describeFile(
          file,
          applied.filter((change) => change.file === file),
          scope.root,
        ),
      )
      .join('; ');
    const late = beforeLaunch ? [] : lateKeys(plan, applied);
    const edited = applied.some(({ origin }) => origin === 'live');
    const sentences = [
      edited ? `hookctl reset ${what}.` : `hookctl applied the baseline to ${what}.`,
      late.length > 0 &&
        `That holds for ${someOf(late, KEYS_NAMED)} from the next launch; \`hookctl run\` applies before it.`,
      edited &&
        backup &&
        `\`${commandFor(scope, 'diff')}\` shows what was replaced, and \`${commandFor(scope, `undo ${backup.id}`)}\` puts it back.`,
      overwrittenBackup &&
        `Another program also dropped keys or hooks of your own: \`${commandFor(scope, `undo ${overwrittenBackup.id}`)}\` brings them back.`,
    ];
    lines.unshift(sentences.filter(Boolean).join(' '));
  }
  return lines.map(printable);
}

export function describeClear({ scope }: Plan, { folders, problems, backup }: ClearResult): string[] {
  const names = someOf(
    folders.map((folder) => displayPath(folder, scope.root)),
    KEYS_NAMED,
  );
  const done = backup ? [`hookctl cleared ${names}. \`${commandFor(scope, `undo ${backup.id}`)}\` puts it back.`] : [];
  return [...done, ...problems.map((problem) => `hookctl: ${problem}`)].map(printable);
}
