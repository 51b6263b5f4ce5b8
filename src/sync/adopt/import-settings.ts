import type { ClientConfig } from '../../clients/types/config.js';
import type { Scope } from '../../model/plan.js';
import { formatDotted } from '../../support/dotted.js';
import {
  isObject,
  type Json,
  type JsonObject,
  type KeyPath,
  leaves,
  startsWithPath,
  toList,
  valueAt,
  withValues,
} from '../../support/json.js';
import { serverNeeding, serverOf } from '../mcp-servers.js';
import { holdsSecret } from '../secrets.js';
import { isInstalled } from './installed.js';
import type { Choice, Offer, Reservation } from './offers.js';

/** One of a client's files, as `init` found it. */
export interface ImportSource {
  client: ClientConfig;
  scope: Scope;
  file: string;
  value: JsonObject;
  /** Puts something on offer, and says whether it is taken. */
  offer(item: Omit<Offer, 'id' | 'file' | 'isTaken'>): boolean;
  /** Reports something that stays in the file. */
  leave(path: KeyPath, message: string): void;
  /** Reports something that is changed on its way into the baseline. */
  note(path: KeyPath, message: string): void;
}

const pathsOf = (dotted: readonly string[]) => dotted.map((path) => path.split('.'));
const isListed = (dotted: readonly string[] | undefined, path: string[]) => Boolean(dotted?.includes(path.join('.')));

/** The settings that the client does not write itself, and that are fit to commit. */
function fitSettings({ client, file, value, leave }: ImportSource): JsonObject {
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
  const incomplete = new Set<string | undefined>();

  const safe = leaves(value).flatMap(([path, leaf]): [string[], Json][] => {
    if (skipped.some((prefix) => startsWithPath(path, prefix))) return [];
    const key = formatDotted(path);
    if (Array.isArray(leaf) && client.sets.includes(path.join('.'))) {
      const members = leaf.filter((member) => !holdsSecret(member));
      if (members.length < leaf.length) leave(path, `left in place: ${key} has a rule that seems to hold a secret.`);
      return [[path, members]];
    }
    if (!holdsSecret(leaf, path)) return [[path, leaf]];
    leave(path, `left in place: ${key} seems to hold a secret.`);
    incomplete.add(serverNeeding(path));
    return [];
  });
  incomplete.delete(undefined);
  for (const server of incomplete)
    leave([], `left in place: the rest of ${server}, since a part of a server would not start in a clone.`);
  return withValues(
    {},
    safe.filter(([path]) => !incomplete.has(serverOf(path))),
  );
}

/** As `leaves`, but an MCP server and a setting that runs a command stay whole, since a part of one is of no use. */
function units(client: ClientConfig, root: JsonObject, prefix: string[] = []): [string[], Json][] {
  return Object.entries(root).flatMap(([key, value]): [string[], Json][] => {
    const path = [...prefix, key];
    const isWhole = serverOf(path) || isListed(client.stakes.commands, path);
    return !isWhole && isObject(value) && Object.keys(value).length > 0 ? units(client, value, path) : [[path, value]];
  });
}

function runsInstalled({ file, scope }: ImportSource, value: Json): boolean {
  const [command = null, ...args] = toList(value);
  const handler = isObject(value) ? value : { command, ...(Array.isArray(value) && { args }) };
  return isInstalled({ event: '', handler }, file, scope.root);
}

/** Offers the file's settings, and returns those that are taken. */
export function importSettings(source: ImportSource, { all, isManaged }: Choice): JsonObject {
  const { client, scope, offer } = source;
  function reservationOf(path: string[], value: Json): Reservation | undefined {
    if (isManaged?.(path, value)) return undefined;
    if (isListed(client.stakes.commands, path) && runsInstalled(source, value)) return 'installed';
    return scope.kind === 'user' && !all && !isListed(client.stakes.bans, path) ? 'preference' : undefined;
  }
  const taken = units(client, fitSettings(source)).flatMap(([path, whole]): [string[], Json][] => {
    const takes = (value: Json) => offer({ name: formatDotted(path), value, reservation: reservationOf(path, value) });
    if (!Array.isArray(whole) || whole.length === 0 || !isListed(client.sets, path))
      return takes(whole) ? [[path, whole]] : [];
    const members = whole.filter(takes);
    return members.length > 0 ? [[path, members]] : [];
  });
  return withValues({}, taken);
}
