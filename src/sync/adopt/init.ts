import { findBaseline } from '../../baseline/find.js';
import { isCurrentFile } from '../../clients/profiles.js';
import { digestBytes, readBytes } from '../../formats/read.js';
import type { DesiredData } from '../../model/desired.js';
import type { Scope } from '../../model/plan.js';
import { loadPlan, type Plan } from '../../plan/compile.js';
import { appliedRecords, readFileStates } from '../../store/applied.js';
import { joinBackups } from '../../store/backups.js';
import { withScopeLock } from '../../store/lock.js';
import { type Originals, originalsFile } from '../../store/originals.js';
import { commandFor } from '../../store/scope.js';
import { UserError } from '../../support/errors.js';
import { pendingChanges } from '../apply/pending.js';
import { previewSync, type SyncResult, syncLocked } from '../apply/sync.js';
import { checkWritable, writeOrThrow } from '../write/write.js';
import type { Adoption } from './adoption.js';
import { extendBaseline } from './extend-baseline.js';
import { type InitRequest, newBaseline } from './new-baseline.js';
import { foldersToAdd, newProfiles } from './new-profiles.js';
import { refreshSchema } from './schema-file.js';

/** Reads the clients' files, and works out what `init` would write. */
export async function planAdoption(scope: Scope, request: InitRequest): Promise<Adoption> {
  const existing = findBaseline(scope);
  if (!existing) return newBaseline(scope, request);
  const plan = scope.kind === 'user' && request.template === undefined && !request.layers ? loadPlan(scope) : undefined;
  const folders = plan ? foldersToAdd(plan, request.clients) : [];
  if (plan && folders.length > 0) return newProfiles(plan, folders, request);
  if (request.layers || request.template !== undefined || request.clients?.length)
    return extendBaseline(scope, request);
  throw new UserError(
    `this baseline exists already. Add to it with --template, --extends or --client, or edit it and run: ${commandFor(scope, 'apply')}`,
    { file: existing },
  );
}

/** Each file that was imported from, with what it gave. */
function importedFiles(plan: Plan, { imports }: Adoption) {
  return plan.files
    .filter((file): file is DesiredData => file.kind === 'data' && isCurrentFile(file))
    .flatMap((file) =>
      imports.filter(({ client }) => client.id === file.client).map((imported) => ({ file, imported })),
    );
}

function draftPlan(scope: Scope, adoption: Adoption): Plan {
  const { draft, writes } = adoption;
  // A template's baseline may read the files that come with it.
  const templates = new Map(writes.map(({ path, after }) => [path, String(after)]));
  return loadPlan(scope, { draft, templates, enrols: !adoption.addsProfiles });
}

async function checkAllWritable(plan: Plan, { writes }: Adoption): Promise<void> {
  const configs = plan.files.filter((file) => file.client && file.kind !== 'overrides' && isCurrentFile(file));
  for (const { path } of [...writes, ...configs]) await checkWritable(plan.scope, path);
}

/** A template or a client is added without resetting the user's live edits, which wait for the next start. */
const modeOf = ({ added, addsProfiles }: Adoption) => (added && !addsProfiles ? 'edits' : 'all');

/** The changes that the live files would get. Writes nothing. */
export async function previewAdoption(scope: Scope, adoption: Adoption) {
  const plan = draftPlan(scope, adoption);
  await checkAllWritable(plan, adoption);
  const preview = await previewSync(plan, adoption.added ? readFileStates(scope) : { files: {} });
  return { plan, ...preview, changes: pendingChanges(preview, modeOf(adoption)) };
}

function recordOriginals(plan: Plan, adoption: Adoption): void {
  const originals: Originals = originalsFile(plan.scope).load() ?? { files: {} };
  for (const { file, imported } of importedFiles(plan, adoption)) {
    // Its record is from the profile that was imported first.
    if (file.isShared && originals.files[file.path]) continue;
    const after = readBytes(file.path);
    if (!after) continue;
    const found = imported.originals[file.path];
    originals.files[file.path] = {
      before: found && (found.value ?? {}),
      bytes: found?.bytes?.toString('base64'),
      digest: digestBytes(after),
    };
  }
  originalsFile(plan.scope).write(originals);
}

/** Writes the baseline, and applies it. */
export async function adopt(
  scope: Scope,
  adoption: Adoption,
): Promise<{ plan: Plan; synced: SyncResult; notes: string[] }> {
  const isNew = !adoption.added;
  await checkAllWritable(draftPlan(scope, adoption), adoption);
  return withScopeLock(scope, async () => {
    // An earlier baseline's last good texts must not be written into this one's files.
    const stale = isNew ? [...appliedRecords(scope), originalsFile(scope)] : [];
    for (const record of stale) record.open();
    const backup = await writeOrThrow(scope, 'init', adoption.writes);
    for (const record of stale) record.remove();
    const plan = loadPlan(scope);
    const notes = await refreshSchema(plan);
    const synced = await syncLocked(plan, { reason: 'init', mode: modeOf(adoption), currentProfileOnly: true });
    // One undo takes back the whole addition.
    if (!isNew) joinBackups(scope, backup, synced.backup);
    recordOriginals(plan, adoption);
    return { plan, synced, notes };
  });
}
