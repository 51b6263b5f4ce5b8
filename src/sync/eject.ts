import { rmSync } from 'node:fs';
import { CLIENTS } from '../clients/index.js';
import { PROTOCOLS } from '../clients/protocols.js';
import { type Registration, readRegistrations, replaceEntries } from '../clients/registry.js';
import { FORMATS } from '../formats/format.js';
import { encode, readBytes } from '../formats/read.js';
import { allSteps, batchesOf } from '../model/plan.js';
import type { Plan } from '../plan/compile.js';
import type { DesiredData } from '../plan/desired.js';
import { appliedFiles } from '../store/applied.js';
import type { Backup } from '../store/backups.js';
import { compact, isObject, type Json, type JsonObject, sameValue, valueAt, withValue } from '../support/json.js';
import { ownership } from './compare-hooks.js';
import { readLive } from './live.js';
import { memoryPath, readMemory } from './memory.js';
import { type Originals, originalsPath, plainEntries, readOriginals } from './originals.js';
import { type FileWrite, sameBytes, withScopeLock, writeOrThrow } from './write.js';

export interface EjectResult {
  written: FileWrite[];
  /** What plain entries cannot do. */
  losses: string[];
  backup?: Backup;
}

/** Neighbours with one matcher share a group. */
function toGroups(entries: readonly Registration[]): Json[] {
  const groups: { matcher?: string; hooks: JsonObject[] }[] = [];
  for (const { matcher, handler } of entries) {
    const last = groups.at(-1);
    if (last && last.matcher === matcher) last.hooks.push(handler);
    else groups.push({ matcher, hooks: [handler] });
  }
  return groups.map(compact);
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
  const last = readMemory(plan.scope).files[path]?.applied;
  const isOurs = ownership(desired, last?.kind === 'data' ? last : undefined);
  const stripped = (root: JsonObject) =>
    eventsIn(root).reduce((value, event) => replaceEntries(value, event, isOurs), root);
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
    else if (isHome) value = replaceEntries(value, event, () => false, toGroups(on(plain)));
  }
  const wasThere = readRegistrations(live).length === 0 || sameValue(original?.before?.hooks, {});
  return sameValue(value.hooks, {}) && !wasThere ? withValue(value, ['hooks'], undefined) : value;
}

function ejectFile(desired: DesiredData, plan: Plan, originals: Originals | undefined): FileWrite {
  const { path, format } = desired;
  const live = readLive(path, format);
  if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
  const sound = live.state === 'sound' ? live : { value: {}, text: '', encoding: 'utf-8' as const };
  const value = ejectedValue(desired, sound.value, plan, originals);
  const isOnlyOurs = sameValue(value, {}) && originals?.files[path] && !originals.files[path].before;
  const after = sameValue(value, sound.value)
    ? live.bytes
    : encode(FORMATS[format].patch(sound.text, value), sound.encoding);
  return { path, before: live.bytes, after: isOnlyOurs ? undefined : after, changes: [] };
}

function lossesOf({ chains, scope }: Plan): string[] {
  const steps = allSteps(chains);
  const dropped = steps.filter(({ client, event, step }) => !CLIENTS[client].plainEntry(event, step, scope));
  const untranslated = steps.filter(
    (placed) => PROTOCOLS[placed.client].native && !placed.step.native && !dropped.includes(placed),
  );
  const ordered = Object.values(chains).flatMap((events) =>
    Object.keys(events).filter(
      (event) => batchesOf(events[event]?.filter(({ standalone }) => !standalone) ?? []).length > 1,
    ),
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
export function eject(plan: Plan): EjectResult {
  const { scope } = plan;
  return withScopeLock(scope, () => {
    if (!plan.files.some(({ kind, path }) => kind === 'own' && readBytes(path))) return { written: [], losses: [] };
    const originals = readOriginals(scope);
    // The run script goes first: a live session would otherwise put its entries back.
    const written = plan.files
      .flatMap((desired): FileWrite[] => {
        if (desired.kind === 'own')
          return [{ path: desired.path, before: readBytes(desired.path), after: undefined, changes: [] }];
        return desired.kind === 'data' && desired.client ? [ejectFile(desired, plan, originals)] : [];
      })
      .filter(({ before, after }) => !sameBytes(before, after));
    const backup = writeOrThrow(scope, 'eject', written);
    for (const path of [...appliedFiles(scope), memoryPath(scope), originalsPath(scope)]) rmSync(path, { force: true });
    return { written, losses: lossesOf(plan), backup };
  });
}
