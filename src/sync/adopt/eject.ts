import { CLIENTS } from '../../clients/index.js';
import { RUNTIMES } from '../../clients/runtimes.js';
import { FORMATS } from '../../formats/format.js';
import { readLive } from '../../formats/live-file.js';
import { encodeLike, readBytes } from '../../formats/read.js';
import type { DesiredData } from '../../model/desired.js';
import { allSteps, batchesOf, chained } from '../../model/plan.js';
import type { Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import type { Backup } from '../../store/backups.js';
import { fileStatesFile, readFileStates } from '../../store/file-states.js';
import { withScopeLock } from '../../store/lock.js';
import { appliedRecords } from '../../store/marks.js';
import { type Originals, originalsFile } from '../../store/originals.js';
import { isObject, type JsonObject, sameValue, valueAt, withValue } from '../../support/json.js';
import { ownership } from '../compare/compare-hooks.js';
import { type FileWrite, sameBytes, writeOrThrow } from '../write/write.js';
import { plainEntries } from './plain-entries.js';

export interface EjectResult {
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
  const plain = plainEntries(plan, client);
  const isHome = path === CLIENTS[client].files(plan.scope).hooks.path;
  const original = originals?.files[path];

  let value = stripped(live);
  for (const event of new Set([...eventsIn(original?.before), ...plain.map((entry) => entry.event)])) {
    const on = (entries: readonly Registration[] = []) => entries.filter((entry) => entry.event === event);
    const at = ['hooks', event];
    const isAsImported =
      original &&
      sameValue(on(plain), on(originals?.plain[client])) &&
      sameValue(valueAt(value, at), valueAt(stripped(original.after), at));
    // An event that nobody has changed since init goes back to how the user wrote it, in whichever file that was.
    if (isAsImported) value = withValue(value, at, valueAt(original.before, at));
    else if (isHome) value = hookFile.append(value, event, on(plain));
  }
  const wasThere = hookFile.read(live).length === 0 || sameValue(original?.before?.hooks, {});
  return sameValue(value.hooks, {}) && !wasThere ? withValue(value, ['hooks'], undefined) : value;
}

async function ejectFile(desired: DesiredData, plan: Plan, originals: Originals | undefined): Promise<FileWrite> {
  const { path, format } = desired;
  const live = await readLive(path, format);
  if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
  const sound = live.state === 'sound' ? live : { value: {}, text: '' };
  const value = ejectedValue(desired, sound.value, plan, originals);
  const isOnlyOurs = sameValue(value, {}) && originals?.files[path] && !originals.files[path].before;
  const after = sameValue(value, sound.value)
    ? live.bytes
    : encodeLike(live.bytes, FORMATS[format].patch(sound.text, value));
  return { path, before: live.bytes, after: isOnlyOurs ? undefined : after, changes: [] };
}

function lossesOf({ chains, scope }: Plan): string[] {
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
    ...(ordered.length > 0
      ? [`The hooks of ${[...new Set(ordered)].join(', ')} now start together, in no order.`]
      : []),
  ];
}

/** Writes the hooks back as plain entries, and removes hookctl's entries and generated files. The baseline stays. */
export function eject(plan: Plan): Promise<EjectResult> {
  const { scope } = plan;
  return withScopeLock(scope, async () => {
    if (!plan.files.some(({ kind, path }) => kind === 'own' && readBytes(path))) return { written: [], losses: [] };
    const records = [...appliedRecords(scope), fileStatesFile(scope), originalsFile(scope)];
    // A record that must stay as it is stops the eject before anything changes.
    for (const record of records) record.open();
    const originals = originalsFile(scope).load();
    const writes: FileWrite[] = [];
    // The run script goes first: a live session would otherwise put its entries back.
    for (const desired of plan.files) {
      const { kind, path } = desired;
      if (kind === 'own') writes.push({ path, before: readBytes(path), after: undefined, changes: [] });
      if (kind === 'data' && desired.client) writes.push(await ejectFile(desired, plan, originals));
    }
    const written = writes.filter(({ before, after }) => !sameBytes(before, after));
    const backup = writeOrThrow(scope, 'eject', written);
    for (const record of records) record.remove();
    return { written, losses: lossesOf(plan), backup };
  });
}
