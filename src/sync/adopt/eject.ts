import { join } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { inProfile } from '../../clients/profiles.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { FORMATS } from '../../formats/format.js';
import { readLive } from '../../formats/live-file.js';
import { digestBytes, encodeLike, readBytes } from '../../formats/read.js';
import type { DesiredData, DesiredOverrides } from '../../model/desired.js';
import { allSteps, batchesOf, chained, type Scope } from '../../model/plan.js';
import { turnsOff } from '../../model/plugins.js';
import { entryKey, type Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { hasSubfolders } from '../../plan/subfolders.js';
import type { Backup } from '../../store/backups.js';
import { ejectionFile } from '../../store/ejection.js';
import { fileStatesFile, readFileStates } from '../../store/file-states.js';
import { forgetIntact } from '../../store/intact-settings.js';
import { withScopeLock } from '../../store/lock.js';
import { appliedRecords } from '../../store/marks.js';
import { type Originals, originalsFile } from '../../store/originals.js';
import { projectScope } from '../../store/scope.js';
import { isFile, linkTarget } from '../../support/files.js';
import { isObject, type JsonObject, sameValue, valueAt, withValue } from '../../support/json.js';
import { displayPath } from '../../support/paths.js';
import { linkedWorktrees } from '../../support/repository.js';
import { writeFor } from '../apply/sync.js';
import { ownership } from '../compare/compare-hooks.js';
import type { Drift } from '../compare/drift.js';
import { inspect } from '../compare/inspect.js';
import { inspectOverrides } from '../compare/inspect-data.js';
import { checkWritable, type FileWrite, sameBytes, writeOrThrow } from '../write/write.js';
import { plainEntries } from './plain-entries.js';

export interface EjectResult {
  /** False when there was nothing of hookctl's to take out. */
  wasApplied: boolean;
  written: FileWrite[];
  /** What plain entries cannot do. */
  losses: string[];
  backup?: Backup;
}

const eventsIn = (root: JsonObject | undefined) => Object.keys(isObject(root?.hooks) ? root.hooks : {});

function ejectedValue(
  desired: DesiredData,
  live: JsonObject,
  plan: Plan,
  originals: Originals | undefined,
): JsonObject {
  const { client, path } = desired;
  if (!client) return live;
  const last = readFileStates(plan.scope).files[path]?.applied;
  const { hookFile } = CLIENTS[client];
  const isOurs = ownership(desired, last?.kind === 'data' ? last : undefined);
  const stripped = (root: JsonObject) =>
    eventsIn(root).reduce((value, event) => hookFile.replace(value, event, isOurs), root);
  const plain = plainEntries(plan, desired);
  const isHome = path === inProfile(desired.profile, () => CLIENTS[client].files(plan.scope).hooks.path);
  const original = originals?.files[path];

  let value = stripped(live);
  const present = new Set(hookFile.read(value).map(entryKey));
  for (const event of new Set([...eventsIn(original?.before), ...plain.map((entry) => entry.event)])) {
    const on = (entries: readonly Registration[] = []) => entries.filter((entry) => entry.event === event);
    const at = ['hooks', event];
    const isAsImported =
      original &&
      sameValue(on(plain), on(original.plain ?? originals?.plain[client])) &&
      sameValue(valueAt(value, at), valueAt(stripped(original.after), at));
    // An event that nobody has changed since init goes back to how the user wrote it, in whichever file that was.
    if (isAsImported) value = withValue(value, at, valueAt(original.before, at));
    else if (isHome)
      value = hookFile.append(
        value,
        event,
        on(plain).filter((entry) => !present.has(entryKey(entry))),
      );
  }
  const wasThere =
    hookFile.read(live).length === 0 || sameValue(original?.before?.hooks, {}) || sameValue(value, hookFile.frame);
  return sameValue(value.hooks, {}) && !wasThere ? withValue(value, ['hooks'], undefined) : value;
}

async function ejectFile(desired: DesiredData, plan: Plan, originals: Originals | undefined): Promise<FileWrite> {
  const { path, format } = desired;
  const live = await readLive(path, format);
  if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
  const sound = live.state === 'sound' ? live : { value: {}, text: '' };
  const value = ejectedValue(desired, sound.value, plan, originals);
  const original = originals?.files[path];
  const write = (after: Buffer | undefined) => ({ path, before: live.bytes, after, changes: [], essential: true });
  const isBareFrame =
    desired.client && desired.entries?.length && sameValue(value, CLIENTS[desired.client].hookFile.frame);
  if (!original?.before && (isBareFrame || (original && sameValue(value, {})))) return write(undefined);
  const isUnchanged = original?.digest === digestBytes(live.bytes) && sameValue(value, original.before);
  if (isUnchanged && original.bytes !== undefined) return write(Buffer.from(original.bytes, 'base64'));
  return write(
    sameValue(value, sound.value) ? live.bytes : encodeLike(live.bytes, FORMATS[format].patch(sound.text, value)),
  );
}

/** Takes hookctl's entries out of a file that should have none, such as one that has left the baseline. */
function removeEntries(drift: Drift): FileWrite[] {
  return writeFor(
    drift,
    drift.changes.filter(({ target }) => target.type === 'entries'),
  );
}

/** The clients' files come first and the `run` script last, so that at every step the hooks run one way or the other. */
async function planEject(plan: Plan, drifts: readonly Drift[], done: Record<string, string>): Promise<FileWrite[]> {
  const originals = originalsFile(plan.scope).load();
  const writes: FileWrite[] = [];
  for (const drift of drifts) {
    const { desired, bytes } = drift;
    if (desired.kind === 'overrides')
      writes.push(...removeEntries(await inspectOverrides({ ...desired, entries: [] }, undefined)));
    if (desired.kind !== 'data' || !desired.client || done[desired.path] === digestBytes(bytes)) continue;
    writes.push(...(plan.files.includes(desired) ? [await ejectFile(desired, plan, originals)] : removeEntries(drift)));
  }
  for (const { desired, problem } of drifts.toReversed()) {
    const { kind, path } = desired;
    const isAnothers = problem && linkTarget(path);
    if (kind === 'own' && !isAnothers) writes.push({ path, before: readBytes(path), after: undefined, changes: [] });
  }
  return writes.filter(({ before, after }) => !sameBytes(before, after));
}

/** Their launches from a subfolder went through this checkout's entries. */
function strandedWorktrees({ scope, baseline }: Plan): string[] {
  return (hasSubfolders(baseline) ? linkedWorktrees(scope.root) : [])
    .filter((top) => isFile(join(projectScope(top).folder, 'run')))
    .map((top) => `Nor does one from a subfolder of the worktree ${displayPath(top)}, which still uses hookctl.`);
}

function lossesOf(plan: Plan): string[] {
  const { chains, scope, plugins, baseline } = plan;
  const steps = allSteps(chains);
  const dropped = steps.filter(({ client, event, step }) => !CLIENTS[client].plainEntry(event, step, scope));
  const untranslated = steps.filter(
    (placed) => !RUNTIMES[placed.client].speaksCanonical && !placed.step.usesDialect && !dropped.includes(placed),
  );
  const ordered = Object.values(chains).flatMap((events) =>
    Object.keys(events).filter((event) => batchesOf(chained(events[event])).length > 1),
  );
  return [
    ...new Set(
      dropped.map(
        ({ client, event, step }) =>
          `"${step.id}" needs hookctl${step.action.kind === 'builtin' ? '' : ` on ${event}`}, so ${CLIENTS[client].title} no longer runs it.`,
      ),
    ),
    ...new Set(
      untranslated.map(
        ({ client, step }) =>
          `"${step.id}" is written for Claude Code, and now gets ${CLIENTS[client].title}'s own payloads. Check that it still works.`,
      ),
    ),
    ...plugins.filter((rule) => turnsOff(rule)).map(({ name }) => `The hooks of the plugin "${name}" are on again.`),
    ...(hasSubfolders(baseline) ? ["A launch from a subfolder no longer runs the project's hooks."] : []),
    ...strandedWorktrees(plan),
    ...(ordered.length > 0
      ? [`The hooks of ${[...new Set(ordered)].join(', ')} now start together, in no order.`]
      : []),
  ];
}

const recordsOf = (scope: Scope) => [
  ...appliedRecords(scope),
  fileStatesFile(scope),
  originalsFile(scope),
  ejectionFile(scope),
];

const hasEntries = (path: string) => readBytes(path)?.includes('hookctl/run');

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

/** Writes the hooks back as plain entries, and removes hookctl's entries and generated files. The baseline stays. */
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
      desired.kind === 'own' ? bytes : desired.kind === 'data' && desired.client && bytes?.includes('hookctl/run');
    if (!interrupted && !drifts.some(isOurs)) return { wasApplied: false, written: [], losses: [] };

    const written = await planEject(plan, drifts, interrupted?.files ?? {});
    for (const { path } of written) await checkWritable(scope, path);
    forgetIntact(scope);
    const planned = written.map(({ path, after }) => [path, digestBytes(after)]);
    marker.write({ files: { ...interrupted?.files, ...Object.fromEntries(planned) } });
    const backup = await writeOrThrow(scope, 'eject', written);
    for (const record of records) record.remove();
    return { wasApplied: true, written, losses: lossesOf(plan), backup };
  });
}
