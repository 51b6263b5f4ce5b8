import { CLIENTS } from '../../clients/index.js';
import { type Parsed, parseLive } from '../../formats/live-file.js';
import { decode } from '../../formats/read.js';
import type { DesiredData } from '../../model/desired.js';
import { type JsonObject, sameValue, withValue } from '../../support/json.js';
import { withoutEntries } from './apply-hooks.js';
import { matchEntries } from './match-entries.js';

const CONFLICT = /^<{7}.*\r?\n([\s\S]*?)(?:^\|{7}[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7}.*(?:\r?\n)?/gm;

/** One side of a merge conflict, if the two differ only in the baseline's entries. The baseline then says the rest. */
export function eitherSide(bytes: Buffer, desired: DesiredData): Extract<Parsed, { state: 'sound' }> | undefined {
  const { client, path, format } = desired;
  const [ours, theirs] = ['$1', '$2'].map((side) =>
    parseLive(Buffer.from(decode(bytes, path).replace(CONFLICT, side)), path, format),
  );
  if (!client || ours?.state !== 'sound' || theirs?.state !== 'sound') return undefined;
  const rest = (value: JsonObject) => {
    const own = new Set(
      matchEntries(desired, value).matches.flatMap(({ found }) => found.map((entry) => entry.path.join())),
    );
    const others = withoutEntries(CLIENTS[client], value, (entry) => own.has(entry.path.join()));
    return withValue(others, ['hooks'], others.hooks ?? {});
  };
  return sameValue(rest(ours.value), rest(theirs.value)) ? ours : undefined;
}
