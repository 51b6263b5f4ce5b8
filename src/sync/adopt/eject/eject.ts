import { existsSync } from 'node:fs';
import { namesRunScript } from '../../../clients/common/entry-text.js';
import { isUsersSkill } from '../../../clients/common/skill.js';
import { readBytes } from '../../../formats/read.js';
import type { DesiredOverrides } from '../../../model/desired.js';
import type { Scope } from '../../../model/plan.js';
import { isDispatcherEntry } from '../../../model/registration.js';
import type { Plan } from '../../../plan/compile.js';
import { appliedRecords, readFileStates } from '../../../store/applied.js';
import type { Backup } from '../../../store/backups.js';
import { EJECTED_CONF } from '../../../store/ejection.js';
import { withScopeLock } from '../../../store/lock.js';
import { originalsFile } from '../../../store/originals.js';
import { runConfPath } from '../../../store/scope.js';
import { linkTarget } from '../../../support/files.js';
import { writeFor } from '../../apply/sync.js';
import type { Drift } from '../../compare/drift.js';
import { inspect } from '../../compare/inspect.js';
import { inspectOverrides } from '../../compare/inspect-data.js';
import { type FileWrite, sameBytes, writeOrThrow } from '../../write/write.js';
import { lossesOf } from './losses.js';
import { plainFile } from './plain-file.js';
import { companionFiles, localEntryFiles, usesHookctl } from './remains.js';

export interface EjectResult {
  /** False when there was nothing of hookctl's to take out. */
  wasApplied: boolean;
  written: FileWrite[];
  /** What plain entries cannot do. */
  losses: string[];
  backup?: Backup;
}

/** Takes hookctl's entries out of a file that should have none, such as one that has left the baseline. */
function removeEntries(drift: Drift): FileWrite[] {
  return writeFor(
    drift,
    drift.changes.filter(({ target }) => target.type === 'entries' || target.type === 'direct'),
  );
}

const removal = (path: string): FileWrite => ({ path, before: readBytes(path), after: undefined, changes: [] });

const isAnothers = ({ desired: { path }, problem }: Drift) =>
  (problem && linkTarget(path)) || isUsersSkill(path, readBytes(path));

/** It goes first, so that no start undoes an eject that is under way. */
function mark(scope: Scope, drifts: readonly Drift[]): FileWrite[] {
  return drifts
    .filter((drift) => drift.desired.path === runConfPath(scope) && !isAnothers(drift))
    .map(({ desired }) => ({ ...removal(desired.path), after: Buffer.from(EJECTED_CONF), essential: true }));
}

const dispatches = ({ desired }: Drift) =>
  Number(desired.kind === 'data' && Boolean(desired.entries?.some(isDispatcherEntry)));

/** The dispatcher's entries outlast the fallback entries, and `run` both, so that at every step the hooks run somehow. */
async function planEject(plan: Plan, drifts: readonly Drift[]): Promise<FileWrite[]> {
  const [states, originals] = [readFileStates(plan.scope), originalsFile(plan.scope).load()];
  const writes: FileWrite[] = [];
  for (const drift of drifts.toSorted((a, b) => dispatches(a) - dispatches(b))) {
    const { desired } = drift;
    const { path, client } = desired;
    if (desired.kind === 'overrides')
      writes.push(...removeEntries(await inspectOverrides({ ...desired, entries: [] }, undefined)));
    if (desired.kind !== 'data' || !client) continue;
    if (!plan.files.includes(desired)) writes.push(...removeEntries(drift));
    else writes.push(await plainFile({ ...desired, client }, states.files[path], originals?.files[path]));
  }
  for (const drift of drifts.toReversed()) {
    const { kind, path } = drift.desired;
    if (kind === 'own' && path !== runConfPath(plan.scope) && !isAnothers(drift)) writes.push(removal(path));
  }
  return writes;
}

const recordsOf = (scope: Scope) => [...appliedRecords(scope), originalsFile(scope)];

/**
 * Finishes an eject that was made elsewhere and came by git, which takes neither this machine's files nor its records.
 * Undefined when there are none.
 */
export async function ejectLeftovers(scope: Scope): Promise<FileWrite[] | undefined> {
  const records = recordsOf(scope);
  const isLeftOver = () =>
    !usesHookctl(scope) &&
    (records.some(({ path }) => existsSync(path)) || localEntryFiles(scope).length + companionFiles(scope).length > 0);
  if (!isLeftOver()) return undefined;
  return withScopeLock(scope, async () => {
    if (!isLeftOver()) return undefined;
    for (const record of records) record.open();
    const written = companionFiles(scope).map(removal);
    for (const file of localEntryFiles(scope)) {
      const desired: DesiredOverrides = { kind: 'overrides', ...file, section: [], pins: [], entries: [] };
      written.push(...removeEntries(await inspectOverrides(desired, undefined)));
    }
    await writeOrThrow(scope, 'eject', written);
    for (const record of records) record.remove();
    return written;
  });
}

/** Leaves each hook as a plain entry, and removes hookctl's entries and generated files. The baseline stays. */
export function eject(plan: Plan): Promise<EjectResult> {
  const { scope } = plan;
  return withScopeLock(scope, async () => {
    const records = recordsOf(scope);
    // A record that must stay as it is stops the eject before anything changes.
    for (const record of records) record.open();
    const drifts = await inspect(plan);
    const isOurs = ({ desired, bytes }: Drift) =>
      desired.kind === 'own' ? bytes : desired.kind === 'data' && desired.client && namesRunScript(bytes);
    const wasApplied = drifts.some(isOurs);
    const written = [...mark(scope, drifts), ...(wasApplied ? await planEject(plan, drifts) : [])].filter(
      ({ before, after }) => !sameBytes(before, after),
    );
    const backup = await writeOrThrow(scope, 'eject', written);
    if (wasApplied) for (const record of records) record.remove();
    return { wasApplied, written, losses: wasApplied ? lossesOf(plan) : [], backup };
  });
}
