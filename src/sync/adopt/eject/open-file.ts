// One of a client's files during an eject: what it holds, what `init` found in it, and the write that gives it back.

import { CLIENTS } from '../../../clients/index.js';
import { FORMATS } from '../../../formats/format.js';
import { readLive } from '../../../formats/live-file.js';
import { digestBytes, encodeLike } from '../../../formats/read.js';
import type { ClientId } from '../../../model/clients.js';
import type { DesiredData } from '../../../model/desired.js';
import type { FileStates } from '../../../store/file-states.js';
import type { OriginalFile, Originals } from '../../../store/originals.js';
import { type JsonObject, sameValue, withValue } from '../../../support/json.js';
import { ownership } from '../../compare/compare-hooks.js';
import type { FileWrite } from '../../write/write.js';
import { withoutEntries } from '../without-entries.js';

export type ClientFile = DesiredData & { client: ClientId };

export interface OpenFile {
  desired: ClientFile;
  bytes?: Buffer;
  text: string;
  live: JsonObject;
  /** Its value without hookctl's entries, now and right after `init`. */
  withoutOurs: JsonObject;
  afterInit?: JsonObject;
  original?: OriginalFile;
}

/** What this machine remembers of the scope's files. */
export interface Records {
  states: FileStates;
  originals?: Originals;
}

export async function openFile(desired: ClientFile, { states, originals }: Records): Promise<OpenFile> {
  const { client, path, format } = desired;
  const read = await readLive(path, format);
  if (read.state === 'damaged' || read.state === 'conflicted') throw read.error;
  const { value: live, text } = read.state === 'sound' ? read : { value: {}, text: '' };
  const last = states.files[path]?.applied;
  const isOurs = ownership(desired, last?.kind === 'data' ? last : undefined);
  const found = originals?.files[path];
  return {
    desired,
    bytes: read.bytes,
    text,
    live,
    withoutOurs: withoutEntries(CLIENTS[client], live, isOurs),
    afterInit: found && withoutEntries(CLIENTS[client], found.after, isOurs),
    original: found && { ...found, plain: found.plain ?? originals.plain[client] },
  };
}

export function toWrite({ desired, bytes, live, text, original }: OpenFile, ejected: JsonObject): FileWrite {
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
