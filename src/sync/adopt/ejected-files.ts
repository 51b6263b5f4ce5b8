// What the clients' own files hold after an eject. One client may have several, and each hook must end in exactly one.

import { dirname } from 'node:path';
import { CLIENTS } from '../../clients/index.js';
import { inProfile } from '../../clients/profiles.js';
import { FORMATS } from '../../formats/format.js';
import { readLive } from '../../formats/live-file.js';
import { digestBytes, encodeLike, readBytes } from '../../formats/read.js';
import type { ClientId } from '../../model/clients.js';
import type { DesiredData } from '../../model/desired.js';
import { entryKey, type Registration } from '../../model/registration.js';
import type { Plan } from '../../plan/compile.js';
import { readFileStates } from '../../store/file-states.js';
import { type OriginalFile, originalsFile } from '../../store/originals.js';
import { realPath } from '../../support/files.js';
import { isObject, type JsonObject, sameValue, valueAt, withValue } from '../../support/json.js';
import { isInside } from '../../support/paths.js';
import { ownership } from '../compare/compare-hooks.js';
import type { FileWrite } from '../write/write.js';
import { plainEntries } from './plain-entries.js';

type ClientFile = DesiredData & { client: ClientId };

/** The digest of each file that an interrupted eject meant to write. */
type Planned = Record<string, string>;

const eventsIn = (root: JsonObject | undefined) => Object.keys(isObject(root?.hooks) ? root.hooks : {});
const hooksOn = (event: string, root: JsonObject | undefined) => valueAt(root, ['hooks', event]);
const entriesOn = (event: string, entries: readonly Registration[] = []) =>
  entries.filter((entry) => entry.event === event);

/** Whether `init` took hooks of this event out of the file. */
const gaveHooks = (event: string, original: OriginalFile | undefined) =>
  !sameValue(hooksOn(event, original?.before), hooksOn(event, original?.after));

async function openFile(desired: ClientFile, { scope }: Plan, planned: Planned) {
  const { client, path, format } = desired;
  const live = await readLive(path, format);
  if (live.state === 'damaged' || live.state === 'conflicted') throw live.error;
  const { value, text } = live.state === 'sound' ? live : { value: {}, text: '' };
  const last = readFileStates(scope).files[path]?.applied;
  const isOurs = ownership(desired, last?.kind === 'data' ? last : undefined);
  const withoutOurs = (root: JsonObject) =>
    eventsIn(root).reduce((rest, event) => CLIENTS[client].hookFile.replace(rest, event, isOurs), root);
  const originals = originalsFile(scope).load();
  const found = originals?.files[path];
  const original = found && { ...found, plain: found.plain ?? originals.plain[client] };
  const isDone = planned[path] === digestBytes(live.bytes);
  const users = withoutOurs(value);
  const untouched = original && (isDone ? original.before : withoutOurs(original.after));
  return { desired, bytes: live.bytes, value, text, original, isDone, users, untouched };
}

/** `users` is its value without hookctl's entries, and `untouched` is what that would be had nobody edited it. */
type OpenFile = Awaited<ReturnType<typeof openFile>>;

const isAsImported = (event: string, plain: readonly Registration[], { original, users, untouched }: OpenFile) =>
  original !== undefined &&
  sameValue(entriesOn(event, plain), entriesOn(event, original.plain)) &&
  sameValue(hooksOn(event, users), hooksOn(event, untouched));

function toWrite({ desired, bytes, value: live, text, original }: OpenFile, ejected: JsonObject): FileWrite {
  const { hookFile } = CLIENTS[desired.client];
  const wasThere =
    hookFile.read(live).length === 0 || sameValue(original?.before?.hooks, {}) || sameValue(ejected, hookFile.frame);
  const value = sameValue(ejected.hooks, {}) && !wasThere ? withValue(ejected, ['hooks'], undefined) : ejected;
  const write = (after?: Buffer) => ({ path: desired.path, before: bytes, after, changes: [], essential: true });
  const isBareFrame = desired.entries?.length && sameValue(value, hookFile.frame);
  if (!original?.before && (isBareFrame || (original && sameValue(value, {})))) return write(undefined);
  const isUnchanged = original?.digest === digestBytes(bytes) && sameValue(value, original.before);
  if (isUnchanged && original.bytes !== undefined) return write(Buffer.from(original.bytes, 'base64'));
  return write(sameValue(value, live) ? bytes : encodeLike(bytes, FORMATS[desired.format].patch(text, value)));
}

/**
 * Files that `init` took hooks from, and that the plan no longer has. One that is `emptied` is still as `init` left it.
 * One that is `gone` has been deleted or changed, so the client might not run a hook that was put back there.
 */
function formerFiles(home: ClientFile, { scope, files }: Plan) {
  const former = Object.entries(originalsFile(scope).load()?.files ?? {}).filter(
    ([path]) => isInside(dirname(home.path), path) && !files.some((file) => file.path === path),
  );
  const emptied = former.filter(([path, { digest }]) => digest === digestBytes(readBytes(path)));
  return {
    emptied: emptied.map(([path]) => ({ ...home, path, entries: [] })),
    gone: former.filter((file) => !emptied.includes(file)).map(([, original]) => original),
  };
}

/** The writes for one client and profile. The `home` file has hookctl's entries, so it comes last. */
async function ejectClient(home: ClientFile, others: ClientFile[], plan: Plan, planned: Planned): Promise<FileWrite[]> {
  const { hookFile } = CLIENTS[home.client];
  const { emptied, gone } = formerFiles(home, plan);
  const files = await Promise.all([...others, ...emptied, home].map((file) => openFile(file, plan, planned)));
  const plain = plainEntries(plan, home);
  const holdersOf = (event: string) =>
    files.filter(({ desired, original }) => desired === home || gaveHooks(event, original));
  // An older hookctl kept no record of a file that init left blank, and such a file may have had some of the hooks.
  const isOnRecord = (event: string) =>
    files.every(({ original, bytes }) => original || !bytes) ||
    holdersOf(event).flatMap(({ original }) => entriesOn(event, hookFile.read(original?.before ?? {}))).length >=
      entriesOn(event, plain).length;
  // An event goes back to how the user wrote it only if that is possible in every file that had a part of it.
  const goesBack = (event: string) =>
    isOnRecord(event) &&
    !gone.some((original) => gaveHooks(event, original)) &&
    holdersOf(event).every((file) => isAsImported(event, plain, file));

  function ejectedValue(file: OpenFile): JsonObject {
    let value = file.users;
    const present = new Set(hookFile.read(value).map(entryKey));
    for (const event of new Set([...eventsIn(file.original?.before), ...plain.map((entry) => entry.event)])) {
      const missing = entriesOn(event, plain).filter((entry) => !present.has(entryKey(entry)));
      if (goesBack(event) && holdersOf(event).includes(file))
        value = withValue(value, ['hooks', event], hooksOn(event, file.original?.before));
      else if (file.desired === home) value = hookFile.append(value, event, missing);
    }
    return value;
  }
  return files.filter(({ isDone }) => !isDone).map((file) => toWrite(file, ejectedValue(file)));
}

/** Puts the baseline's hooks into the clients' files as plain entries, in place of hookctl's. */
export async function ejectedFiles(plan: Plan, planned: Planned): Promise<FileWrite[]> {
  const files = plan.files.filter((file): file is ClientFile => file.kind === 'data' && file.client !== undefined);
  const homeOf = ({ client, profile }: ClientFile) =>
    inProfile(profile, () => CLIENTS[client].files(plan.scope).hooks.path);
  const writes: FileWrite[] = [];
  for (const home of files.filter((file) => file.path === homeOf(file))) {
    // Profiles may share their home file through a link, and the plan then has it once.
    const others = files.filter((file) => file !== home && realPath(homeOf(file)) === realPath(home.path));
    writes.push(...(await ejectClient(home, others, plan, planned)));
  }
  return writes;
}
