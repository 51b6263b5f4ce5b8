import { CLIENTS } from '../../clients/index.js';
import { type Change, isLocalRule } from '../../model/change.js';
import { requireBackup } from '../../store/backups.js';
import { isEjected } from '../../store/ejection.js';
import { commandFor } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { groupBy, sameValue, startsWithPath } from '../../support/json.js';
import { basename, resolve } from '../../support/path.js';
import { displayPath } from '../../support/paths.js';
import { nearest } from '../../support/suggest.js';
import { isInstalled } from '../adopt/installed.js';
import type { Comparison } from '../compare/comparison.js';
import type { Drift } from '../compare/drift.js';
import { serverNeeding, serverOf } from '../mcp-servers.js';
import { isProtection } from '../protection.js';
import { editsIn, isInBaseline, listResets, type Reset } from '../undo/history.js';
import { driftOf, looksSecret, type Promoted, strategyFor } from './promote.js';
import { secretsWithin, withoutSecrets } from './secret-parts.js';

// From the words of `hookctl promote` to the changes that they mean.

export interface Selection {
  promote: Promoted[];
  restore: Change[];
  /** What was meant but is left as it is, and why. */
  skipped: { change: Change; reason: string }[];
  /** The backups that promoted values were found in. */
  sources: Map<Change, Reset>;
}

export interface PromoteRequest {
  /** Empty means all. */
  keys: readonly string[];
  file?: string;
  profile?: string;
  /** A backup to take the values from, instead of the live files. */
  from?: string;
  before?: string;
}

function isFile({ file }: Change, name: string, root: string): boolean {
  return [resolve(name), resolve(root, name)].includes(file) || name === basename(file);
}

/** A set's member by its own text. */
const isSpeltOut = ({ target, live, baseline }: Change, key: string) =>
  target.type === 'member' && (live ?? baseline) === key;

/** A key itself, a hook by its id, or a text file by its name. */
function isNamed(change: Change, key: string, root: string): boolean {
  const { type } = change.target;
  if (type === 'text' && isFile(change, key, root)) return true;
  return change.key === key || ((type === 'hook' || type === 'direct') && change.key.endsWith(`.${key}`));
}

const namesSecretIn = (change: Change, key: string) =>
  key.startsWith(`${change.key}.`) && secretsWithin(change).some((secret) => secret.key === key);

const driftsByChange = new WeakMap<Comparison, Map<Change, Drift>>();

/** The file's comparison that a change is part of. One from a backup is part of none. */
function driftWith(change: Change, comparison: Comparison): Drift | undefined {
  const index =
    driftsByChange.get(comparison) ??
    new Map(comparison.drifts.flatMap((drift) => drift.changes.map((each) => [each, drift] as const)));
  driftsByChange.set(comparison, index);
  return index.get(change);
}

function isSelfWritten({ target }: Change, drift: Drift | undefined): boolean {
  const paths = drift?.desired.client ? CLIENTS[drift.desired.client].selfWritten : [];
  return 'path' in target && paths.some((path) => startsWithPath(target.path, path.split('.')));
}

const secretCaution = (way: string) => `it seems to hold a secret. To promote it all the same, ${way}`;

function ownCaution(change: Change, comparison: Comparison): string | undefined {
  const { target, file, kind } = change;
  const drift = driftWith(change, comparison);
  const name = target.type === 'member' ? 'give its text' : 'name its key';
  if (looksSecret(change)) return secretCaution(name);
  if (comparison.ignored.includes(file) && kind !== 'missing')
    return `git ignores its file, and the baseline is committed. To share it, ${name}`;
  if (kind === 'extra' && isSelfWritten(change, drift))
    return `the client writes it itself. To hold it all the same, ${name}`;
  if (target.type === 'hook' && isInstalled(target.entry, file, comparison.plan.scope.root))
    return `another tool installed it, and must be able to remove it. To take it over, ${name}`;
  if (change.withheld && change.origin === 'baseline')
    return `the baseline has changed, and ${change.withheld}. To take that back, name its key`;
  if (change.bothMoved) return 'the baseline has changed too. To overwrite that, name its key';
  // Damage comes first among a file's changes.
  if (drift?.changes[0]?.target.type === 'file') return 'the file is damaged or gone';
  return undefined;
}

const pathOf = ({ target }: Change) => (target.type === 'key' ? target.path : []);

/** Why a change that the user did not name must not be promoted along with others. */
export function caution(change: Change, comparison: Comparison): string | undefined {
  const own = ownCaution(change, comparison);
  const server = serverOf(pathOf(change));
  if (own || !server) return own;
  const needed = driftWith(change, comparison)?.changes.find(
    (other) => other.kind === 'extra' && serverNeeding(pathOf(other)) === server && ownCaution(other, comparison),
  );
  return needed && `the server would not start in a clone without ${needed.key}. To share both, name their keys`;
}

/** What is not the user's edit, so that the baseline should win it even under `--all`. */
export function isNoEdit(change: Change, comparison: Comparison): boolean {
  const drift = driftWith(change, comparison);
  const { origin, target, pinned, isLost, withheld } = change;
  if (!drift || withheld) return false;
  const isOurs = drift.desired.kind === 'own' || target.type === 'entries' || (target.type === 'hook' && pinned);
  return origin === 'baseline' || isOurs || isProtection(change, drift.desired) || Boolean(isLost);
}

function resetsToSearch(comparison: Comparison, from: string | undefined): Reset[] {
  const { scope } = comparison.plan;
  if (from === undefined) return listResets(comparison);
  const backup = requireBackup(scope, from);
  return [{ backup, changes: editsIn(backup) }];
}

/** The scope has no change under a key, so another scope may be asked. */
export class NoSuchKey extends UserError {}

function noSuchKey(key: string, candidates: readonly Change[], { plan, localProblems }: Comparison): UserError {
  const near = nearest(key, new Set(candidates.map((change) => change.key)));
  const hint = near ? `Did you mean "${near}"?` : `\`${commandFor(plan.scope, 'diff')}\` lists what does.`;
  const message = `"${key}" does not differ from the baseline, and was not reset lately. ${hint}`;
  return new NoSuchKey([message, ...localProblems].join('\n'));
}

/** Two files can give one key of the baseline different values, as a local file does with a pin. */
function checkOneFile(key: string, changes: readonly Change[], comparison: Comparison): void {
  // Edits of what the baseline names each have their own place in it. Other values are taken from one file only.
  const areEdits = changes.every(({ kept }) => !kept);
  const sectionOf = (change: Change) => {
    const desired = driftOf(comparison, change)?.desired;
    return areEdits && desired && 'section' in desired ? desired.section : undefined;
  };
  const places = groupBy(
    changes.filter(({ target }) => target.type !== 'member'),
    (change) => `${change.profile} ${sectionOf(change)} ${change.key}`,
  );
  const rivals = ([first, ...others]: Change[]) =>
    others.find(({ file, live }) => file !== first?.file && !sameValue(live, first?.live));
  const group = [...places.values()].find(rivals) ?? [];
  const [first, competing] = [group[0], rivals(group)];
  if (first && competing)
    throw new UserError(
      `"${key}" differs in ${displayPath(first.file)} and in ${displayPath(competing.file)}. Choose one with --file.`,
    );
}

export function select(comparison: Comparison, { keys, file, profile, from, before }: PromoteRequest): Selection {
  const { root } = comparison.plan.scope;
  const inFile = (change: Change) =>
    (file === undefined || isFile(change, file, root)) && (profile === undefined || change.profile === profile);
  const live = from === undefined ? comparison.drifts.flatMap(({ changes }) => changes).filter(inFile) : [];
  const resets = (keys.length > 0 || from !== undefined ? resetsToSearch(comparison, from) : []).map((reset) => ({
    ...reset,
    changes: reset.changes.filter((change) => inFile(change) && !isInBaseline(comparison, change)),
  }));
  const meant = new Map<Change, 'named' | 'swept'>();
  if (keys.length === 0) for (const change of resets[0]?.changes ?? live) meant.set(change, 'swept');
  for (const key of keys) {
    const matches = (change: Change) =>
      isSpeltOut(change, key) ||
      isNamed(change, key, root) ||
      namesSecretIn(change, key) ||
      (change.key.startsWith(`${key}.`) && !isLocalRule(change));
    const present = from === undefined ? [...live, ...comparison.localRules.filter(inFile)] : [];
    // What an overwrite dropped must not hide the edit before it.
    const edits = present.filter(({ isLost, withheld }) => !isLost || withheld);
    const found = [edits, ...resets.map(({ changes }) => changes), present].find((changes) => changes.some(matches));
    if (!found) throw noSuchKey(key, [...present, ...resets.flatMap(({ changes }) => changes)], comparison);
    checkOneFile(key, found.filter(matches), comparison);
    for (const change of found.filter(matches)) {
      // A set's key stands for all its members, so it singles out only those that the user has edited in that set.
      const isOwnEdit =
        change.target.type !== 'member' || (change.origin === 'live' && !isLocalRule(change) && !looksSecret(change));
      const isSingledOut =
        isSpeltOut(change, key) || namesSecretIn(change, key) || (isNamed(change, key, root) && isOwnEdit);
      if (meant.get(change) !== 'named') meant.set(change, isSingledOut ? 'named' : 'swept');
    }
  }

  const sources = new Map(
    resets.toReversed().flatMap((reset) => reset.changes.map((change) => [change, reset] as const)),
  );
  const selection: Selection = { promote: [], restore: [], skipped: [], sources: new Map() };
  for (const [whole, how] of meant) {
    const secrets = how === 'named' ? secretsWithin(whole).filter(({ key }) => !keys.includes(key)) : [];
    const change = withoutSecrets(whole, secrets);
    for (const secret of secrets) selection.skipped.push({ change: secret, reason: secretCaution('name its key') });
    if (secrets.length > 0 && sameValue(change.live, change.baseline)) continue;
    const strategy = strategyFor(comparison, change);
    const reason = 'reason' in strategy ? strategy.reason : how === 'swept' ? caution(change, comparison) : undefined;
    if (how === 'swept' && isNoEdit(change, comparison)) selection.restore.push(change);
    else if (reason) selection.skipped.push({ change, reason });
    else selection.promote.push({ change, before });
    const source = sources.get(whole);
    if (source) selection.sources.set(change, source);
  }
  return isEjected(comparison.plan.scope) ? { ...selection, restore: [] } : selection;
}
