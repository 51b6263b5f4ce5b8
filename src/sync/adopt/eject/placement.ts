// Which file each hook goes into at an eject. A client may read several, and must find each hook in exactly one. Its
// *home* file is the one with hookctl's entries.

import { dirname } from 'node:path';
import { CLIENTS } from '../../../clients/index.js';
import { inProfile } from '../../../clients/profiles.js';
import { digestBytes, readBytes } from '../../../formats/read.js';
import { covers } from '../../../model/matcher.js';
import { fileLabel, type Profile } from '../../../model/profile.js';
import { entryKey, type Registration } from '../../../model/registration.js';
import type { Plan } from '../../../plan/compile.js';
import { readFileStates } from '../../../store/file-states.js';
import { type OriginalFile, originalsFile } from '../../../store/originals.js';
import { isSamePath } from '../../../support/files.js';
import { isObject, type JsonObject, sameValue, valueAt, withValue } from '../../../support/json.js';
import { isInside } from '../../../support/paths.js';
import { duplicateOf } from '../../compare/compare-hooks.js';
import type { FileWrite } from '../../write/write.js';
import { plainEntries } from '../plain-entries.js';
import { type ClientFile, type OpenFile, openFile, type Records, toWrite } from './open-file.js';

export interface Placed {
  writes: FileWrite[];
  /** The hooks that have no file to go into. */
  losses: string[];
}

const eventsIn = (root: JsonObject | undefined) => Object.keys(isObject(root?.hooks) ? root.hooks : {});
const hooksOn = (event: string, root: JsonObject | undefined) => valueAt(root, ['hooks', event]);
const entriesOn = (event: string, entries: readonly Registration[] = []) =>
  entries.filter((entry) => entry.event === event);

function without(entries: readonly Registration[], others: readonly Registration[]): Registration[] {
  const keys = new Set(others.map(entryKey));
  return entries.filter((entry) => !keys.has(entryKey(entry)));
}

/** Whether `init` took hooks of this event out of the file. */
const gaveHooks = (event: string, original: OriginalFile | undefined) =>
  !sameValue(hooksOn(event, original?.before), hooksOn(event, original?.after));

/** It may be back as it was already, through git or an eject that was interrupted. */
const isAsImported = (event: string, plain: readonly Registration[], { original, withoutOurs, afterInit }: OpenFile) =>
  original !== undefined &&
  sameValue(entriesOn(event, plain), entriesOn(event, original.plain)) &&
  [afterInit, original.before].some((root) => sameValue(hooksOn(event, withoutOurs), hooksOn(event, root)));

/** A file's own entries, and the baseline's hooks that they do the whole work of. */
function registeredIn({ desired, withoutOurs }: OpenFile): Registration[] {
  return CLIENTS[desired.client].hookFile.read(withoutOurs).flatMap((entry) => {
    const hook = duplicateOf(entry, desired);
    const isWhole = hook && covers(entry.matcher, hook.matcher);
    const forms = isWhole ? desired.duplicates?.filter(({ id }) => id === hook.id) : [];
    return [entry, ...entriesOn(entry.event, forms)];
  });
}

const homePath = ({ client }: ClientFile, profile: Profile | undefined, { scope }: Plan) =>
  inProfile(profile, () => CLIENTS[client].files(scope).hooks.path);

/**
 * Files that `init` took hooks from, and that the plan no longer has. One that is `emptied` is still as `init` left it.
 * One that is `gone` has been deleted or changed, so the client might not run a hook that was put back there.
 */
function formerFiles(home: ClientFile, { files }: Plan, { originals }: Records) {
  const former = Object.entries(originals?.files ?? {}).filter(
    ([path]) => isInside(dirname(home.path), path) && !files.some((file) => file.path === path),
  );
  const emptied = former.filter(([path, { digest }]) => digest === digestBytes(readBytes(path)));
  return {
    emptied: emptied.map(([path]) => ({ ...home, path, entries: [] })),
    gone: former.filter((file) => !emptied.includes(file)).map(([, original]) => original),
  };
}

/** Profiles may share a home file through a link. It then takes the `common` hooks, and each has its `own` besides. */
function hooksByProfile(home: ClientFile, plan: Plan) {
  const sharing = plan.profiles.filter(
    (profile) => profile.client === home.client && isSamePath(homePath(home, profile, plan), home.path),
  );
  const all = sharing.map((profile) => ({ profile, entries: plainEntries(plan, { ...home, profile }) }));
  const plain = plainEntries(plan, home);
  const limited = all.flatMap(({ entries }) => without(plain, entries));
  const common = without(plain, limited);
  return { common, own: all.map(({ profile, entries }) => ({ profile, entries: without(entries, common) })) };
}

/** The home file is written last, so that an interrupted eject leaves every hook registered one way or the other. */
async function placeHooks(home: ClientFile, others: ClientFile[], plan: Plan, records: Records): Promise<Placed> {
  const { hookFile } = CLIENTS[home.client];
  const { emptied, gone } = formerFiles(home, plan, records);
  const files = await Promise.all([...others, ...emptied, home].map((file) => openFile(file, records)));
  const { common, own } = hooksByProfile(home, plan);
  const hasOtherReaders = ({ desired }: OpenFile) => desired !== home && (desired.isShared || home.isShared);
  const holdersOf = (event: string) =>
    files.filter(({ desired, original }) => desired === home || gaveHooks(event, original));
  // An older hookctl kept no record of a file that init left blank, and such a file may have had some of the hooks.
  const isOnRecord = (event: string) =>
    files.every(({ original, bytes }) => original || !bytes) ||
    holdersOf(event).flatMap(({ original }) => entriesOn(event, hookFile.read(original?.before ?? {}))).length >=
      entriesOn(event, common).length;
  // An event goes back to how the user wrote it only if that is possible in every file that had a part of it.
  const goesBack = (event: string) =>
    isOnRecord(event) &&
    !gone.some((original) => gaveHooks(event, original)) &&
    holdersOf(event).every((file) => !hasOtherReaders(file) && isAsImported(event, common, file));
  const fileOf = ({ dir }: Profile) => others.find((file) => file.profile?.dir === dir && !file.isShared);

  function ejectedValue(file: OpenFile): JsonObject {
    const isHome = file.desired === home;
    const wanted = isHome ? common : own.find(({ profile }) => fileOf(profile) === file.desired)?.entries;
    const alongside = home.isShared ? [file] : files;
    const missing = without(wanted ?? [], alongside.flatMap(registeredIn));
    const events = new Set([...eventsIn(file.original?.before), ...missing.map(({ event }) => event)]);
    return [...events].reduce(
      (value, event) =>
        goesBack(event) && holdersOf(event).includes(file)
          ? withValue(value, ['hooks', event], hooksOn(event, file.original?.before))
          : hookFile.append(value, event, entriesOn(event, missing)),
      file.withoutOurs,
    );
  }
  return {
    writes: files.map((file) => toWrite(file, ejectedValue(file))),
    losses: own
      .filter(({ profile, entries }) => entries.length > 0 && !fileOf(profile))
      .map(
        ({ profile }) =>
          `The hooks that are limited to the profile "${profile.name}" no longer run, because other profiles share ${fileLabel(home.path)}.`,
      ),
  };
}

/** Puts the baseline's hooks into the clients' files as plain entries, in place of hookctl's. */
export async function placeAllHooks(plan: Plan): Promise<Placed> {
  const files = plan.files.filter((file): file is ClientFile => file.kind === 'data' && file.client !== undefined);
  const records = { states: readFileStates(plan.scope), originals: originalsFile(plan.scope).load() };
  const homeOf = (file: ClientFile) => homePath(file, file.profile, plan);
  const placed = await Promise.all(
    files
      .filter((file) => file.path === homeOf(file))
      .map((home) => {
        const others = files.filter((file) => file !== home && isSamePath(homeOf(file), home.path));
        return placeHooks(home, others, plan, records);
      }),
  );
  return { writes: placed.flatMap(({ writes }) => writes), losses: placed.flatMap(({ losses }) => losses) };
}
