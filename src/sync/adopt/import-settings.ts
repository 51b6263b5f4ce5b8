import type { ClientConfig } from '../../clients/types/config.js';
import { formatDotted } from '../../support/dotted.js';
import {
  type Json,
  type JsonObject,
  type KeyPath,
  leaves,
  startsWithPath,
  valueAt,
  withValues,
} from '../../support/json.js';
import { shellQuote, someOf } from '../../support/text.js';
import { serverNeeding, serverOf } from '../mcp-servers.js';
import { holdsFreeText, holdsSecret } from '../secrets.js';

/** One of a client's files, as `init` found it. */
export interface ImportSource {
  client: ClientConfig;
  file: string;
  value: JsonObject;
  /** Git keeps it out of the repository, into which the baseline goes. */
  isIgnored: boolean;
  /** Reports something that stays in the file. */
  leave(path: KeyPath, message: string): void;
  /** Reports something that is changed on its way into the baseline. */
  note(path: KeyPath, message: string): void;
}

const KEYS_NAMED = 8;

const pathsOf = (dotted: readonly string[]) => dotted.map((path) => path.split('.'));

/** The settings that the user wrote, and that are fit to commit. `promote` is the command that takes the others. */
export function importSettings({ client, file, value, isIgnored, leave }: ImportSource, promote: string): JsonObject {
  const selfWritten = pathsOf([...client.selfWritten, ...client.records]).filter(
    (path) => valueAt(value, path) !== undefined,
  );
  const [first] = selfWritten;
  if (first)
    leave(
      first,
      `left in place, since ${client.title} writes them itself: ${selfWritten.map(formatDotted).join(', ')}.`,
    );
  const faults = client.faults(value, file).map(({ remove }) => remove);
  const skipped = [['hooks'], ...selfWritten, ...faults];
  const unshared: string[][] = [];
  const incomplete = new Set<string | undefined>();

  const safe = leaves(value).flatMap(([path, leaf]): [string[], Json][] => {
    if (skipped.some((prefix) => startsWithPath(path, prefix))) return [];
    const key = formatDotted(path);
    if (Array.isArray(leaf) && client.sets.includes(path.join('.'))) {
      const members = leaf.filter((member) => !holdsSecret(member));
      if (members.length < leaf.length) leave(path, `left in place: ${key} has a rule that seems to hold a secret.`);
      return [[path, members]];
    }
    if (holdsSecret(leaf, path)) leave(path, `left in place: ${key} seems to hold a secret.`);
    else if (isIgnored && holdsFreeText(leaf, path)) unshared.push(path);
    else return [[path, leaf]];
    incomplete.add(serverNeeding(path));
    return [];
  });
  const [example] = unshared;
  if (example)
    leave(
      example,
      `left in place, since git ignores this file and the baseline is committed: ${someOf(unshared.map(formatDotted), KEYS_NAMED)}. To share one, run: ${promote} ${shellQuote(formatDotted(example))}`,
    );
  incomplete.delete(undefined);
  for (const server of incomplete)
    leave([], `left in place: the rest of ${server}, since a part of a server would not start in a clone.`);
  return withValues(
    {},
    safe.filter(([path]) => !incomplete.has(serverOf(path))),
  );
}
