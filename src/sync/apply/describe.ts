import { CLIENTS } from '../../clients/index.js';
import { BLOCK, type Change, publicChange, WHOLE_FILE } from '../../model/change.js';
import type { Scope } from '../../model/plan.js';
import { fileLabel } from '../../model/profile.js';
import { readFallback } from '../../model/registration.js';
import { revisionOf } from '../../model/run-marks.js';
import type { Plan } from '../../plan/compile.js';
import { liveEntries } from '../../plan/hook-entries.js';
import type { Backup } from '../../store/backups.js';
import { isEjected } from '../../store/ejection.js';
import { commandFor } from '../../store/scope.js';
import { formatDotted } from '../../support/dotted.js';
import { groupBy } from '../../support/json.js';
import { join } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { count, oneLine, printable, someOf } from '../../support/text.js';
import { promoteReset, promoteWithheld } from '../promote/command.js';
import { isProtection } from '../protection.js';
import type { ClearResult } from './clear.js';
import { loosens, removesGuard } from './loosening.js';
import type { SyncResult } from './sync.js';

const KEYS_NAMED = 4;
const VALUE_WIDTH = 60;

function nameOf({ key, target }: Change): string {
  if (target.type === 'entries') return 'hooks';
  return target.type === 'fault' ? `${key} (removed: ${target.message})` : key;
}

export function describeFile(file: string, changes: readonly Change[], root: string): string {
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
  if (change.target.type === 'key' && change.target.outranks)
    return `${change.key} was ${was}, which overrode the pin ${formatDotted(change.target.outranks)}, and is now ${now}.`;
  if (change.target.type === 'key') return `${change.key} was ${was}, and is now ${now}.`;
  return change.kind === 'extra' ? `${was} was removed from ${change.key}.` : `${now} was added to ${change.key}.`;
}

function valueLines(changes: readonly Change[]): string[] {
  const values = changes.filter(({ target }) => target.type === 'key' || target.type === 'member');
  const more = values.length > KEYS_NAMED ? [`${count(values.length - KEYS_NAMED, 'more value')} changed.`] : [];
  return [...values.slice(0, KEYS_NAMED).map(describeValues), ...more];
}

/** What was wrong with a settings file that had to be written anew. */
function damageLines({ files, scope }: Plan, changes: readonly Change[]): string[] {
  return changes
    .filter(
      ({ file, key, live }) =>
        key === WHOLE_FILE && live && files.some((each) => each.path === file && each.kind === 'data'),
    )
    .map(({ file, live }) => `${displayPath(file, scope.root)} was unusable: ${String(live).replace(/\.?$/, '.')}`);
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

const isProtecting = (change: Change, files: Plan['files']) =>
  isProtection(
    change,
    files.find(({ path }) => path === change.file),
  );

/** Said when a baseline that was in use first gets its rules. The rule for `run` is among them only then. */
function protectionNotice({ scope, files }: Plan, applied: readonly Change[]): string[] {
  const isNew = applied.some(({ file, kind }) => file === join(scope.folder, 'run') && kind === 'missing');
  const isFirst = (change: Change) =>
    change.origin === 'baseline' && isProtecting(change, files) && String(change.baseline).endsWith('/run');
  if (isNew || !applied.some(isFirst)) return [];
  return [
    `The agent must now ask before it edits the baseline or hookctl's files. "protect: false" in the baseline ends that.`,
  ];
}

function exposureNotice(change: Change): string[] {
  if (!change.exposes) return [];
  const place = JSON.stringify(publicChange(change).baseline) ?? 'the default';
  return [
    `The credential ${someOf(change.exposes, KEYS_NAMED)} can now be sent to ${place}, which ${change.key} names.`,
  ];
}

/** Whether these changes replace the files that an earlier release generated. */
export function replacesEarlierRelease({ folder }: Scope, changes: readonly Change[]): boolean {
  const script = changes.find(({ file }) => file === join(folder, 'run'));
  // Every release's script has said that hookctl generated it.
  const [old, now] = [String(script?.live), String(script?.baseline)];
  return /generated by hookctl/i.test(old) && revisionOf(old) < revisionOf(now);
}

/** What the user has to do after these changes were written, in whole sentences. */
export function followUps(plan: Plan, applied: readonly Change[]): string[] {
  const { scope, files } = plan;
  const isUpgrade = replacesEarlierRelease(scope, applied);
  const isEntry = ({ target }: Change) => target.type === 'entries' || target.type === 'direct';
  const unapproved = files.flatMap((desired) => {
    const client = desired.client && CLIENTS[desired.client];
    if (desired.kind !== 'data' || !client?.isApproved) return [];
    const events = applied
      .filter((change) => change.file === desired.path && isEntry(change))
      .map(({ key }) => key.split('.')[1]);
    const live = (events.length > 0 ? liveEntries(client, desired) : []).filter(({ event }) => events.includes(event));
    const waiting = live.filter((entry) => !client.isApproved?.(desired.path, entry));
    if (waiting.length === 0) return [];
    // A fallback entry has no work while its chain is approved.
    const off = [...new Set(waiting.flatMap((entry) => (readFallback(entry) ? [] : entry.event)))];
    const cost = off.length > 0 ? ` Until then, hooks on ${someOf(off, KEYS_NAMED)} do not run.` : '';
    return `${client.title} runs a new or changed entry only after you approve it with /hooks.${cost}`;
  });
  return [
    ...(isUpgrade
      ? [
          `hookctl replaced the files that an earlier release had generated. ${scope.kind === 'project' ? 'Please' : 'If they are in a repository,'} commit these files.`,
        ]
      : []),
    ...protectionNotice(plan, applied),
    ...applied.flatMap(exposureNotice),
    ...(isEjected(scope)
      ? [`The baseline has been ejected, and has no effect until \`${commandFor(scope, 'apply')}\`.`]
      : []),
    ...new Set(unapproved),
  ];
}

const clientOf = ({ files }: Plan, { file }: Change) => files.find(({ path }) => path === file)?.client;

function describeReset(
  plan: Plan,
  applied: readonly Change[],
  backup: Backup | undefined,
  beforeLaunch: boolean,
): string[] {
  const { scope } = plan;
  const what = [...groupBy(applied, ({ file }) => file)]
    .map(([file, changes]) => describeFile(file, changes, scope.root))
    .join('; ');
  const late = beforeLaunch ? [] : lateKeys(plan, applied);
  const edited = applied.some(({ origin }) => origin === 'live');
  const promote =
    backup &&
    promoteReset(
      plan,
      applied.filter((change) => !isProtecting(change, plan.files)),
      backup,
    );
  return [
    edited ? `hookctl reset ${what}.` : `hookctl applied the baseline to ${what}.`,
    late.length > 0 &&
      `That holds for ${someOf(late, KEYS_NAMED)} from the next launch, because the client has read its settings already. \`hookctl run\` repairs them before it launches.`,
    promote && `\`${promote}\` keeps your edit.`,
    edited &&
      backup &&
      `\`${commandFor(scope, 'diff')}\` shows what was replaced, and \`${commandFor(scope, `undo ${backup.id}`)}\` puts it back until the next start.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** Each is a sentence. They come first, so that no count of further changes can hide them. */
export function warningsOf(plan: Plan, { applied, guards }: SyncResult): string[] {
  const looser = applied.filter((change) => loosens(change, clientOf(plan, change)));
  const removed = applied.filter((change) => removesGuard(change, clientOf(plan, change)));
  const quoted = (ids: readonly string[] = []) => ids.map((id) => `"${id}"`);
  const about = (verb: string, names: readonly string[]) =>
    names.length > 0 ? [`This ${verb} the ${names.length > 1 ? 'guards' : 'guard'} ${someOf(names, KEYS_NAMED)}.`] : [];
  return [
    ...(looser.length > 0 ? [`This makes permissions looser: ${valueLines(looser).join(' ')}`] : []),
    ...about('removes', [...quoted(guards?.removed), ...removed.map(({ key }) => key)]),
    ...about('changes', quoted(guards?.changed)),
  ];
}

/** How the user can go on from the changes of one file that are withheld for one reason. */
function wayOn(plan: Plan, first: Change, alike: readonly Change[]): string {
  const { scope } = plan;
  const [apply, promote] = ['apply', promoteWithheld(plan, alike, first.file)].map(
    (each) => `\`${commandFor(scope, each)}\``,
  );
  if (!first.connections) return `Put the script back, or take it out of the baseline with ${promote}.`;
  if (alike.some(({ exposes }) => exposes)) return `If that is right, run \`${commandFor(scope, 'apply --force')}\`.`;
  const client = clientOf(plan, first);
  const local = client && CLIENTS[client].files(scope).overrides;
  if (local && alike.every(({ origin, kind }) => origin === 'baseline' && kind !== 'extra'))
    return `Put your own endpoint, or the credential for the baseline's, into ${displayPath(local.path, scope.root)}, and run ${apply}.`;
  return `To keep this connection, run ${promote}. To go back, put both halves back yourself.`;
}

/** A sentence or two for each reason. */
export function describeWithheld(plan: Plan, withheld: readonly Change[] = []): string[] {
  return [...groupBy(withheld, ({ file, withheld: why }) => `${file} ${why}`).values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const what = describeFile(first.file, alike, plan.scope.root);
    return `hookctl left ${what} as it is, because ${first.withheld}. ${wayOn(plan, first, alike)}`;
  });
}

/** What a sync did and could not do, for the user of a running session. Empty when all was well. */
export function describeSync(plan: Plan, result: SyncResult, { beforeLaunch = false } = {}): string[] {
  const { scope } = plan;
  const { applied, problems, backup, overwrittenBackup, withheld } = result;
  const own = applied.filter(({ isRescue }) => !isRescue);
  const rescued = applied.filter(({ isRescue }) => isRescue);
  const sentences = [
    ...(own.length > 0 ? describeReset(plan, own, backup, beforeLaunch) : []),
    rescued.length > 0 &&
      `Another program overwrote the file, so hookctl also brought back ${someOf([...new Set(rescued.map(({ key }) => key))], KEYS_NAMED)}.`,
    overwrittenBackup &&
      `Another program also dropped keys or hooks of your own: \`${commandFor(scope, `undo ${overwrittenBackup.id}`)}\` brings them back.`,
    ...followUps(plan, applied),
  ].filter(Boolean);
  const warnings = warningsOf(plan, result);
  const isLooser = (change: Change) => loosens(change, clientOf(plan, change));
  const details = [
    ...warnings,
    ...damageLines(plan, own),
    ...valueLines(own.filter((change) => !isLooser(change) && !isProtecting(change, plan.files))),
  ];
  return [
    ...(applied.length > 0
      ? [[sentences.join(' '), ...details].join('\n  ')]
      : warnings.map((line) => `hookctl applied the baseline. ${line}`)),
    ...describeWithheld(plan, withheld),
    ...problems.map((problem) => `hookctl: ${problem}`),
  ].map(printable);
}

export function describeClear({ scope }: Plan, { folders, problems, backup }: ClearResult): string[] {
  const names = someOf(
    folders.map((folder) => displayPath(folder, scope.root)),
    KEYS_NAMED,
  );
  const done = backup ? [`hookctl cleared ${names}. \`${commandFor(scope, `undo ${backup.id}`)}\` puts it back.`] : [];
  return [...done, ...problems.map((problem) => `hookctl: ${problem}`)].map(printable);
}
