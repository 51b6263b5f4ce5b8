import { CLIENTS } from '../../clients/index.js';
import { BLOCK, type Change, publicChange, WHOLE_FILE } from '../../model/change.js';
import { fileLabel } from '../../model/profile.js';
import type { Plan } from '../../plan/compile.js';
import { commandFor } from '../../store/scope.js';
import { displayPath } from '../../support/paths.js';
import { count, oneLine, printable, someOf } from '../../support/text.js';
import type { ClearResult } from './clear.js';
import type { SyncResult } from './sync.js';

const KEYS_NAMED = 4;
const VALUE_WIDTH = 60;

function nameOf({ key, target }: Change): string {
  if (target.type === 'entries') return 'hooks';
  return target.type === 'fault' ? `${key} (removed: ${target.message})` : key;
}

function describeFile(file: string, changes: readonly Change[], root: string): string {
  const path = fileLabel(file, { from: root, profile: changes[0]?.profile });
  if (changes.some(({ key }) => key === WHOLE_FILE || key === BLOCK)) return path;
  return `${someOf([...new Set(changes.map(nameOf))], KEYS_NAMED)} in ${path}`;
}

/** What a key or a set held before the change, and what it holds now. Secrets are masked. */
function describeValues(change: Change): string {
  const { baseline, live } = publicChange(change);
  const [was, now] = [live, baseline].map((value) =>
    value === undefined ? 'not set' : oneLine(JSON.stringify(value), VALUE_WIDTH),
  );
  if (change.target.type === 'key') return `${change.key} was ${was}, and is now ${now}.`;
  return change.kind === 'extra' ? `${was} was removed from ${change.key}.` : `${now} was added to ${change.key}.`;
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
    const values = applied.filter(({ target }) => target.type === 'key' || target.type === 'member');
    const sentences = [
      edited ? `hookctl reset ${what}.` : `hookctl applied the baseline to ${what}.`,
      ...values.slice(0, KEYS_NAMED).map(describeValues),
      values.length > KEYS_NAMED && `${count(values.length - KEYS_NAMED, 'more value')} changed.`,
      late.length > 0 &&
        `That holds for ${someOf(late, KEYS_NAMED)} from the next launch, because the client has read its settings already. \`hookctl run\` repairs them before it launches.`,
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
