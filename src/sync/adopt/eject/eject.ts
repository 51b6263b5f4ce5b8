import { join } from 'node:path';
import { namesRunScript } from '../../../clients/common/entry-text.js';
import { CLIENTS } from '../../../clients/index.js';
import { readBytes } from '../../../formats/read.js';
import type { DesiredOverrides } from '../../../model/desired.js';
import type { Scope } from '../../../model/plan.js';
import { isDispatcherEntry } from '../../../model/registration.js';
import type { Plan } from '../../../plan/compile.js';
import type { Backup } from '../../../store/backups.js';
import { ejectionFile } from '../../../store/ejection.js';
import { fileStatesFile, readFileStates } from '../../../store/file-states.js';
import { withScopeLock } from '../../../store/lock.js';
import { appliedRecords } from '../../../store/marks.js';
import { originalsFile } from '../../../store/originals.js';
import { isFile, linkTarget } from '../../../support/files.js';
import { writeFor } from '../../apply/sync.js';
import type { Drift } from '../../compare/drift.js';
import { inspect } from '../../compare/inspect.js';
import { inspectOverrides } from '../../compare/inspect-data.js';
import { checkWritable, type FileWrite, sameBytes, writeOrThrow } from '../../write/write.js';
import { lossesOf } from './losses.js';
import { plainFile } from './plain-file.js';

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
  for (const { desired, problem } of drifts.toReversed()) {
    const { kind, path } = desired;
    const isAnothers = problem && linkTarget(path);
    if (kind === 'own' && !isAnothers) writes.push({ path, before: readBytes(path), after: undefined, changes: [] });
  }
  return writes.filter(({ before, after }) => !sameBytes(before, after));
}

const recordsOf = (scope: Scope) => [
  ...appliedRecords(scope),
  fileStatesFile(scope),
  originalsFile(scope),
  ejectionFile(scope),
];

const hasEntries = (path: string) => namesRunScript(readBytes(path));

/** Whether a project's shared files are as an eject leaves them, whatever this machine's records say. */
export function isEjected(scope: Scope): boolean {
  return (
    scope.kind === 'project' &&
    ![join(scope.folder, 'run'), ejectionFile(scope).path].some(isFile) &&
    !Object.values(CLIENTS).some((client) => hasEntries(client.files(scope).hooks.path))
  );
}

/**
 * Finishes an eject that was made elsewhere and came by git, which takes neither the local entries nor this machine's
 * records. It needs no baseline. Undefined when the project is not in that state.
 */
export async function ejectLeftovers(scope: Scope): Promise<FileWrite[] | undefined> {
  const files = Object.values(CLIENTS).map((client) => ({ client: client.id, ...client.files(scope) }));
  const isLeftOver = () => isEjected(scope) && files.some(({ overrides }) => overrides && hasEntries(overrides.path));
  if (!isLeftOver()) return undefined;
  return withScopeLock(scope, async () => {
    if (!isLeftOver()) return undefined;
    const records = recordsOf(scope);
    for (const record of records) record.open();
    const written: FileWrite[] = [];
    for (const { client, overrides } of files) {
      if (!overrides) continue;
      const desired: DesiredOverrides = { kind: 'overrides', client, ...overrides, section: [], pins: [], entries: [] };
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
    const marker = ejectionFile(scope);
    const records = recordsOf(scope);
    // A record that must stay as it is stops the eject before anything changes.
    for (const record of records) record.open();
    const interrupted = marker.load();
    const drifts = await inspect(plan);
    const isOurs = ({ desired, bytes }: Drift) =>
      desired.kind === 'own' ? bytes : desired.kind === 'data' && desired.client && namesRunScript(bytes);
    if (!interrupted && !drifts.some(isOurs)) return { wasApplied: false, written: [], losses: [] };

    const written = await planEject(plan, drifts);
    for (const { path } of written) await checkWritable(scope, path);
    marker.write({});
    const backup = await writeOrThrow(scope, 'eject', written);
    for (const record of records) record.remove();
    return { wasApplied: true, written, losses: lossesOf(plan), backup };
  });
}
